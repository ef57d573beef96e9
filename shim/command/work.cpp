#include "command/work.hpp"

namespace shim::inline command {

Work describe_work(const Command& command) {
  // To nvcc the last -x holds for all inputs, and to Clang each for those after it.
  const Argument* named = command.is_for(kClang) ? nullptr : command.last(Meaning::language);
  Work work;
  for (const Argument& argument : command.arguments) {
    if (command.is_for(kClang) && argument.is(Meaning::language)) named = &argument;
    if (!argument.is_input()) continue;
    const Language language = command.dialect->language_of(
        named != nullptr && named->value != "none" ? named->value : extension_of(argument.value));
    work.inputs.push_back(argument.value);
    work.sources += language != Language::none ? 1 : 0;
    work.cxx_sources += language >= Language::cxx ? 1 : 0;
    work.cuda_sources += language == Language::cuda ? 1 : 0;
    work.hip_sources += language == Language::hip ? 1 : 0;
  }
  // nvcc can take all its inputs from -l and -Xlinker.
  if (command.has_trait(kQuery) || (command.is_for(kNvcc) ? command.arguments.empty() : work.inputs.empty()))
    return work;

  if (command.has_trait(kPreprocesses)) {
    work.phases = {Phase::preprocess};
    return work;
  }
  const bool links = !command.has_trait(kNoLink);
  if (work.sources > 0 || !links) work.phases.push_back(Phase::compile);
  if (links) work.phases.push_back(command.has("device-link") ? Phase::device_link : Phase::link);
  return work;
}

bool stops_at_objects(const Command& command) {
  return command.has(Meaning::compile) || command.has("device-c") || command.has("device-w");
}

bool is_relocatable(const Command& command) {
  const Argument* choice = command.last("relocatable-device-code");
  return command.has("device-c") || (choice != nullptr && choice->value == "true");
}

bool makes_shared_library(const Command& command) {
  return command.has(Meaning::shared) || contains(host_words(command), "-shared");
}

std::string_view standard_in(const Argument& argument) {
  if (argument.is(Meaning::standard)) return argument.value;
  return argument.is(Meaning::host_flag) ? text_after(argument.value, "-std=", "\"', ") : "";
}

std::string_view standard_in(const Command& command) {
  std::string_view last;
  for (const Argument& argument : command.arguments) {
    if (const std::string_view named = standard_in(argument); !named.empty()) last = named;
  }
  return last;
}

}  // namespace shim::inline command
