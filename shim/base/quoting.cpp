#include "base/quoting.hpp"

#include <cctype>
#include <cstdio>

namespace shim::inline base {

std::string unicode_escape(unsigned code) {
  char escape[8];
  std::snprintf(escape, sizeof escape, "\\u%04x", code & 0xffffU);
  return escape;
}

bool is_shell_safe(std::string_view word) {
  return !word.empty() && std::ranges::all_of(word, [](char letter) {
    return std::isalnum(static_cast<unsigned char>(letter)) != 0 ||
           contains(std::string_view("_-+=.,/:@%"), letter);
  });
}

std::string shell_quote(std::string_view word) {
  if (is_shell_safe(word)) return std::string(word);
  return cat('\'', replace_all(std::string(word), "'", "'\\''"), '\'');
}

std::string shell_join(const Strings& words) { return join(words, " ", shell_quote); }

std::string fish_quote(std::string_view word) { return cat('\'', backslash_escape(word, "\\'"), '\''); }

std::string yaml_quote(std::string_view text) {
  return cat('"',
             join(backslash_escape(text, "\\\""), "",
                  [](char letter) {
                    return static_cast<unsigned char>(letter) < 0x20
                               ? unicode_escape(static_cast<unsigned>(letter))
                               : cat(letter);
                  }),
             '"');
}

}  // namespace shim::inline base
