#include "journal/secrets.hpp"

#include "base/text.hpp"

namespace shim::journal {
namespace {

bool names_secret(std::string_view name) {
  constexpr std::string_view kSigns[] = {"passw",         "passphrase", "token",   "secret", "credential",
                                         "authorization", "api_key",    "api-key", "apikey", "access_key"};
  const std::string lower = lowercase(name);
  return lower.ends_with("_key") || lower.ends_with("_pass") || lower.ends_with("_auth") ||
         std::ranges::any_of(kSigns, [&lower](auto sign) { return has_substring(lower, sign); });
}

std::string without_user_information(std::string word) {
  for (std::size_t at = word.find("://"); at != std::string::npos; at = word.find("://", at)) {
    at += 3;
    const std::size_t end = std::string_view(word).substr(0, word.find('/', at)).rfind('@');
    if (end != std::string::npos && end > at) word.replace(at, end - at, "***");
  }
  return word;
}

}  // namespace

std::string without_secrets(std::string_view line) {
  std::string result;
  bool is_secret = false;  // as the word before has said
  char open_quote = 0;     // of a secret with spaces in it
  for (const std::string_view word : split(line, " ")) {
    if (open_quote != 0) {
      if (contains(word, open_quote)) open_quote = 0;
      continue;
    }
    std::size_t value =
        std::exchange(is_secret, false) && !word.starts_with('-') ? 0 : std::string_view::npos;
    for (std::size_t start = 0, end = 0; value != 0 && (end = word.find('=', start)) < value;
         start = end + 1) {
      if (names_secret(word.substr(start, end - start))) value = end + 1;
    }
    if (value == std::string_view::npos) {
      is_secret =
          (!contains(word, '=') && (word.starts_with('-') || word.ends_with(':')) && names_secret(word));
    } else {
      is_secret = word == "Bearer" || word == "Basic";
      for (const char quote : {'\'', '"'}) {
        if (std::ranges::count(word, quote) % 2 == 1 && !word.ends_with(quote)) open_quote = quote;
      }
    }
    result += cat(result.empty() ? "" : " ", without_user_information(std::string(word.substr(0, value))),
                  value != std::string_view::npos ? "***" : "");
  }
  return result;
}

}  // namespace shim::journal
