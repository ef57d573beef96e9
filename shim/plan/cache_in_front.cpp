#include "plan/cache_in_front.hpp"

#include "base/digest.hpp"
#include "policy/keys.hpp"
#include "policy/presets.hpp"

namespace shim::plan {
namespace {

/// The compile that the cache above this process was asked for. sccache asks from its server, whose arguments
/// say nothing.
Strings compile_in_front(const Facts& facts) {
  const Strings words = facts.ancestor(1).value_or(Ancestor()).words;
  const auto nvcc = std::ranges::find_if(
      words, [](const fs::path& word) { return word.filename().native().starts_with("nvcc"); });
  return nvcc == words.end() ? Strings() : Strings(nvcc + 1, words.end());
}

/// Which cures a compile could get, and what they are in this release.
std::string possible_cures(const Policy& policy) {
  const Compat& compat = policy.compat.value;
  if (!compat.on_failure && compat.listed.empty()) return {};
  return cat(join(compat.listed, " "), '\n',
             join(compat_files(), "", [](const BuiltInFile& file) { return digest(file.text); }));
}

Invocation query_dependencies(const Command& compile, const Toolkit& toolkit) {
  Strings words = {"-M"};
  for (const Argument& argument : compile.arguments) {
    const bool is_about_outputs =
        is_any_of(argument, {"compile", "device-c", "device-w", "preprocess", "output-file", "options-file",
                             "keep", "keep-dir", "generate-dependencies-with-compile",
                             "generate-nonsystem-dependencies-with-compile", "generate-dependency-targets",
                             "dependency-output", "dependency-target-name"});
    // sccache's -P would drop the line markers from which nvcc makes its list.
    if (is_about_outputs || (argument.is(Meaning::host_flag) && argument.value == "-P")) continue;
    words.insert(words.end(), argument.words.begin(), argument.words.end());
  }
  if (compile.has("device-c")) words.emplace_back("-rdc=true");
  return pristine_call(toolkit, words);
}

std::string hidden_inputs(const passes::Rewrite& rewrite) {
  std::string inputs = cat(rewrite.facts->toolkit_identity(), rewrite.command.has("device-c") ? " -dc" : "",
                           possible_cures(rewrite.policy()));
  for (const char* name : {kPrependVariable, kAppendVariable, kCcbinVariable})
    inputs += cat('\n', rewrite.facts->variable(name));
  for (const Argument& argument : rewrite.command.arguments) {
    const bool is_nested =
        argument.origin.options_file && argument.origin.source != Origin::Source::command_line;
    if (is_nested || is_any_of(argument, {"define-macro", "undefine-macro"})) inputs += cat('\n', argument);
  }
  for (const AppliedChange& change : rewrite.changes) {
    if (!change.affects_output) continue;
    inputs += cat("\n-", join(change.removed, " "), "\n+", join(change.added, " "));
  }
  return inputs;
}

}  // namespace

std::optional<CacheMark> mark_for_cache_in_front(const passes::Rewrite& request) {
  if (request.role != Role::cache_request || request.command.has(Meaning::dry_run)) return std::nullopt;
  const Facts& facts = *request.facts;
  const fs::path file = output_of(request.command);
  // The key in the environment leaves out the targets.
  if (request.command.is_for(kClang))
    return CacheMark{file, output_digest(facts.policy(), kClang) + hidden_inputs(request)};
  if (!request.command.is_for(kNvcc)) {
    // The environment has the key of the build's policy. A configured tree, or this one call, may add its
    // own.
    const bool adds_policy = facts.mirrors().in_force.size() > 1 || has_policy_of_its_own(request);
    if (!adds_policy && request.era.empty()) return std::nullopt;
    return CacheMark{file, key_for_caches_in_front(facts) + format_era(request.era)};
  }

  const Strings words = compile_in_front(facts);
  Call asked = make_nvcc_call(words, facts);
  asked.cures = request.cures;
  const passes::Rewrite compile = words.empty() ? request : passes::rewrite(std::move(asked));
  if (!words.empty() && compile.work.includes(Phase::preprocess)) return std::nullopt;  // the build's own -E
  CacheMark mark{file, hidden_inputs(compile)};
  if (compile.work.cuda_sources > 0)
    mark.dependency_query = query_dependencies(compile.command, facts.toolkit());
  return mark;
}

std::string key_for_caches_in_front(const Facts& facts) {
  return digest(
      cat(output_digest(facts.policy(), kGcc), facts.toolkit_identity(), possible_cures(facts.policy())));
}

}  // namespace shim::plan
