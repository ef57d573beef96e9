#include "command/patterns.hpp"

#include "command/nvcc_words.hpp"
#include "targets/gencode.hpp"

namespace shim::inline command {
namespace {

bool value_matches(const std::string& pattern, const std::string& value) {
  return pattern == value || matches_glob(pattern, value);
}

/// What is left of a list once the items or words that match are taken out; none if nothing matches.
std::optional<Strings> take_items(const Strings& patterns, const Argument& list) {
  const auto is_matched = [&patterns](const std::string& text, bool has_words) {
    // -O* must not reach from one word into the next.
    return std::ranges::any_of(patterns, [&](const std::string& pattern) {
      return (!has_words || contains(pattern, ' ')) && value_matches(pattern, text);
    });
  };
  Strings rest;
  bool has_matched = false;
  for (const std::string_view item : split_list(list.value)) {
    Strings words = shell_words_in(item, *list.option);
    if (is_matched(unquote_item(item), !words.empty())) {
      has_matched = true;
    } else if (std::erase_if(words, [&](const std::string& word) { return is_matched(word, false); }) > 0) {
      has_matched = true;
      std::ranges::transform(words, std::back_inserter(rest), quote_item);
    } else {
      rest.emplace_back(item);
    }
  }
  return has_matched ? std::optional(rest) : std::nullopt;
}

}  // namespace

bool is_item_list(const Argument& argument) {
  return argument.option != nullptr && argument.option->arity == Arity::list && !argument.is("generate-code");
}

bool last_one_wins(const Argument& argument) {
  return argument.option != nullptr && argument.option->arity == Arity::value;
}

Strings items_of(const Argument& argument) {
  return is_item_list(argument) ? values_of(argument) : Strings{argument.value};
}

Strings shell_words_in(std::string_view item, const Option& option) {
  const std::string text = unquote_item(item);
  const bool is_cut = option.short_name.starts_with('X') && text.find_first_of(" \t") != std::string::npos &&
                      text.find_first_of("'\"\\") == std::string::npos && !has_substring(item, "\\ ");
  const auto words = split(is_cut ? std::string_view(text) : "", " \t");
  return {words.begin(), words.end()};
}

std::optional<Arguments> take_match(const Argument& pattern, const Argument& argument) {
  if (pattern.option != argument.option) return std::nullopt;
  if (pattern.is("generate-code")) {
    const auto wanted = parse_gencode(pattern.value);
    const auto given = parse_gencode(argument.value);
    if (wanted && given)
      return std::ranges::is_permutation(*wanted, *given) ? std::optional(Arguments()) : std::nullopt;
  }
  if (!is_item_list(argument)) {
    return value_matches(pattern.value, argument.value) ? std::optional(Arguments()) : std::nullopt;
  }
  const auto rest = take_items(items_of(pattern), argument);
  if (!rest) return std::nullopt;
  return rest->empty() ? Arguments() : Arguments{make_argument(*argument.option, join(*rest, ","))};
}

bool has_match(const Argument& pattern, const Command& command) {
  const Meaning meaning = pattern.option != nullptr ? pattern.option->meaning : Meaning::none;
  for (auto next = command.arguments.rbegin(); next != command.arguments.rend(); ++next) {
    const Argument& argument = *next;
    if (argument.option == pattern.option) {
      if (take_match(pattern, argument)) return true;
    } else if (meaning != Meaning::none && argument.is(meaning) && !command.is_for(kNvcc)) {
      const auto fits = [&](const std::string& item) { return value_matches(item, argument.value); };
      if (std::ranges::any_of(items_of(pattern), fits)) return true;
    } else {
      continue;
    }
    if (last_one_wins(pattern)) break;
  }
  return false;
}

}  // namespace shim::inline command
