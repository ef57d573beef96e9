#pragma once

#include "base/text.hpp"

namespace shim::inline base {

/// Whether a POSIX shell reads `word` as itself.
bool is_shell_safe(std::string_view word);
std::string shell_quote(std::string_view word);
std::string shell_join(const Strings& words);
std::string fish_quote(std::string_view word);

/// `\u` and four digits, as JSON and YAML read it.
std::string unicode_escape(unsigned code);

/// A YAML string. Bytes that are not UTF-8 stay as they are, since YAML has no escape for them.
std::string yaml_quote(std::string_view text);

}  // namespace shim::inline base
