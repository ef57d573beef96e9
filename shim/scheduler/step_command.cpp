#include "scheduler/step_command.hpp"

namespace shim::scheduler {
namespace {

std::string_view word_after(const Strings& words, std::string_view option) {
  const auto found = std::ranges::find(words, option);
  return found != words.end() && found + 1 != words.end() ? std::string_view(found[1]) : std::string_view();
}

std::string_view rest_of_word(const Strings& words, std::string_view start) {
  const auto found =
      std::ranges::find_if(words, [start](const auto& word) { return word.starts_with(start); });
  return found != words.end() ? std::string_view(*found).substr(start.size()) : std::string_view();
}

std::optional<StepKind> kind_of_step(const Invocation& step) {
  const std::string name = step.program.filename();
  for (const StepKind kind : {StepKind::cudafe, StepKind::cicc, StepKind::ptxas, StepKind::nvlink}) {
    if (name == to_string(kind)) return kind;
  }
  if (contains(step.argv, "-c")) return StepKind::host;
  if (contains(step.argv, "-E") && contains(step.argv, "-D__NVCC__")) return StepKind::preprocess;
  return std::nullopt;
}

std::string preprocessed_target(const Strings& words) {
  const std::string_view number = rest_of_word(words, "-D__CUDA_ARCH__=");
  if (number.empty()) return {};
  const bool is_specific = !rest_of_word(words, "-D__CUDA_ARCH_FEAT_").empty();
  const bool is_family = !rest_of_word(words, "-D__CUDA_ARCH_FAMILY_SPECIFIC__").empty();
  return cat(number.substr(0, number.size() - 1), is_specific ? "a" : is_family ? "f" : "");
}

std::string target_of_step(StepKind kind, const Strings& words) {
  if (kind == StepKind::preprocess) return preprocessed_target(words);
  if (kind == StepKind::host) return {};
  for (const std::string_view arch :
       {word_after(words, "-arch"), rest_of_word(words, "-arch="), rest_of_word(words, "--arch=")}) {
    if (!arch.empty()) return std::string(arch.substr(arch.find('_') + 1));
  }
  return {};
}

}  // namespace

std::optional<StepCommand> read_step_command(const Invocation& step) {
  const auto kind = kind_of_step(step);
  if (!kind) return std::nullopt;
  constexpr std::string_view kDebugOptions[] = {"-g", "-generate-line-info", "--generate-line-info",
                                                "-show-src"};
  const fs::path output = word_after(step.argv, "-o");
  const bool has_debug_information =
      std::ranges::any_of(kDebugOptions, [&](auto option) { return contains(step.argv, option); });
  return StepCommand{*kind, target_of_step(*kind, step.argv), output,
                     has_debug_information || output.is_relative()};
}

}  // namespace shim::scheduler
