// What Tab offers. It all comes from the table of commands and from the options that each one declares.

#include "cli/commands.hpp"
#include "facts/optional_libraries.hpp"
#include "policy/keys.hpp"
#include "policy/presets.hpp"
#include "targets/target_list.hpp"

namespace shim::cli {
namespace {

struct Offer {
  std::string from_shell = "nothing";
  std::string rows = {};

  void add(std::string_view word, std::string_view summary = "") {
    rows += cat(word, summary.empty() ? "" : "\t", summary, '\n');
  }
};

/// `syntax` is as in the help, such as FILE|PRESET or auto|allow|fail: a word in lower case stands for
/// itself.
Offer offer_values(std::string_view syntax) {
  Offer offer;
  for (const std::string_view name : split(syntax, "|. ")) {
    if (name == "FILE" || name == "PATH" || name == "ARGS") {
      offer.from_shell = "files";
    } else if (name == "DIR") {
      offer.from_shell = "directories";
    } else if (name == "PRESET") {
      for (const Preset& preset : presets()) offer.add(preset.name, text_after(preset.text, "# ", "\n"));
    } else if (name == "KEY=VALUE") {
      offer.add("extends=");
      for (const std::string_view key : policy_keys()) offer.add(cat(key, '='));
    } else if (name == "FORMAT") {
      for (const std::string_view format : kListFormats) offer.add(format);
    } else if (name == "LIBRARY") {
      for (const Library& library : optional_libraries()) offer.add(library.name);
    } else if (name == "LIST") {
      for (const char* list : {"all", "all-major", "local"}) offer.add(list);
    } else if (name == lowercase(name)) {
      offer.add(name);
    }
  }
  return offer;
}

/// The options that may stand at a place in the line, and the command that the place belongs to, if any.
struct Grammar {
  const Subcommand* command;
  po::options_description options;

  explicit Grammar(const Subcommand* of)
      : command(of), options(CommandLine::options_of(of != nullptr ? of->run : dispatch)) {}

  std::string_view usage() const { return command != nullptr ? command->arguments : ""; }

  const po::option_description* find(std::string_view word) const {
    const std::string name(word.starts_with("--") ? text_after(word, "--", "=") : "");
    return name.empty() ? nullptr : options.find_nothrow(name, false);
  }

  bool takes_next(std::string_view word) const {
    const po::option_description* option = find(word);
    return option != nullptr && option->semantic()->min_tokens() > 0 && !contains(word, '=');
  }

  /// The usage may spell out what the option only names.
  std::string value_syntax(const po::option_description& option) const {
    const std::string_view in_usage = text_after(usage(), cat("--", option.long_name(), ' '), " ]");
    return in_usage.empty() ? option.format_parameter() : std::string(in_usage);
  }

  /// The usage, less the options and their values.
  std::string operand_syntax() const {
    std::string syntax;
    std::string_view previous;
    for (const std::string_view word : split(usage(), " []")) {
      if (!word.starts_with('-') && !takes_next(previous)) syntax += cat(word, ' ');
      previous = word;
    }
    return syntax;
  }

  bool runs_a_command() const { return operand_syntax().starts_with("COMMAND"); }
};

Offer offer_commands() {
  Offer offer;
  for (const Subcommand& command : subcommands()) offer.add(command.name, command.summary);
  return offer;
}

Offer offer_for(const Strings& before, const std::string& word) {
  std::optional<Grammar> grammar(std::in_place, nullptr);
  for (std::size_t i = 0; i < before.size(); ++i) {
    if (grammar->takes_next(before[i])) {
      if (++i == before.size()) return offer_values(grammar->value_syntax(*grammar->find(before[i - 1])));
    } else if (grammar->command == nullptr) {
      if (before[i] == "help") return i + 1 == before.size() ? offer_commands() : Offer();
      if (const Subcommand* command = find_subcommand(before[i])) grammar.emplace(command);
    } else if (grammar->runs_a_command() && grammar->find(before[i]) == nullptr) {
      return {cat("command ", before[i] == "--" ? i + 2 : i + 1)};
    }
  }
  if (const po::option_description* option = grammar->find(word); option != nullptr && contains(word, '='))
    return offer_values(grammar->value_syntax(*option));

  Offer offer;
  if (grammar->command == nullptr) {
    offer = offer_commands();
    offer.add("help", "Say more about a command");
    if (word.starts_with('-')) offer.add("--version", "Show the release of nvcc-shim");
  }
  if (word.starts_with('-')) {
    for (const auto& option : grammar->options.options())
      offer.add("--" + option->long_name(), option->description());
  } else if (grammar->command != nullptr) {
    offer = grammar->runs_a_command() ? Offer{cat("command ", before.size() + 1)}
                                      : offer_values(grammar->operand_syntax());
  }
  return offer;
}

}  // namespace

std::string complete(const Strings& words) {
  const Offer offer =
      words.empty() ? offer_for({}, "") : offer_for({words.begin(), words.end() - 1}, words.back());
  return cat(offer.from_shell, '\n', offer.rows);
}

}  // namespace shim::cli
