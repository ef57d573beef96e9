#include "project/pytorch.hpp"

#include "base/error.hpp"
#include "gather/discovery.hpp"
#include "gather/gpus.hpp"
#include "gather/host_compiler.hpp"
#include "gather/installed_torch.hpp"
#include "gather/system_facts.hpp"
#include "os/environment.hpp"
#include "passes/rewrite.hpp"
#include "project/make.hpp"
#include "project/python_hooks.hpp"

namespace shim::project {
namespace {

/// A variable from which a framework's extension builder takes its targets.
struct ArchList {
  const char* variable;
  const char*
      own;  ///< has the value that the shim gave it, by which a later `run` tells that from the user's

  bool is_users() const {
    const std::string list = os::variable(variable);
    return !list.empty() && list != os::variable(own);
  }

  void offer(const std::string& list, EnvironmentChanges& changes) const {
    if (is_users() || (list.empty() && os::variable(variable).empty())) return;
    for (const char* name : {variable, own})
      changes[name] = list.empty() ? std::nullopt : std::optional(list);
  }
};

constexpr ArchList kTorchList{"TORCH_CUDA_ARCH_LIST", "NVCC_SHIM_TORCH_LIST"};
constexpr ArchList kPaddleList{"PADDLE_CUDA_ARCH_LIST", "NVCC_SHIM_PADDLE_LIST"};

/// What a compile for this machine would build, if the policy has a say in that.
Images images_of_policy(gather::Setup setup) {
  auto& targets = setup.policy.targets;
  if (setup.toolkit.support.empty()) return {};
  if (targets.only.value.empty() &&
      (targets.native.value.empty() || !gather::local_gpus(setup.toolkit).empty()))
    return {};
  if (targets.only.value.empty()) targets.only = targets.native;
  try {
    return passes::rewrite_all_targets(gather::SystemFacts(setup)).images_after;
  } catch (const Error&) {
    return {};  // a build that compiles will be told, and any other need not stop
  }
}

std::string list_for_torch(const Images& images, const Support& support,
                           const std::optional<InstalledTorch>& torch) {
  const Images known = torch && !images.empty() ? gather::targets_known_to(*torch) : Images();
  return format_target_list(
      known.empty() ? fit_to_format(images, "torch", support) : fit_to(images, known, support), "torch");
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
  return gather::find_torch(build.python());
}

bool has_hooks(const gather::Setup& setup) {
  const auto& compat = setup.policy.compat.value;
  return (compat.on_failure || !compat.listed.empty()) && !setup.toolkit.support.empty();
}

bool wants_hooks(const BuildCommand& build, bool has_torch) {
  if (!has_torch && !build.mentions({"python", "python3", "pip", "pip3", "uv", "pyproject-build"}))
    return false;
  // To set the variable is to displace a makefile's default.
  return !build.mentions({"make", "gmake"}) || !os::variable("PYTHONPATH").empty() ||
         makefile_defaults(build, {"PYTHONPATH"}).empty();
}

}  // namespace

EnvironmentChanges variables_for_pytorch(const fs::path& mirror, const gather::Setup& setup,
                                         const BuildCommand& build) {
  const auto torch = gather::find_torch(build.python());
  const Support& support = setup.toolkit.support;
  const Images images = images_of_policy(setup);
  const std::string list = list_for_torch(images, support, torch);
  EnvironmentChanges changes = has_hooks(setup) && wants_hooks(build, torch.has_value())
                                   ? with_python_hooks(mirror, {torch ? torch->directory : fs::path(), list})
                                   : without_python_hooks();
  if (replaces_cxx_compiler(setup)) changes["TORCH_DONT_CHECK_COMPILER_ABI"] = "1";
  kTorchList.offer(list, changes);
  kPaddleList.offer(format_target_list(fit_to_format(images, "paddle", support), "paddle"), changes);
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
  if (!has_failed || calls.has_nvcc_calls() || has_hooks(setup)) return {};
  const auto torch = torch_of(build);
  if (kTorchList.is_users() || !torch || !images_of_policy(setup).empty() ||
      !gather::local_gpus(setup.toolkit).empty())
    return {};
  return cat(
      "there is no GPU here, so PyTorch cannot tell what to build an extension for, and stops with an "
      "IndexError; ",
      "name your GPUs, as in --set targets.native=8.6 or ", kTorchList.variable, "=8.6");
}

}  // namespace shim::project
