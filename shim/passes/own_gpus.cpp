// The GPU that the user has or names is served, also where the project fixes its own list.

#include "facts/own_files.hpp"
#include "facts/target_arguments.hpp"
#include "passes/passes.hpp"
#include "passes/torch.hpp"
#include "targets/arch_tests.hpp"
#include "targets/serving.hpp"
#include "targets/shaping.hpp"

namespace shim::passes {
namespace {

/// Whether the GPU has all that one of the targets has.
bool follows(Gpu gpu, const Images& built) {
  return std::ranges::any_of(built,
                             [gpu](Image image) { return image.arch.is_plain() && image.arch.gpu < gpu; });
}

/// Whether the GPU would get code that no listed target gets. That is often an empty kernel.
bool takes_untried_branch(const Call& call, Gpu gpu, const Images& built) {
  for (const char* macro : {"__CUDA_ARCH_FEAT_", "__CUDA_ARCH_HAS_FEATURE__", "__CUDA_ARCH_SPECIFIC__",
                            "__CUDA_ARCH_FAMILY_SPECIFIC__"}) {
    if (own_files_mention(call, macro)) return true;
  }
  for (const OwnFile& file : own_files(call)) {
    for (const ArchTest& test : find_arch_tests(file.text)) {
      const auto agrees = [&](Image image) { return test.holds_for(image.arch.gpu) == test.holds_for(gpu); };
      if (std::ranges::none_of(built, agrees)) return true;
    }
  }
  return false;
}

/// Why a GPU that lacks features of the list is not to be tried; empty if it is.
std::string why_not_tried(const Call& call, Gpu gpu, const Images& built) {
  if (call.needs_later_gpu) return "does not compile for it";
  if (!call.policy().compat.value.on_failure || contains(call.work.inputs, "-"))
    return "may not compile for it";
  return takes_untried_branch(call, gpu, built) ? "has kernels that may be empty there" : "";
}

/// A list of only `a` and `f` targets asks for a GPU's own features.
Image cubin_for(Gpu gpu, const Images& built, const Support& support) {
  const Arch specific{gpu, Suffix::specific};
  const bool is_special = std::ranges::none_of(built, [](Image image) { return image.arch.is_plain(); });
  return {Code::cubin, is_special && support.has(specific) ? specific : Arch{gpu}};
}

Images own_gpus(const Call& call) {
  const Support& support = call.support();
  const Gpus local = call.facts->gpus();
  return local.empty() ? resolve(call.policy().targets.native.value, support, {})
                       : resolve({.images = {}, .local = true}, support, local);
}

}  // namespace

Change serve_own_gpus(const Call& call) {
  const auto& targets = call.policy().targets;
  if (!targets.only.value.empty() || call.is_probe() || call.command.has_trait(kOneTarget)) return {};
  const Support& support = call.support();
  // An extension is built where it runs. Any other list that nvcc takes stays, unless the user names a GPU.
  const bool is_stale = !call.named.empty() && *call.named.begin() < support.lowest().gpu;
  if (!is_stale && targets.native.value.empty() && !is_for_extension(call.command)) return {};
  const Requests before = read_targets(call);
  const Images built = images_of(before);
  const auto is_unserved = [&built](Gpu gpu) { return service(gpu, built) == Service::none; };
  // Asking for the machine's GPUs starts a process, which a list with old PTX does not need.
  if (built.empty() || std::ranges::none_of(support.gpus(), is_unserved)) return {};

  Change change{"targets.native", targets.native.place,
                "the build has no code for the GPU that you have or named"};
  Images wanted;
  for (const Image& image : own_gpus(call)) {
    const Gpu gpu = image.arch.gpu;
    if (!is_unserved(gpu) || !contains(support.gpus(), gpu)) continue;
    const std::string obstacle = follows(gpu, built) ? "" : why_not_tried(call, gpu, built);
    if (obstacle.empty()) {
      wanted.push_back(cubin_for(gpu, built, support));
    } else if (call.work.cuda_sources > 0) {
      change.warning =
          cat("the build has no code for ", gpu, ", the GPU that you have or named, in a file that ",
              obstacle, "; to insist, set targets.require");
    }
  }
  Requests after = before;
  add_required(after, wanted, support);
  write_targets(change, call, before, after);
  return change;
}

}  // namespace shim::passes
