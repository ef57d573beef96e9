#include "project/cache_in_front.hpp"

#include <unistd.h>

#include <set>

#include "base/digest.hpp"
#include "base/duration.hpp"
#include "gather/toolkit.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"
#include "policy/presets.hpp"
#include "project/compiler_cache.hpp"

namespace shim::project {
namespace {

/// The compile that the cache above this process was asked for. sccache asks from its server, whose arguments
/// say nothing.
Strings compile_in_front() {
  const std::string line = os::read_file(cat("/proc/", getppid(), "/cmdline")).value_or("");
  const auto words = split(line, {"\0", 1});
  const auto nvcc = std::ranges::find_if(
      words, [](std::string_view word) { return fs::path(word).filename().native().starts_with("nvcc"); });
  return nvcc == words.end() ? Strings() : Strings(nvcc + 1, words.end());
}

/// Which cures a compile could get, and what they are in this release.
std::string possible_cures(const Policy& policy) {
  const Compat& compat = policy.compat.value;
  if (!compat.on_failure && compat.listed.empty()) return {};
  return cat(join(compat.listed, " "), '\n',
             join(compat_files(), "", [](const BuiltInFile& file) { return digest(file.text); }));
}

/// `nvcc -E` shows a source as one target sees it, but `nvcc -M` names what the host and every target read.
std::optional<std::string> list_dependencies(const Command& compile, const Toolkit& toolkit) {
  Strings words = {"-M"};
  for (const Argument& argument : compile.arguments) {
    const bool is_about_outputs =
        is_any_of(argument, {"compile", "device-c", "device-w", "preprocess", "output-file", "options-file",
                             "keep", "keep-dir", "generate-dependencies-with-compile",
                             "generate-nonsystem-dependencies-with-compile", "generate-dependency-targets",
                             "dependency-output", "dependency-target-name"});
    // sccache's -P would drop the line markers from which nvcc makes its list.
    if (is_about_outputs || (argument.is("compiler-options") && argument.value == "-P")) continue;
    words.insert(words.end(), argument.words.begin(), argument.words.end());
  }
  if (compile.has("device-c")) words.emplace_back("-rdc=true");
  os::Captured answer = os::capture(gather::pristine_call(toolkit, words));
  return answer.status == 0 ? std::optional(std::move(answer.output)) : std::nullopt;
}

/// The content of each file that a compile reads. Their paths stay out, so that checkouts share.
std::string content_read(const Command& compile, const Toolkit& toolkit) {
  const auto list = list_dependencies(compile, toolkit);
  if (!list) return cat("unknown ", getpid(), ' ', unix_time().count());  // so that nothing hits
  const std::string names = replace_all(replace_all(*list, "\\\n", " "), "\\ ", "\x01");
  std::set<std::string_view> seen;
  std::string content;
  for (const std::string_view name : split(std::string_view(names).substr(names.find(" : ") + 1), " \n")) {
    const fs::path file = replace_all(std::string(name), "\x01", " ");
    if (seen.insert(name).second && os::is_plain_file(file))
      content += digest(os::read_file(file).value_or(""));
  }
  return content;
}

/// All that decides the object and that the cache cannot see.
std::string hidden_inputs(const passes::Rewrite& compile, const gather::Setup& setup) {
  std::string inputs = cat(toolkit_identity(setup.toolkit), compile.command.has("device-c") ? " -dc" : "",
                           possible_cures(setup.policy));
  for (const char* name : {kPrependVariable, kAppendVariable, kCcbinVariable})
    inputs += cat('\n', os::variable(name));
  for (const Argument& argument : compile.command.arguments) {
    const bool is_nested =
        argument.origin.options_file && argument.origin.source != Origin::Source::command_line;
    if (is_nested || is_any_of(argument, {"define-macro", "undefine-macro"})) inputs += cat('\n', argument);
  }
  for (const passes::AppliedChange& change : compile.changes) {
    if (!change.affects_output) continue;
    inputs += cat("\n-", join(change.removed, " "), "\n+", join(change.added, " "));
  }
  return compile.work.cuda_sources > 0 ? inputs + content_read(compile.command, setup.toolkit) : inputs;
}

/// What a host compiler prints shows all that the shim does to it, and the environment has the key of the
/// build's policy. But a configured tree adds its own.
bool needs_host_mark(const gather::Setup& setup) { return gather::mirrors_in_force(setup.mirror).size() > 1; }

}  // namespace

std::optional<OutputEdit> mark_for_cache_in_front(const passes::Rewrite& request, const gather::Setup& setup,
                                                  const NvccRewriter& rewrite_call) {
  const Command& command = request.command;
  const bool is_host = command.driver == Driver::host;
  if (!command.has("preprocess") || command.has("dryrun") || (is_host && !needs_host_mark(setup)) ||
      !has_substring(name_of_parent(), "ccache"))
    return std::nullopt;

  const Strings words = is_host ? Strings() : compile_in_front();
  const passes::Rewrite compile = words.empty() ? request : rewrite_call(words);
  if (!words.empty() && compile.work.includes(Phase::preprocess)) return std::nullopt;  // the build's own -E

  // A header that does not exist turns ccache's direct mode off.
  return OutputEdit{
      .reason = "the compiler cache in front gets a digest of the shim's changes for its key",
      .addition = cat("\n# 1 \"/nonexistent/nvcc-shim\"\n#pragma nvcc_shim ",
                      is_host ? key_for_caches_in_front(setup) : digest(hidden_inputs(compile, setup)), '\n'),
      .file = output_of(command)};
}

std::string key_for_caches_in_front(const gather::Setup& setup) {
  return digest(cat(gather::output_digest(setup.policy, Driver::host), toolkit_identity(setup.toolkit),
                    possible_cures(setup.policy)));
}

std::string name_of_parent() {
  std::error_code unreadable;
  return fs::read_symlink(cat("/proc/", getppid(), "/exe"), unreadable).filename();
}

}  // namespace shim::project
