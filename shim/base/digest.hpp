#pragma once

#include <string>

namespace shim::inline base {

/// 32 hexadecimal digits, for content that must not be taken for other content: a cache's key, a file named
/// after its text.
std::string digest(std::string_view text);

/// 16 hexadecimal digits that stay the same across releases, for the names in stored formats.
std::string fingerprint(std::string_view text);
/// The number that those digits spell.
std::uint64_t fingerprint_number(std::string_view text);

}  // namespace shim::inline base
