#include "passes/rewrite.hpp"

#include "command/nvcc_parser.hpp"
#include "facts/target_arguments.hpp"
#include "passes/passes.hpp"
#include "passes/run_path.hpp"

namespace shim::passes {
namespace {

enum Scope : unsigned {
  kForNvcc = 1U << 0U,
  kForHost = 1U << 1U,  ///< its flags are its own, and it is never swapped
  kForAll = kForNvcc | kForHost,
  kForQueries = 1U << 2U,  ///< nvcc reads its variables even for --version, and stops at what it would refuse
  kOnTargets = 1U << 3U,   ///< for CUDA, if the compiler has said which targets it has
  kChangesWork = 1U << 4U,
  kForClangCuda = 1U << 5U,  ///< which also gets all that is for a host compiler
  kForHip = 1U << 6U,        ///< which gets nothing else, since that may bring NVIDIA's headers
  kForClang = kForClangCuda | kForHip,
};

struct Pass {
  Change (*run)(const Call&);
  unsigned scope;
};

constexpr Pass kPasses[] = {
    {add_run_path, kForAll},
    {weigh_cures, kForAll},
    {use_stand_ins, kForAll | kForHip | kChangesWork},
    {replace_absent_toolkit, kForAll | kChangesWork},
    {warn_of_ignored_toolkit, kForAll},
    {bypass_mirror_headers, kForAll | kForHip},
    {follow_policy_rules, kForNvcc | kChangesWork},

    {lead_clang_to_toolkit, kForClangCuda},
    {lead_clang_to_rocm, kForHip},
    {drop_cccl_from_hip, kForHip},
    {respell_offload_archs, kForClang},
    {resolve_offload_native, kForClang},
    {choose_gfx_targets, kForHip},
    {require_gfx_targets, kForHip},
    {fit_gfx_targets, kForHip},

    {drop_targets_from_query, kForQueries},
    {respell_native, kOnTargets},
    {replace_targets, kOnTargets},
    {stand_in_for_native, kOnTargets},
    {fit_targets_to_toolkit, kOnTargets},
    {require_targets, kOnTargets},
    {serve_own_gpus, kOnTargets},
    {limit_ptx, kOnTargets},
    {compact_targets, kOnTargets},
    {separate_family_twins, kOnTargets},
    {share_generations, kOnTargets},

    {ask_for_plain_diagnostics, kForAll},
    {choose_host_compiler, kForNvcc},
    {rejoin_comma_flags, kForNvcc},
    {translate_linker_flags, kForNvcc | kForQueries},
    {translate_host_flags, kForNvcc | kForQueries},
    {disable_host_lto, kForNvcc},
    {overlay_glibc_math, kForNvcc},
    {keep_flags_to_host_side, kForClang},
    {drop_parallel_jobs, kForClang},
    {add_defines, kForAll | kForHip},
    {make_reproducible, kForNvcc},
    {set_threads, kForNvcc},
    {remove_jobserver, kForNvcc},
    {apply_cures, kForAll},
    {fit_cures_to_clang, kForClangCuda},

    {drop_defines_header, kForAll | kForHip},
    {warn_of_lone_undefine, kForAll},
    {keep_mirror_out_of_program, kForAll},
    {link_through_mirror, kForNvcc},
    {stand_in_for_cmakes_gpus, kForNvcc},
    {harden_extension, kForNvcc},
    {match_torch_abi, kForAll},
    {warn_through_sccache, kForAll},
};

unsigned scope_of(const Call& call) {
  const bool is_nvcc = call.command.is_for(kNvcc);
  if (call.work.phases.empty()) return is_nvcc ? kForQueries : 0U;
  if (call.is_hip()) return kForHip;
  if (!is_nvcc && !call.narrowed) return kForHost;
  return (is_nvcc ? kForNvcc : kForHost | kForClangCuda) | (call.support().empty() ? 0U : kOnTargets);
}

/// However many passes change the targets, the build's output gets one line.
void sum_up_targets(Rewrite& result, Strings reasons) {
  const Requests built = result.changes.empty() ? result.asked : read_targets(result);
  result.images_after = images_of(built);
  if (reasons.empty() && result.images_after != result.images_before && result.command.is_for(kNvcc))
    reasons.emplace_back("a rule says so");
  if (reasons.empty() || result.policy().quiet.value) return;
  const std::string before = join(spell_images(result.images_before), " ");
  const std::string after = join(spell_images(result.images_after), " ");
  result.notes.insert(result.notes.begin(), cat("targets ", before, after == before ? "" : " -> " + after,
                                                ": ", join(reasons, "; ")));
}

Rewrite run_passes(Call call, unsigned scope) {
  Rewrite result{std::move(call)};
  Strings reasons;
  for (const Pass& pass : kPasses) {
    if ((pass.scope & scope) == 0) continue;
    Change change = pass.run(result);
    if (pass.scope == kOnTargets && change.alters_command()) reasons.push_back(change.reason);
    const std::size_t known = result.changes.size();
    result.take(std::move(change));
    if ((pass.scope & kChangesWork) != 0 && result.changes.size() > known)
      result.work = describe_work(result.command);
  }
  if ((scope & kOnTargets) != 0) {
    sum_up_targets(result, std::move(reasons));
  } else {
    result.images_before.clear();
  }
  return result;
}

}  // namespace

void Rewrite::take(Change change) {
  if (!change.note.empty() && !policy().quiet.value) notes.push_back(change.note);
  if (!change.warning.empty()) notes.push_back("warning: " + change.warning);
  std::ranges::move(change.files, std::back_inserter(files));
  stand_ins.merge(change.stand_ins);
  era.merge(change.era);
  if (!change.scratch_directory.empty()) scratch_directory = change.scratch_directory;
  for (const std::string& edit : change.step_edits) {
    if (!contains(step_edits, edit)) step_edits.push_back(edit);
  }
  if (!change.parts.empty()) command.arguments = std::move(change.result);
  std::ranges::move(change.parts, std::back_inserter(changes));
  if (change.alters_command()) changes.push_back(apply_change(std::move(change), command));
}

Rewrite rewrite(Call call) {
  const unsigned scope = scope_of(call);
  return run_passes(std::move(call), scope);
}

Rewrite rewrite_all_targets(const Facts& facts) {
  Call call{&facts, {}, {}, {parse_arguments({"-c", "any.cu", "-arch=all"})}};
  call.work = describe_work(call.command);
  call.asked = read_targets(call);
  return run_passes(std::move(call), kOnTargets);
}

}  // namespace shim::passes
