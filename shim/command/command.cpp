#include "command/command.hpp"

#include "base/quoting.hpp"
#include "command/nvcc_words.hpp"

namespace shim::inline command {
namespace {

template <class Name>
const Argument* last_of(const Arguments& arguments, Name name) {
  const auto found = std::find_if(arguments.rbegin(), arguments.rend(),
                                  [name](const Argument& argument) { return argument.is(name); });
  return found != arguments.rend() ? &*found : nullptr;
}

}  // namespace

std::string to_string(const Origin& origin) {
  if (origin.options_file) return cat("options file ", *origin.options_file);
  switch (origin.source) {
    case Origin::Source::ccbin_variable: return kCcbinVariable;
    case Origin::Source::prepend_variable: return kPrependVariable;
    case Origin::Source::command_line: return "command line";
    case Origin::Source::append_variable: return kAppendVariable;
    case Origin::Source::shim: break;
  }
  return "policy";
}

Argument make_argument(const Option& option, std::string value) {
  const std::string name =
      option.short_name.empty() ? cat("--", option.long_name) : cat('-', option.short_name);
  Argument argument{&option, std::move(value), {}};
  if (option.arity == Arity::flag) {
    argument.words = {name};
  } else if (argument.is("threads")) {
    argument.words = {"--threads", argument.value};
  } else if (option.has(kGlues) && !argument.value.empty() && find_option(name + argument.value) == nullptr) {
    argument.words = {name + argument.value};
  } else if (argument.is("gpu-architecture") || argument.is(Meaning::standard) ||
             argument.is("relocatable-device-code")) {
    argument.words = {cat(name, '=', argument.value)};
  } else {
    argument.words = {name, argument.value};
  }
  return argument;
}

std::string to_string(const Argument& argument) { return shell_join(argument.words); }

Strings values_of(const Argument& argument) {
  if (argument.option == nullptr || argument.option->arity != Arity::list) return {argument.value};
  Strings values;
  for (const std::string_view item : split_list(argument.value)) values.push_back(unquote_item(item));
  return values;
}

Strings host_words(const Argument& argument) {
  if (argument.is_unknown()) return argument.words;
  if (!argument.is(Meaning::host_flag)) return {};
  Strings words;
  for (const std::string& item : values_of(argument)) {
    const std::string text = replace_all(item, "'", "");  // the shell splits and unquotes it again
    for (const std::string_view word : split(text, " ")) words.emplace_back(word);
  }
  return words;
}

const Argument* Command::last(OptionName name) const { return last_of(arguments, name); }
const Argument* Command::last(Meaning meaning) const { return last_of(arguments, meaning); }

bool Command::has_trait(OptionTrait trait) const {
  return std::ranges::any_of(arguments, [trait](const Argument& argument) {
    return argument.option != nullptr && argument.option->has(trait);
  });
}

std::string output_of(const Command& command) {
  const Argument* output = command.last(Meaning::output);
  return output != nullptr ? output->value : "";
}

void Command::add(Argument argument) {
  const auto stays_last = [](const Origin& origin) {
    return origin.ends_line || origin.source == Origin::Source::append_variable;
  };
  auto end = arguments.end();
  while (end != arguments.begin() && stays_last(std::prev(end)->origin)) --end;
  arguments.insert(end, std::move(argument));
}

Strings host_words(const Command& command) {
  Strings words;
  for (const Argument& argument : command.arguments)
    std::ranges::move(host_words(argument), std::back_inserter(words));
  return words;
}

std::vector<SearchEntry> entries_of(const Command& command, Meaning meaning) {
  std::vector<SearchEntry> entries;
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    if (!command.arguments[i].is(meaning)) continue;
    for (std::string& value : values_of(command.arguments[i])) entries.push_back({i, std::move(value)});
  }
  return entries;
}

bool is_untouched(std::span<const Argument> arguments) {
  return std::ranges::adjacent_find(arguments, [](const Argument& one, const Argument& next) {
           return one.origin.position < 0 || next.origin.position != one.origin.position + 1;
         }) == arguments.end();
}

std::vector<const Argument*> arguments_to_spell(std::span<const Argument> arguments) {
  std::vector<const Argument*> spelled;
  spelled.reserve(arguments.size());
  while (!arguments.empty()) {
    const std::size_t extent = 1 + static_cast<std::size_t>(arguments.front().nested);
    const bool is_whole = extent <= arguments.size() && is_untouched(arguments.first(extent));
    if (is_whole) spelled.push_back(&arguments.front());
    arguments = arguments.subspan(is_whole ? extent : 1);
  }
  return spelled;
}

bool is_any_of(const Argument& argument, std::initializer_list<OptionName> names) {
  return std::ranges::any_of(names, [&](OptionName name) { return argument.is(name); });
}

}  // namespace shim::inline command
