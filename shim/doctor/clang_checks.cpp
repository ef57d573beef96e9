// clang and hip: whether the other device compilers would build. Few builds use them, so nothing is compiled
// unless the policy names AMD's GPUs.

#include "doctor/checks.hpp"
#include "gather/host_compiler.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"

namespace shim::doctor {

Observations check_clang(Examination& examination) {
  const Toolkit& toolkit = examination.setup.toolkit;
  std::vector<HostCompiler> clangs = gather::installed_compilers(toolkit);
  std::erase_if(clangs, [](const HostCompiler& one) { return one.family != HostCompiler::Family::clang; });
  if (clangs.empty()) return {{Health::ok, "there is no Clang, which only builds that use it for CUDA need"}};
  const HostCompiler newest = std::ranges::max(clangs, {}, &HostCompiler::major);
  const int needed = toolkit.version.major >= 13 ? 22 : toolkit.version.major == 12 ? 17 : 0;
  if (newest.major >= needed)
    return {{Health::ok, cat(newest, " is new enough to compile CUDA ", toolkit.version)}};
  return {{Health::ok, cat("a build that gives .cu files to Clang needs release ", needed, " for CUDA ",
                           toolkit.version, ", and the newest here is ", newest)}};
}

Observations check_hip(Examination& examination) {
  const auto& targets = examination.setup.policy.targets;
  GfxTargets named;
  for (const auto* list : {&targets.only, &targets.require, &targets.native})
    named.insert(named.end(), list->value.gfx.begin(), list->value.gfx.end());
  const auto hipcc = os::find_program("hipcc");
  if (named.empty()) {
    return {
        {Health::ok,
         hipcc ? "the policy names none of AMD's GPUs, so hipcc builds for those of the build or the machine"
               : "there is no hipcc, and the policy names none of AMD's GPUs"}};
  }
  if (!hipcc)
    return {{Health::warning, cat("the policy names ", named[0], ", but there is no hipcc"),
             "install ROCm, or put it on PATH"}};

  Observations problems;
  named = with_matching_features(named);
  for (const Gfx& target : named) {
    const os::Captured trial = os::capture(
        {{*hipcc, cat("--offload-arch=", target), "-c", "-x", "hip", "/dev/null", "-o", "/dev/null"}});
    if (trial.status == 0) continue;
    problems.push_back(
        {Health::fault,
         cat("hipcc cannot build for ", target, ": ", text_after(trial.output, "error: ", ";\n")),
         "install a ROCm and device libraries that know it, or take it out of the policy"});
  }
  return or_else_ok(std::move(problems), cat(*hipcc, " builds for ", join(named, " ")));
}

}  // namespace shim::doctor
