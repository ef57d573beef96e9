#include "project/compiler_cache.hpp"

#include <unistd.h>

#include "base/digest.hpp"
#include "gather/discovery.hpp"
#include "os/child.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "passes/host_flags.hpp"
#include "project/ccache.hpp"
#include "project/sccache.hpp"

namespace shim::project {
namespace {

bool has_any_of(const Command& command, std::initializer_list<OptionName> names) {
  return std::ranges::any_of(names, [&](OptionName name) { return command.has(name); });
}

/// A cache stores one object, its dependency file and its messages, and a hit would leave out anything else.
bool is_cacheable(const passes::Rewrite& rewrite) {
  const Command& command = rewrite.command;
  const Work& work = rewrite.work;
  return work.sources == 1 && work.inputs.size() == 1 && work.includes(Phase::compile) &&
         !work.is_cmake_probe && stops_at_objects(command) &&
         !has_any_of(command, {"dryrun", "verbose", "keep", "time", "fdevice-time-trace", "output-directory",
                               "clean-targets"}) &&
         (writes_dependencies(command) ||
          !has_any_of(command, {"dependency-output", "dependency-target-name"})) &&
         os::is_plain_file(work.inputs[0]);
}

/// What stands for `argument` in a spelling that the cache cannot mistake.
Arguments respell(const Argument& argument, bool for_ccache) {
  // ccache takes -dc for -c, and returns the one's object for the other.
  if (argument.is("device-c"))
    return {make_argument("compile"), make_argument("relocatable-device-code", "true")};
  if (argument.is("device-w"))
    return {make_argument("compile"), make_argument("relocatable-device-code", "false")};
  if (for_ccache) return {spell_for_ccache(argument)};
  return {is_read_by_caches(argument) ? make_argument(*argument.option, argument.value) : argument};
}

/// A cache sees neither nvcc's variables nor nested options files, so all goes onto the command line.
void flatten(Invocation& invocation, const Command& command, const Toolkit& toolkit) {
  for (const Argument& argument : command.arguments) {
    const bool is_idle_variable = argument.origin.source == Origin::Source::ccbin_variable &&
                                  (&argument != command.last("compiler-bindir") ||
                                   passes::host_compiler_name(command, toolkit) != argument.value);
    if (is_idle_variable || is_any_of(argument, {"options-file", "threads", "jobserver"})) continue;
    invocation.argv.insert(invocation.argv.end(), argument.words.begin(), argument.words.end());
  }
  for (const char* name : {kPrependVariable, kAppendVariable, kCcbinVariable}) {
    if (!os::variable(name).empty()) invocation.environment[name] = std::nullopt;
  }
}

}  // namespace

bool is_any_of(const Argument& argument, std::initializer_list<OptionName> names) {
  return std::ranges::any_of(names, [&](OptionName name) { return argument.is(name); });
}

bool is_read_by_caches(const Argument& argument) {
  return is_any_of(argument, {"compile", "output-file", "compiler-bindir", "x", "include-path",
                              "system-include", "pre-include", "generate-dependencies-with-compile",
                              "generate-nonsystem-dependencies-with-compile", "generate-dependency-targets",
                              "dependency-output", "dependency-target-name"});
}

bool writes_dependencies(const Command& command) {
  return has_any_of(command,
                    {"generate-dependencies-with-compile", "generate-nonsystem-dependencies-with-compile"});
}

std::optional<CompilerCache> plan_compiler_cache(passes::Rewrite& rewrite, const fs::path& nvcc,
                                                 const Toolkit& toolkit, const Policy& policy) {
  const auto& [name, place] = policy.launcher;
  if (name.empty() || !is_cacheable(rewrite)) return std::nullopt;
  const auto program = os::find_program(name);
  if (!program || gather::is_shim(*program)) {
    rewrite.notes.push_back(
        cat("warning: the launcher '", name, "' (", place, ") is not installed; compiling without it"));
    return std::nullopt;
  }
  // Any other program may well be a script that runs ccache.
  const bool is_sccache = has_substring(program->filename().native(), "sccache");
  if (!is_sccache && os::variable_is_on("CCACHE_DISABLE"))
    return std::nullopt;  // as a ccache in front sets it

  if (is_sccache && !rewrite.step_edits.empty()) return std::nullopt;  // it runs nvcc's steps itself
  if (auto warning = is_sccache ? reason_to_avoid_sccache(*program, rewrite.work) : std::nullopt) {
    rewrite.notes.push_back(std::move(*warning));
    return std::nullopt;
  }

  CompilerCache cache{*program, is_sccache, {{nvcc}}, {}};
  passes::Change change{
      "launcher", place,
      cat("the compile goes through ", program->filename(), ", spelled so that its key is right")};
  change.affects_output = false;
  if (is_sccache) cache.invocation.environment["SCCACHE_IGNORE_SERVER_IO_ERROR"] = "1";
  if (!is_sccache && rewrite.work.cuda_sources > 0 && !use_depend_mode(cache, change, rewrite, toolkit))
    return std::nullopt;
  Command command = rewrite.command;
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    const Argument& argument = command.arguments[i];
    if (is_any_of(argument, {"options-file", "threads"})) continue;
    Arguments respelled = respell(argument, !is_sccache);
    if (respelled[0].words != argument.words) change.edits.push_back({i, std::move(respelled)});
  }
  rewrite.changes.push_back(passes::apply_change(std::move(change), command));

  flatten(cache.invocation, command, toolkit);
  // In the variable, the count stays out of the cache's key.
  if (const Argument* threads = command.last("threads"))
    cache.invocation.environment[kAppendVariable] = cat("--threads ", threads->value);
  if (toolkit.is_wrapper) gather::guard_against_loop(cache.invocation);
  cache.invocation.argv.insert(cache.invocation.argv.begin(), *program);
  return cache;
}

bool is_out_of_order(const CompilerCache& cache) {
  const auto directory = os::runtime_directory();
  if (!directory) return false;
  // An empty source takes the cache through all of its own work, in a few milliseconds.
  const fs::path source = *directory / "empty.c";
  const fs::path object = *directory / cat("empty.", getpid(), ".o");
  if (!os::is_plain_file(source)) os::write_atomically(source, "");
  const auto compiles = [&](Strings words) {
    words.insert(words.end(), {"-c", source, "-o", object});
    return os::capture({std::move(words), cache.invocation.environment}).status == 0;
  };
  const std::string& nvcc = cache.invocation.argv[1];
  const bool is_broken = !compiles({cache.program, nvcc}) && compiles({nvcc});
  unlink(object.c_str());
  if (is_broken && cache.has_server) remember_breakdown(cache.program);
  return is_broken;
}

std::string out_of_order_warning(const fs::path& program) {
  return cat("warning: ", program, " is out of order; compiling without it");
}

std::string toolkit_identity(const Toolkit& toolkit) {
  std::string facts = to_string(toolkit.version);
  for (const char* tool : {"nvcc", "ptxas", "cudafe++", "../nvvm/bin/cicc"}) {
    std::error_code absent;
    facts += cat(' ', fs::file_size(toolkit.bin / tool, absent));
  }
  return digest(facts);
}

}  // namespace shim::project
