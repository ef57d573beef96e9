#include "command/command.hpp"

#include "base/quoting.hpp"

namespace shim::inline command {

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
  } else if (argument.is("gpu-architecture") || argument.is("std") ||
             argument.is("relocatable-device-code")) {
    argument.words = {cat(name, '=', argument.value)};
  } else {
    argument.words = {name, argument.value};
  }
  return argument;
}

std::string to_string(const Argument& argument) { return shell_join(argument.words); }

const Argument* Command::last(OptionName name) const {
  const auto found = std::find_if(arguments.rbegin(), arguments.rend(),
                                  [name](const Argument& argument) { return argument.is(name); });
  return found != arguments.rend() ? &*found : nullptr;
}

bool Command::has_trait(OptionTrait trait) const {
  return std::ranges::any_of(arguments, [trait](const Argument& argument) {
    return argument.option != nullptr && argument.option->has(trait);
  });
}

std::string output_of(const Command& command) {
  const Argument* output = command.last("output-file");
  return output != nullptr ? output->value : "";
}

void Command::add(Argument argument) {
  auto end = arguments.end();
  while (end != arguments.begin() && std::prev(end)->origin.source == Origin::Source::append_variable) --end;
  arguments.insert(end, std::move(argument));
}

}  // namespace shim::inline command
