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

constexpr const char* kArchListVariable = "TORCH_CUDA_ARCH_LIST";
/// The value that the shim gave it, by which a later `run` or `env` tells it from the user's.
constexpr const char* kOwnArchListVariable = "NVCC_SHIM_TORCH_LIST";

bool user_has_arch_list() {
  const std::string list = os::variable(kArchListVariable);
  return !list.empty() && list != os::variable(kOwnArchListVariable);
}

/// What a compile for this machine would build, if the policy has a say in that.
std::string arch_list_of(gather::Setup setup, const std::optional<InstalledTorch>& torch) {
  auto& targets = setup.policy.targets;
  if (setup.toolkit.support.empty()) return {};
  if (targets.only.value.empty() &&
      (targets.native.value.empty() || !gather::local_gpus(setup.toolkit).empty()))
    return {};
  if (targets.only.value.empty()) targets.only = targets.native;
  try {
    const Images images = passes::rewrite_all_targets(gather::SystemFacts(setup)).images_after;
    const Support& support = setup.toolkit.support;
    const Images known = torch ? gather::targets_known_to(*torch) : Images();
    return format_target_list(
        known.empty() ? fit_to_format(images, "torch", support) : fit_to(images, known, support), "torch");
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
  const std::string list = arch_list_of(setup, torch);
  EnvironmentChanges changes = has_hooks(setup) && wants_hooks(build, torch.has_value())
                                   ? with_python_hooks(mirror, {torch ? torch->directory : fs::path(), list})
                                   : without_python_hooks();
  if (replaces_cxx_compiler(setup)) changes["TORCH_DONT_CHECK_COMPILER_ABI"] = "1";
  if (user_has_arch_list()) return changes;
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
  if (!has_failed || calls.has_nvcc_calls() || has_hooks(setup)) return {};
  const auto torch = torch_of(build);
  if (user_has_arch_list() || !torch || !arch_list_of(setup, torch).empty() ||
      !gather::local_gpus(setup.toolkit).empty())
    return {};
  return cat(
      "there is no GPU here, so PyTorch cannot tell what to build an extension for, and stops with an "
      "IndexError; ",
      "name your GPUs, as in --set targets.native=8.6 or ", kArchListVariable, "=8.6");
}

}  // namespace shim::project
