#include "facts/role.hpp"

namespace shim::inline facts {
namespace {

/// A probe is a few lines. What a build generates or unpacks and then really compiles is larger.
constexpr ByteSize kLargestProbe{4096};
constexpr int kMostAncestors = 12;

bool identifies_nvcc(const Work& work) {
  return std::ranges::any_of(work.inputs, [](std::string_view name) {
    return name == "__cmake_determine_cuda" || name.ends_with("CMakeCUDACompilerId.cu") ||
           has_substring(name, "CMakeCUDACompilerABI.cu");
  });
}

/// Where CMake, Meson, SCons, waf and distutils make their probes, and nothing else.
bool is_reserved_for_probes(std::string_view path) {
  constexpr std::string_view kParts[] = {"CMakeFiles/cmTC_", "/CMakeTmp/",       "/CMakeScratch/",
                                         "CMakeCCompiler",   "CMakeCXXCompiler", "CMakeHIPCompiler",
                                         "meson-private/",   ".sconf_temp/",     ".conf_check_"};
  return path.starts_with("cmTC_") || path.starts_with("_configtest") ||
         std::ranges::any_of(kParts, [path](auto part) { return has_substring(path, part); });
}

/// Whether a build system has laid out the call in a tree that it is configuring.
bool configures_tree(const Call& call) {
  const std::string output = output_of(call.command);
  const auto is_autoconfs = [&call](const std::string& input) {
    return input.starts_with("conftest") && call.facts->status_of("confdefs.h");
  };
  constexpr std::size_t kMostInputs = 4;  // of a probe; a real link has hundreds
  const auto inputs = std::span(call.work.inputs).first(std::min(call.work.inputs.size(), kMostInputs));
  return identifies_nvcc(call.work) || is_reserved_for_probes(output) ||
         std::ranges::any_of(inputs, is_reserved_for_probes) || std::ranges::any_of(inputs, is_autoconfs);
}

/// try_compile of a whole project has ordinary names, but runs under a CMake that is configuring.
bool is_under_configuring_cmake(const Facts& facts) {
  for (int level = 1; level <= kMostAncestors; ++level) {
    const auto process = facts.ancestor(level);
    if (!process || process->program.starts_with("nvcc-shim")) break;
    if (process->program != "cmake" || contains(process->words, "-E")) continue;
    return !contains(process->words, "--build") && !contains(process->words, "-P") &&
           !contains(process->words, "--workflow");
  }
  return false;
}

/// The process that has asked for this very compile, and where it has sent the errors.
struct Caller {
  Ancestor process;
  std::string errors;
};

/// A shell line, a subshell or a wrapper only passes the compile on.
std::optional<Caller> find_caller(const Call& call) {
  const std::string name = fs::path(call.work.inputs.front()).filename();
  const auto names_source = [&name](const std::string& word) { return has_substring(word, name); };
  std::string errors = call.facts->ancestor(0).value_or(Ancestor()).errors;
  for (int level = 1; level <= kMostAncestors; ++level) {
    auto process = call.facts->ancestor(level);
    if (!process) break;
    if (process->program == "ccache") errors = process->errors;  // it only holds them back
    const auto parent = call.facts->ancestor(level + 1);
    if (std::ranges::none_of(process->words, names_source) && !(parent && parent->words == process->words))
      return Caller{std::move(*process), std::move(errors)};
  }
  return std::nullopt;
}

/// A whole build may lie there, and then its own files do not count.
bool is_in_temporary_directory(const fs::path& path, const Facts& facts) {
  const std::string own = facts.variable("TMPDIR");
  const auto is_temporary = [&own](const fs::path& one) {
    return lies_within(one, "/tmp") || (!own.empty() && lies_within(one, own));
  };
  if (!is_temporary(path)) return false;
  const fs::path here = facts.real_path_of(".").value_or("/");
  return !is_temporary(here) || !lies_within(path, here);
}

/// A script's own probe has no telling name. It shows two of three signs: a source that was written for it,
/// errors that are kept from the user, and an output that is thrown away.
bool has_signs_of_probe(const Call& call) {
  const Command& command = call.command;
  const Facts& facts = *call.facts;
  const bool is_for_use = command.has(Meaning::write_dependencies) || command.has(Meaning::shared) ||
                          command.has_trait(kOneTarget) || command.has("fatbin");
  if (is_for_use || call.work.inputs.empty()) return false;
  const std::string origin = facts.variable(kRunOriginVariable);
  const auto run_start = parse_number<std::int64_t>(origin.substr(0, origin.find(' ')));
  if (!run_start) return false;

  const std::string& source = call.work.inputs.front();
  const std::string output = output_of(command);
  const auto status = call.work.sources > 0 ? facts.status_of(source) : std::nullopt;
  const bool is_fresh = status && status->size <= kLargestProbe && status->modified > Duration(*run_start);
  const bool is_temporary = is_in_temporary_directory(output, facts);
  if (!is_fresh && output != "/dev/null" && !is_temporary) return false;

  const auto caller = find_caller(call);
  // These take the errors of every compile.
  if (!caller || caller->process.program.starts_with("ninja") || caller->process.program == "sccache")
    return false;
  // A shell may itself have the redirection for as long as the command runs.
  const bool is_shell = caller->process.program.ends_with("sh") || caller->process.program == "busybox";
  const bool is_hushed =
      caller->errors != text_after(origin, " ", "") && (is_shell || caller->errors != caller->process.errors);
  constexpr std::chrono::milliseconds kClockSlack{20};
  if (is_fresh && status->modified + kClockSlack > caller->process.start)
    return is_hushed || output == "/dev/null" || is_in_temporary_directory(source, facts);
  return is_hushed && (output == "/dev/null" || (is_temporary && caller->errors == "/dev/null"));
}

}  // namespace

Role role_of(const Call& call) {
  const Work& work = call.work;
  if (call.command.is_for(kStep)) return Role::step;
  if (identifies_nvcc(work)) return Role::identification;
  if (work.phases.empty()) return Role::query;
  if (call.command.has(Meaning::preprocess) &&
      has_substring(call.facts->ancestor(1).value_or(Ancestor()).program, "ccache"))
    return Role::cache_request;
  const bool is_cmakes = !work.inputs.empty() && (has_substring(output_of(call.command), "CMakeFiles/") ||
                                                  has_substring(work.inputs[0], "CMakeFiles/"));
  if (configures_tree(call) || (is_cmakes && is_under_configuring_cmake(*call.facts)) ||
      has_signs_of_probe(call))
    return Role::probe;
  return work.sources > 0 ? Role::compile : Role::link;
}

}  // namespace shim::inline facts
