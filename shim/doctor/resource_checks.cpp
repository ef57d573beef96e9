// caches and memory.

#include "doctor/checks.hpp"
#include "util/directories.hpp"
#include "util/resources.hpp"

namespace shim {
namespace {

constexpr ByteSize kHeavyKernel = mebibytes(4096);

void check_storage(Storage storage, const char* variable_name, const char* purpose, Observations& problems) {
  const auto wanted = user_directory(storage);
  const auto usable = writable_directory(storage, "");
  if (wanted && usable == *wanted / "") return;
  problems.push_back({Health::warning,
                      cat(wanted ? cat(*wanted, " is not writable") : "HOME is not set", ", so ", purpose,
                          usable ? cat(" go to ", *usable, ", which may not last") : " cannot be kept"),
                      cat("set ", variable_name, " to a writable directory")});
}

/// What makes ccache run the shim, and not the other way round. sccache works in either order.
std::optional<std::string> ccache_in_front() {
  if (const auto nvcc = find_program("nvcc"); nvcc && real_path(*nvcc).filename() == "ccache") return *nvcc;
  for (const char* name : {"CMAKE_CUDA_COMPILER_LAUNCHER", "PYTORCH_NVCC", "NVCC", "CUDACXX"}) {
    const std::string command = variable(name);
    const auto words = split(command, " ;");
    if (!words.empty() && fs::path(words[0]).filename() == "ccache") return name;
  }
  return std::nullopt;
}

}  // namespace

Observations check_caches(Examination& examination) {
  Observations problems;
  check_storage(Storage::cache, "XDG_CACHE_HOME", "the toolkit's facts", problems);
  check_storage(Storage::state, "XDG_STATE_HOME", "mirrors", problems);
  const auto& [launcher, place] = examination.setup.policy.launcher;
  if (!launcher.empty() && !find_program(launcher))
    problems.push_back({Health::fault, cat(place, ": the launcher '", launcher, "' is not installed"),
                        "install it, or set launcher to none"});
  if (const auto cause = ccache_in_front()) {
    problems.push_back(
        {Health::warning,
         cat(*cause, " puts ccache before the shim, where it can return objects made under another policy"),
         "remove that, and set 'launcher: ccache' in the policy"});
  }
  return or_else_ok(std::move(problems),
                    launcher.empty() ? "no compiler cache is set" : cat(launcher, " runs behind the shim"));
}

Observations check_memory(Examination& examination) {
  const Resources resources = measure_resources();
  const ByteSize budget = examination.setup.policy.memory.value.of(resources.total_memory);
  const std::string finding =
      cat("a budget of ", budget, " out of ", resources.total_memory, ", for ", resources.cores, " cores");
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

}  // namespace shim
