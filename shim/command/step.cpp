#include "command/step.hpp"

namespace shim::inline command {
namespace {

constexpr Option kStepOptions[] = {
    {"", "-o", Arity::value, 0, Meaning::output},
    {"", "-c", Arity::flag, kNoLink, Meaning::compile},
    {"", "-E", Arity::flag, kNoLink | kPreprocesses, Meaning::preprocess},
    {"", "-arch", Arity::value},
    {"", "--orig_src_file_name", Arity::value},
};

Command parse_step_words(const Strings& words, const OptionsFileReader& /*read*/,
                         const VariableReader& /*variable*/) {
  Command command{{}, &kStep};
  for (auto word = words.begin(); word != words.end(); ++word) {
    Argument& argument = command.arguments.emplace_back(plain_argument(*word));
    const Option* option = std::ranges::find(kStepOptions, *word, &Option::short_name);
    if (option == std::end(kStepOptions)) continue;
    argument.option = option;
    if (option->arity == Arity::value && word + 1 != words.end())
      argument.value = argument.words.emplace_back(*++word);
  }
  return command;
}

Invocation print_step(const std::string& program, const Command& command,
                      const OptionsFileWriter& /*write*/) {
  Invocation invocation{{program}};
  for (const Argument& argument : command.arguments)
    std::ranges::copy(argument.words, std::back_inserter(invocation.argv));
  return invocation;
}

/// The value of the first argument that starts so, be it glued on or the next word.
std::optional<std::string_view> value_after(const Command& command, std::string_view start) {
  for (const Argument& argument : command.arguments) {
    if (!argument.words[0].starts_with(start)) continue;
    return argument.words.size() > 1 ? argument.value : std::string_view(argument.value).substr(start.size());
  }
  return std::nullopt;
}

std::optional<StepKind> kind_of_step(const fs::path& program, const Command& command) {
  for (const StepKind kind : {StepKind::cudafe, StepKind::cicc, StepKind::ptxas, StepKind::nvlink}) {
    if (program.filename() == to_string(kind)) return kind;
  }
  if (command.has(Meaning::compile)) return StepKind::host;
  if (command.has(Meaning::preprocess) && value_after(command, "-D__NVCC__")) return StepKind::preprocess;
  return std::nullopt;
}

std::string target_of_step(StepKind kind, const Command& command) {
  if (kind == StepKind::host) return {};
  if (kind != StepKind::preprocess) {
    const std::string_view arch =
        value_after(command, "-arch").value_or(value_after(command, "--arch").value_or(""));
    return std::string(text_after(arch, "_", ""));
  }
  const std::string_view number = value_after(command, "-D__CUDA_ARCH__=").value_or("");
  if (number.empty()) return {};
  const bool is_specific = value_after(command, "-D__CUDA_ARCH_FEAT_").has_value();
  const bool is_family = value_after(command, "-D__CUDA_ARCH_FAMILY_SPECIFIC__").has_value();
  return cat(number.substr(0, number.size() - 1), is_specific ? "a" : is_family ? "f" : "");
}

}  // namespace

const Dialect kStep{"step",
                    "gnu",
                    parse_step_words,
                    print_step,
                    [](Meaning meaning, const std::string& text) { return kGcc.spell(meaning, text); },
                    [](std::string_view /*name*/) { return Language::none; }};

std::string to_string(StepKind kind) {
  constexpr const char* kNames[kStepKinds] = {"preprocess", "cudafe++", "cicc", "ptxas",
                                              "nvlink",     "host",     "whole"};
  return kNames[static_cast<std::size_t>(kind)];
}

std::optional<Step> describe_step(const fs::path& program, const Command& command) {
  const auto kind = kind_of_step(program, command);
  if (!kind) return std::nullopt;
  Step step{*kind,
            target_of_step(*kind, command),
            output_of(command),
            {},
            std::string(value_after(command, "--orig_src_file_name").value_or(""))};
  step.needs_working_directory = step.output.is_relative();
  constexpr std::string_view kDebugOptions[] = {"-g", "-generate-line-info", "--generate-line-info",
                                                "-show-src"};
  for (const Argument& argument : command.arguments) {
    const std::string& word = argument.words[0];
    if (word.ends_with(".cpp1.ii") || word.ends_with(".cpp4.ii")) step.preprocessed = word;
    for (const std::string_view ending : {".cudafe1.cpp", ".cudafe1.stub.c"}) {
      if (!word.ends_with(ending) || *kind == StepKind::cudafe) continue;
      const std::string stem = word.substr(0, word.size() - ending.size());
      step.host_source = stem + ".cudafe1.cpp";
      step.stub = stem + ".cudafe1.stub.c";
    }
    if (word.ends_with(".module_id")) step.module_id = word;
    step.is_for_lto |= word == "-lto" || word == "-olto";
    step.is_relocatable |= word == "--device-c";
    step.needs_working_directory |= contains(kDebugOptions, word);
  }
  return step;
}

}  // namespace shim::inline command
