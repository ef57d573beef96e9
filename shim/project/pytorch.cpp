#include "project/pytorch.hpp"

#include "base/error.hpp"
#include "gather/discovery.hpp"
#include "gather/gpus.hpp"
#include "gather/host_compiler.hpp"
#include "gather/installed_torch.hpp"
#include "gather/system_facts.hpp"
#include "os/environment.hpp"
#include "passes/rewrite.hpp"

namespace shim::project {
namespace {

constexpr const char* kArchListVariable = "TORCH_CUDA_ARCH_LIST";
/// The value that the shim gave it, by which a later `run` or `env` tells it from the user's.
constexpr const char* kOwnArchListVariable = "NVCC_SHIM_TORCH_LIST";

bool user_has_arch_list() {
  const std::string list = os::variable(kArchListVariable);
  return !list.empty() && list != os::variable(kOwnArchListVariable);
}

/// What a compile for this machine would build, if the policy has a say in that.
std::string arch_list_of(gather::Setup setup) {
  auto& targets = setup.policy.targets;
  if (setup.toolkit.support.empty()) return {};
  if (targets.only.value.empty() &&
      (targets.native.value.empty() || !gather::local_gpus(setup.toolkit).empty()))
    return {};
  if (targets.only.value.empty()) targets.only = targets.native;
  try {
    const Images images = passes::rewrite_all_targets(gather::SystemFacts(setup)).images_after;
    return format_target_list(fit_to_format(images, "torch", setup.toolkit.support), "torch");
  } catch (const Error&) {
    return {};  // a build that compiles will be told, and any other need not stop
  }
}

/// PyTorch refuses a C++ compiler that is too new for CUDA, though nvcc will get another.
bool replaces_cxx_compiler(const gather::Setup& setup) {
  const auto& choice = setup.policy.host.compiler.value;
  if (choice.mode == choice.keep) return false;
  const auto path = os::find_program(os::variable("CXX").empty() ? "c++" : os::variable("CXX"));
  const auto compiler = path ? gather::identify_compiler(*path, setup.toolkit) : std::nullopt;
  return compiler && !accepts(setup.toolkit, *compiler);
}

std::optional<InstalledTorch> torch_of(const BuildCommand& build) {
  constexpr std::string_view kOtherTools[] = {"make",  "gmake",     "cmake", "ninja",
                                              "meson", "configure", "nvcc"};
  if (contains(kOtherTools, fs::path(build.program()).filename().native())) return std::nullopt;
  return gather::find_torch(build.program());
}

}  // namespace

EnvironmentChanges variables_for_pytorch(const gather::Setup& setup) {
  EnvironmentChanges changes;
  if (replaces_cxx_compiler(setup)) changes["TORCH_DONT_CHECK_COMPILER_ABI"] = "1";
  if (user_has_arch_list()) return changes;
  const std::string list = arch_list_of(setup);
  if (list.empty() && os::variable(kArchListVariable).empty()) return changes;
  for (const char* name : {kArchListVariable, kOwnArchListVariable})
    changes[name] = list.empty() ? std::nullopt : std::optional(list);
  return changes;
}

std::optional<ToolkitMismatch> find_mismatch(const InstalledTorch& torch, const Toolkit& toolkit) {
  if (toolkit.support.empty() || torch.cuda.major == toolkit.version.major) return std::nullopt;
  ToolkitMismatch mismatch{
      cat("PyTorch ", torch.release, " (", torch.directory, ") is built for CUDA ", torch.cuda,
          ", and refuses to build an extension with CUDA ", toolkit.version),
      cat("install a CUDA ", torch.cuda.major, " toolkit, or a PyTorch for CUDA ", toolkit.version.major)};
  std::optional<Toolkit> best;
  for (const Toolkit& other : gather::installed_toolkits()) {
    const auto distance = [&torch](const Toolkit& one) {
      return std::abs(one.version.minor - torch.cuda.minor);
    };
    if (other.version.major == torch.cuda.major && (!best || distance(other) < distance(*best))) best = other;
  }
  if (best)
    mismatch.cure =
        cat("CUDA ", best->version, " is installed: add --toolkit ", best->nvcc.parent_path().parent_path());
  return mismatch;
}

std::string warning_for_pytorch(const BuildCommand& build, const gather::Setup& setup) {
  const auto torch = torch_of(build);
  const auto mismatch = torch ? find_mismatch(*torch, setup.toolkit) : std::nullopt;
  return mismatch ? cat("warning: ", mismatch->finding, "; ", mismatch->cure) : "";
}

std::string python_verdict(const BuildCommand& build, const gather::Setup& setup, const journal::Build& calls,
                           bool has_failed) {
  if (!has_failed || calls.has_nvcc_calls()) return {};
  if (user_has_arch_list() || !torch_of(build) || !arch_list_of(setup).empty() ||
      !gather::local_gpus(setup.toolkit).empty())
    return {};
  return cat(
      "there is no GPU here, so PyTorch cannot tell what to build an extension for, and stops with an "
      "IndexError; ",
      "name your GPUs, as in --set targets.native=8.6 or ", kArchListVariable, "=8.6");
}

}  // namespace shim::project
