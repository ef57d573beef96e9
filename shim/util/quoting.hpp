#pragma once

#include "util/text.hpp"

namespace shim {

/// Whether a POSIX shell reads `word` as itself.
bool is_shell_safe(std::string_view word);
std::string shell_quote(std::string_view word);
std::string shell_join(const Strings& words);
std::string fish_quote(std::string_view word);

/// A JSON string. A byte that is not UTF-8 becomes U+DC00 plus its value, which `os.fsencode` undoes.
std::string json_quote(std::string_view text);

/// A YAML string. Bytes that are not UTF-8 stay as they are, since YAML has no escape for them.
std::string yaml_quote(std::string_view text);

template <class Range>
std::string json_strings(const Range& items) {
  return cat('[', join(items, ", ", [](const auto& item) { return json_quote(cat(item)); }), ']');
}

}  // namespace shim
