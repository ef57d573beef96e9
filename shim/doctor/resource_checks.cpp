// caches and memory.

#include "doctor/checks.hpp"
#include "gather/launcher.hpp"
#include "os/child.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/resources.hpp"

namespace shim::doctor {
namespace {

constexpr ByteSize kHeavyKernel = mebibytes(4096);

void check_storage(os::Storage storage, const char* variable_name, const char* purpose,
                   Observations& problems) {
  const auto wanted = os::user_directory(storage);
  const auto usable = os::writable_directory(storage, "");
  if (wanted && usable == *wanted / "") return;
  problems.push_back({Health::warning,
                      cat(wanted ? cat(*wanted, " is not writable") : "HOME is not set", ", so ", purpose,
                          usable ? cat(" go to ", *usable, ", which may not last") : " cannot be kept"),
                      cat("set ", variable_name, " to a writable directory")});
}

/// What makes ccache run the shim, and not the other way round. sccache works in either order.
std::optional<std::string> ccache_in_front() {
  if (const auto nvcc = os::find_program("nvcc"); nvcc && os::real_path(*nvcc).filename() == "ccache")
    return *nvcc;
  for (const char* name : {"CMAKE_CUDA_COMPILER_LAUNCHER", "PYTORCH_NVCC", "NVCC", "CUDACXX"}) {
    const std::string command = os::variable(name);
    const auto words = split(command, " ;");
    if (!words.empty() && fs::path(words[0]).filename() == "ccache") return name;
  }
  return std::nullopt;
}

Observation judge_ccache_in_front(const std::string& cause) {
  const auto ccache = os::find_program("ccache");
  const bool skips_the_shim =
      ccache && trim(os::capture({{*ccache, "--get-config", "depend_mode"}}).output) == "true";
  if (!skips_the_shim)
    return {Health::ok, cat(cause, " puts ccache before the shim, which adds its changes to ccache's key")};
  return {
      Health::warning,
      cat(cause,
          " puts ccache before the shim, and in depend mode it can return objects made under another policy"),
      "build under 'nvcc-shim run', or remove that and set 'launcher: ccache' in the policy"};
}

Observation judge_launcher(const gather::Setup& setup) {
  const auto& [name, place] = setup.policy.launcher;
  if (name.empty()) return {Health::ok, "the policy has no launcher"};
  const auto launcher = gather::find_launcher(name);
  const std::string subject = cat("the launcher '", name, "' (", place, ')');
  if (!launcher)
    return {Health::warning, subject + " is not installed, so nothing is cached",
            "install it, or set launcher to none"};
  if (!setup.toolkit.support.empty() &&
      gather::is_out_of_order(*launcher, {{launcher->program, setup.toolkit.nvcc}}))
    return {Health::warning, subject + " fails where nvcc alone works",
            "check its configuration, and that it can write its directory"};
  return {Health::ok, subject + " runs behind the shim"};
}

}  // namespace

Observations check_caches(Examination& examination) {
  Observations found;
  check_storage(os::Storage::cache, "XDG_CACHE_HOME", "the toolkit's facts", found);
  check_storage(os::Storage::state, "XDG_STATE_HOME", "mirrors and the journal", found);
  if (const auto cause = ccache_in_front()) found.push_back(judge_ccache_in_front(*cause));
  found.push_back(judge_launcher(examination.setup));
  return found;
}

Observations check_memory(Examination& examination) {
  const Resources resources = os::measure_resources();
  const ByteSize budget = examination.setup.policy.memory.value.of(resources.total_memory);
  const std::string finding = cat("a budget of ", budget, " out of ", resources.total_memory, ", for ",
                                  counted(resources.cores, "core"));
  if (!os::runtime_directory()) {
    return {{Health::warning, "concurrent calls have no directory to meet in, so none keeps to the budget",
             "set NVCC_SHIM_RUNTIME_DIR to a writable directory"}};
  }
  if (budget > resources.total_memory)
    return {{Health::warning, finding + ", so the OOM killer may come first",
             "set memory to a share, such as 80%"}};
  if (budget < kHeavyKernel) {
    return {{Health::warning,
             cat(finding, ", and a heavy kernel needs about ", kHeavyKernel, " for one thread"),
             "raise the policy's memory, or the machine's or container's"}};
  }
  return {{Health::ok, finding}};
}

}  // namespace shim::doctor
