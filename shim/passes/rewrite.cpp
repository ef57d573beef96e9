#include "passes/rewrite.hpp"

#include "passes/passes.hpp"
#include "passes/target_arguments.hpp"

namespace shim::passes {
namespace {

using Pass = Change (*)(const Command&, const Context&);

constexpr Pass kTargetPasses[] = {replace_targets,       stand_in_for_native, fit_targets_to_toolkit,
                                  require_targets,       limit_ptx,           compact_targets,
                                  separate_family_twins, share_generations};

constexpr Pass kPathPasses[] = {replace_absent_toolkit, bypass_mirror_headers};
constexpr Pass kOtherPasses[] = {
    choose_host_compiler, rejoin_comma_flags, translate_linker_flags, translate_host_flags, disable_host_lto,
    overlay_glibc_math,   add_defines,        make_reproducible,      set_threads,          remove_jobserver};

/// nvcc reads its variables even for --version, and stops at what it would refuse in a compile.
constexpr Pass kQueryPasses[] = {drop_targets_from_query, translate_linker_flags, translate_host_flags};

constexpr const char* kLockStepNote =
    "from target 7.0 on, the threads of a warp no longer run in lock step, and code that relies on that can "
    "give wrong results; 'compat: [auto, lock-step]' keeps it";

class Rewriter {
 public:
  Rewriter(Command command, const Toolkit& toolkit, const Policy& policy, const Machine& machine,
           Circumstances circumstances)
      : context_{toolkit, policy, machine, describe_work(command), std::move(circumstances)} {
    result_.command = std::move(command);
  }

  Rewrite run() && {
    if (!context_.work.phases.empty()) {
      for (const Pass pass : kPathPasses) take(pass(result_.command, context_));
      result_.command.driver == Driver::nvcc ? rewrite_for_nvcc() : rewrite_for_host();
      for (const cures::Cure* cure : cures_in_force(result_.command, context_)) {
        std::ranges::move(follow_rules_of(*cure, result_.command, context_),
                          std::back_inserter(result_.changes));
        take(apply_cure(*cure, result_.command, context_));
      }
    } else if (result_.command.driver == Driver::nvcc) {
      for (const Pass pass : kQueryPasses) take(pass(result_.command, context_));
    }
    result_.cures = std::move(context_.circumstances.cures);
    result_.work = std::move(context_.work);
    return std::move(result_);
  }

 private:
  void rewrite_for_nvcc() {
    const Requests asked = requests();
    result_.images_before = images_of(asked);
    std::ranges::move(follow_rules(context_.policy.rules, result_.command, context_),
                      std::back_inserter(result_.changes));
    if (!result_.changes.empty()) context_.work = describe_work(result_.command);
    if (!context_.toolkit.support.empty()) rewrite_targets(asked);
    for (const Pass pass : kOtherPasses) take(pass(result_.command, context_));
  }

  /// Its flags are its own, and it is never swapped.
  void rewrite_for_host() {
    if (!result_.changes.empty()) context_.work = describe_work(result_.command);
    take(add_defines(result_.command, context_));
  }

  Requests requests() const {
    return context_.toolkit.support.empty() ? Requests() : read_targets(result_.command, context_);
  }

  /// However many passes change the targets, the build's output gets one line.
  void rewrite_targets(const Requests& asked) {
    Strings reasons;
    for (const Pass pass : kTargetPasses) {
      Change change = pass(result_.command, context_);
      if (change.alters_command()) reasons.push_back(change.reason);
      take(std::move(change));
    }
    const Requests built = result_.changes.empty() ? asked : requests();
    result_.images_after = images_of(built);
    if (reasons.empty() && result_.images_after != result_.images_before)
      reasons.emplace_back("a rule says so");
    if (reasons.empty() || context_.policy.quiet.value) return;
    const std::string before = join(spell_images(result_.images_before), " ");
    const std::string after = join(spell_images(result_.images_after), " ");
    result_.notes.insert(result_.notes.begin(), cat("targets ", before, after == before ? "" : " -> " + after,
                                                    ": ", join(reasons, "; ")));
    const bool has_named_any = !asked.empty() && asked.front().asker != kDefaultTarget;
    if (has_named_any && context_.work.cuda_sources > 0 &&
        !contains(context_.circumstances.cures, "lock-step") &&
        leaves_lock_step(targets_of(asked), targets_of(built)))
      result_.notes.emplace_back(kLockStepNote);
  }

  void take(Change change) { result_.take(std::move(change), context_.policy); }

  Context context_;
  Rewrite result_;
};

}  // namespace

void Rewrite::take(Change change, const Policy& policy) {
  if (!change.note.empty() && !policy.quiet.value) notes.push_back(change.note);
  if (!change.warning.empty()) notes.push_back("warning: " + change.warning);
  for (PlannedFile& file : change.files) files.push_back(std::move(file));
  if (!change.scratch_directory.empty()) scratch_directory = change.scratch_directory;
  for (const std::string& edit : change.step_edits) {
    if (!contains(step_edits, edit)) step_edits.push_back(edit);
  }
  if (change.alters_command()) changes.push_back(apply_change(std::move(change), command));
}

Rewrite rewrite(Command command, const Toolkit& toolkit, const Policy& policy, const Machine& machine,
                Circumstances circumstances) {
  return Rewriter(std::move(command), toolkit, policy, machine, std::move(circumstances)).run();
}

}  // namespace shim::passes
