#include "util/quoting.hpp"

#include <boost/locale/utf.hpp>
#include <cctype>
#include <cstdio>

namespace shim {
namespace {

std::string unicode_escape(unsigned code) {
  char escape[8];
  std::snprintf(escape, sizeof escape, "\\u%04x", code & 0xffffU);
  return escape;
}

}  // namespace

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

std::string json_quote(std::string_view text) {
  namespace utf = boost::locale::utf;
  std::string quoted = "\"";
  for (const char* at = text.begin(); at != text.end();) {
    const char* start = at;
    const utf::code_point code = utf::utf_traits<char>::decode(at, text.end());
    if (code == utf::illegal || code == utf::incomplete) {
      quoted += unicode_escape(0xdc00U + static_cast<unsigned char>(*start));
      at = start + 1;
    } else if (code < 0x20) {
      quoted += unicode_escape(code);
    } else {
      if (code == '"' || code == '\\') quoted += '\\';
      quoted.append(start, at);
    }
  }
  return quoted + '"';
}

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

}  // namespace shim
