#include "plan/compiler_cache.hpp"

#include <cstring>

#include "base/digest.hpp"

namespace shim::plan {
namespace {

bool has_any_of(const Command& command, std::initializer_list<OptionName> names) {
  return std::ranges::any_of(names, [&](OptionName name) { return command.has(name); });
}

/// Whether a cache has to understand the option, which it does only in its short spelling.
bool is_read_by_caches(const Argument& argument) {
  return is_any_of(argument, {"compile", "output-file", "compiler-bindir", "x", "include-path",
                              "system-include", "pre-include", "generate-dependencies-with-compile",
                              "generate-nonsystem-dependencies-with-compile", "generate-dependency-targets",
                              "dependency-output", "dependency-target-name"});
}

/// A cache stores one object, its dependency file and its messages, and a hit would leave out anything else.
bool is_cacheable(const passes::Rewrite& rewrite) {
  const Command& command = rewrite.command;
  const Work& work = rewrite.work;
  return work.sources == 1 && work.inputs.size() == 1 && work.includes(Phase::compile) &&
         rewrite.role != Role::identification && stops_at_objects(command) &&
         !has_any_of(command, {"dryrun", "verbose", "keep", "time", "fdevice-time-trace", "output-directory",
                               "clean-targets"}) &&
         (command.has(Meaning::write_dependencies) ||
          !has_any_of(command, {"dependency-output", "dependency-target-name"})) &&
         rewrite.facts->status_of(work.inputs[0]).value_or(FileStatus()).is_plain;
}

Argument spell_for_ccache(const Argument& argument) {
  // In depend mode ccache watches only the headers that the dependency file names.
  if (argument.is("generate-nonsystem-dependencies-with-compile"))
    return make_argument("generate-dependencies-with-compile");
  if (is_read_by_caches(argument)) return make_argument(*argument.option, argument.value);
  // ccache would take the value in "-Xptxas -O3" or "-Xcompiler -Werror" for an option, and move or drop it.
  Argument joined = argument;
  if (argument.words.size() == 2 && !argument.option->has(kGlues) && !argument.value.empty())
    joined.words = {cat(argument.words[0], '=', argument.words[1])};
  return joined;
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
void flatten(Invocation& invocation, const Command& command, const passes::Rewrite& rewrite) {
  for (const Argument& argument : command.arguments) {
    const bool is_idle_variable = argument.origin.source == Origin::Source::ccbin_variable &&
                                  (&argument != command.last("compiler-bindir") ||
                                   host_compiler_name(command, rewrite.toolkit()) != argument.value);
    if (is_idle_variable || is_any_of(argument, {"options-file", "threads", "jobserver"})) continue;
    invocation.argv.insert(invocation.argv.end(), argument.words.begin(), argument.words.end());
  }
  for (const char* name : {kPrependVariable, kAppendVariable, kCcbinVariable}) {
    if (!rewrite.facts->variable(name).empty()) invocation.environment[name] = std::nullopt;
  }
}

/// ccache's usual key is the output of `nvcc -E`, which shows the source as one target sees it. An edit or a
/// define that matters only to the host or to another target would get a stale object. Its depend mode hashes
/// the options and the files themselves. False if there is no room for the dependency file that this needs.
bool use_depend_mode(CompilerCache& cache, Change& change, const Call& call) {
  const Facts& facts = *call.facts;
  cache.invocation.environment["CCACHE_DEPEND"] = "1";
  if (!facts.variable("CCACHE_NODEPEND").empty())
    cache.invocation.environment["CCACHE_NODEPEND"] = std::nullopt;
  // ccache looks only at the file that it runs, which may be a script.
  change.additions.push_back(make_argument("define-macro", "NVCC_SHIM_TOOLKIT_" + facts.toolkit_identity()));
  if (call.command.has(Meaning::write_dependencies)) return true;
  const auto directory = facts.directory(Area::runtime);
  if (!directory) return false;
  // Named after the object, so that an explained command is the very one that runs.
  cache.dependency_file =
      *directory /
      cat(fingerprint(cat(facts.whereabouts(), ' ', output_of(call.command), ' ', call.work.inputs[0])),
          ".d");
  change.additions.push_back(make_argument("generate-dependencies-with-compile"));
  change.additions.push_back(make_argument("dependency-output", cache.dependency_file));
  return true;
}

/// Empty if there is none.
std::string warning_against(const std::optional<Launcher>& launcher, const Call& call) {
  // Earlier releases key an object on `nvcc -E`.
  constexpr const char* kFirstSoundSccache = "0.9.1";
  const auto& [name, place] = call.policy().launcher;
  if (!launcher)
    return cat("warning: the launcher '", name, "' (", place, ") is not installed; compiling without it");
  if (launcher->is_down) return out_of_order_warning(launcher->program);
  if (call.work.cuda_sources == 0 || launcher->release.empty() ||
      strverscmp(launcher->release.c_str(), kFirstSoundSccache) >= 0)
    return {};
  return cat("warning: sccache ", launcher->release,
             " returns stale objects for CUDA; compiling without it. Use sccache ", kFirstSoundSccache,
             " or later, or ccache");
}

}  // namespace

std::optional<CompilerCache> plan_compiler_cache(passes::Rewrite& rewrite, const fs::path& nvcc) {
  const auto& [name, place] = rewrite.policy().launcher;
  if (name.empty() || !rewrite.may_use_cache || !is_cacheable(rewrite)) return std::nullopt;
  const auto launcher = rewrite.facts->launcher();
  if (std::string warning = warning_against(launcher, rewrite); !warning.empty()) {
    rewrite.notes.push_back(std::move(warning));
    return std::nullopt;
  }
  const bool is_sccache = launcher->has_server;
  // sccache runs nvcc's steps itself, and a ccache in front of the shim sets the variable.
  if (is_sccache ? !rewrite.step_edits.empty() : is_on(rewrite.facts->variable("CCACHE_DISABLE")))
    return std::nullopt;

  CompilerCache cache{*launcher, {{launcher->program, nvcc}, rewrite.toolkit().wrapper_guard}};
  Change change{
      "launcher", place,
      cat("the compile goes through ", launcher->program.filename(), ", spelled so that its key is right")};
  change.affects_output = false;
  if (is_sccache) cache.invocation.environment["SCCACHE_IGNORE_SERVER_IO_ERROR"] = "1";
  if (!is_sccache && rewrite.work.cuda_sources > 0 && !use_depend_mode(cache, change, rewrite))
    return std::nullopt;
  Command command = rewrite.command;
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    const Argument& argument = command.arguments[i];
    if (is_any_of(argument, {"options-file", "threads"})) continue;
    Arguments respelled = respell(argument, !is_sccache);
    if (respelled[0].words != argument.words) change.edits.push_back({i, std::move(respelled)});
  }
  rewrite.changes.push_back(apply_change(std::move(change), command));

  flatten(cache.invocation, command, rewrite);
  // In the variable, the count stays out of the cache's key.
  if (const Argument* threads = command.last("threads"))
    cache.invocation.environment[kAppendVariable] = cat("--threads ", threads->value);
  return cache;
}

std::string out_of_order_warning(const fs::path& program) {
  return cat("warning: ", program, " is out of order; compiling without it");
}

}  // namespace shim::plan
