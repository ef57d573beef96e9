#pragma once

#include "facts/call.hpp"
#include "facts/change.hpp"

// A pass looks at a call and proposes a Change, which may be empty. It throws an Error if the call must
// stop.

namespace shim::passes {

Change follow_rules(const std::vector<Rule>& rules, const Call& call);
Change follow_policy_rules(const Call& call);
Change ask_for_plain_diagnostics(const Call& call);

Change respell_native(const Call& call);
Change replace_targets(const Call& call);
Change stand_in_for_native(const Call& call);
Change fit_targets_to_toolkit(const Call& call);
Change require_targets(const Call& call);
/// Adds a cubin for the machine's GPU, or with none for those of targets.native.
Change serve_own_gpus(const Call& call);
Change limit_ptx(const Call& call);
Change compact_targets(const Call& call);
Change drop_targets_from_query(const Call& call);
Change separate_family_twins(const Call& call);
Change share_generations(const Call& call);

Change respell_offload_archs(const Call& call);
Change resolve_offload_native(const Call& call);
Change choose_gfx_targets(const Call& call);
Change require_gfx_targets(const Call& call);
Change fit_gfx_targets(const Call& call);

Change lead_clang_to_toolkit(const Call& call);
Change lead_clang_to_rocm(const Call& call);
Change keep_flags_to_host_side(const Call& call);
Change drop_parallel_jobs(const Call& call);
Change drop_cccl_from_hip(const Call& call);
/// Throws an Error where the source needs what only nvcc's steps can be given.
Change fit_cures_to_clang(const Call& call);

/// What a build is told when its toolkit at `root` is replaced.
std::string absent_toolkit_note(const fs::path& root, const Toolkit& toolkit);
Change replace_absent_toolkit(const Call& call);
Change warn_of_ignored_toolkit(const Call& call);
Change bypass_mirror_headers(const Call& call);
/// Leads a program's library path, and a -D with a path for NVRTC, to the toolkit itself.
Change keep_mirror_out_of_program(const Call& call);
/// nvlink writes each -L into the program. So it gets the toolkit's own libraries, and only the host linker
/// those that a mirror adds, which a toolkit from wheels needs unasked.
Change link_through_mirror(const Call& call);

Change choose_host_compiler(const Call& call);
Change rejoin_comma_flags(const Call& call);
Change translate_host_flags(const Call& call);
Change translate_linker_flags(const Call& call);
Change disable_host_lto(const Call& call);
Change overlay_glibc_math(const Call& call);

/// Changes no argument, but tells what the cures that a call needs show of its era.
Change weigh_cures(const Call& call);
Change use_stand_ins(const Call& call);
Change apply_cures(const Call& call);

Change add_defines(const Call& call);
Change make_reproducible(const Call& call);
Change set_threads(const Call& call);
Change remove_jobserver(const Call& call);

Change drop_defines_header(const Call& call);
Change warn_of_lone_undefine(const Call& call);

/// Has the program by which CMake asks for the machine's GPUs answer with targets.native.
Change stand_in_for_cmakes_gpus(const Call& call);

/// setuptools gives CFLAGS, CXXFLAGS and CPPFLAGS to the host compiler alone. This gives a distro's hardening
/// and path maps to the host code in an extension's .cu files too.
Change harden_extension(const Call& call);

/// Overrules a -D_GLIBCXX_USE_CXX11_ABI that PyTorch's libraries do not share. No compile or link would fail.
Change match_torch_abi(const Call& call);

/// sccache in front of the shim runs the steps of `nvcc --dryrun` itself, and drops all else that the shim
/// prints. With no `run` to take the warnings, one of those steps has to print them. Throws an Error for a
/// cure that those steps would miss.
Change warn_through_sccache(const Call& call);

}  // namespace shim::passes
