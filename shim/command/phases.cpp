#include "command/phases.hpp"

namespace shim::inline command {

Work describe_work(const Command& command) {
  constexpr std::string_view kHostSources[] = {".c", ".cc", ".cpp", ".cxx", ".C", ".c++", ".i", ".ii"};
  constexpr std::string_view kOnlyForHost[] = {".S", ".h", ".hh", ".hpp", ".hxx", ".cp", ".CPP", ".cu"};
  const bool is_host = command.driver == Driver::host;
  const Argument* language = command.last("x");
  Work work;
  for (const Argument& argument : command.arguments) {
    if (!argument.is_input()) continue;
    const std::string_view name = argument.value;
    const std::string_view extension = name.substr(std::min(name.rfind('.'), name.size()));
    const bool is_cuda = !is_host && (language != nullptr ? language->value == "cu" : extension == ".cu");
    const bool is_host_source =
        contains(kHostSources, extension) || (is_host && contains(kOnlyForHost, extension));
    work.inputs.push_back(argument.value);
    work.cuda_sources += is_cuda ? 1 : 0;
    work.sources += is_cuda || language != nullptr || is_host_source ? 1 : 0;
    work.is_cmake_probe |= name == "__cmake_determine_cuda" || name.ends_with("CMakeCUDACompilerId.cu") ||
                           has_substring(name, "CMakeCUDACompilerABI.cu");
  }
  if (command.has_trait(kQuery) || command.arguments.empty() || (is_host && work.inputs.empty())) return work;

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
  return command.has("compile") || command.has("device-c") || command.has("device-w");
}

}  // namespace shim::inline command
