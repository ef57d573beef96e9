#include "os/resources.hpp"

#include <sched.h>

#include "base/error.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace shim::os {
namespace {

/// Where the two versions of control groups keep the same facts.
struct MemoryFiles {
  const char* limits[2];
  const char* usage;
  const char* cache_prefix;
  const char* kernel_usage;  ///< version 1 does not say how much of it is reclaimable; nearly all is
};
constexpr MemoryFiles kVersion1{
    {"/memory.limit_in_bytes", nullptr}, "/memory.usage_in_bytes", "total_", "/memory.kmem.usage_in_bytes"};
constexpr MemoryFiles kVersion2{{"/memory.max", "/memory.high"}, "/memory.current", "", nullptr};

/// None for "max" and for -1, which both mean no limit.
std::optional<std::uint64_t> number_in(const std::string& file) {
  return parse_number<std::uint64_t>(trim(read_file(file).value_or("")));
}

std::uint64_t counter_in(std::string_view table, std::string_view name) {
  return parse_number<std::uint64_t>(text_after(table, cat('\n', name, ' '), "\n")).value_or(0);
}

void limit_memory(Resources& resources, ByteSize physical, const std::string& group,
                  const MemoryFiles& files) {
  ByteSize limit = physical;
  for (const char* name : files.limits) {
    if (name != nullptr) limit = std::min(limit, ByteSize{number_in(group + name).value_or(limit.bytes)});
  }
  if (limit == physical) return;
  // The caches of pages and of names count as used, but the kernel drops them before it kills anything.
  const std::string statistics = '\n' + read_file(group + "/memory.stat").value_or("");
  const ByteSize cache{
      counter_in(statistics, cat(files.cache_prefix, "inactive_file")) +
      counter_in(statistics, cat(files.cache_prefix, "active_file")) +
      counter_in(statistics, "slab_reclaimable") +
      (files.kernel_usage != nullptr ? number_in(group + files.kernel_usage).value_or(0) : 0)};
  const ByteSize used = ByteSize{number_in(group + files.usage).value_or(0)} - cache;
  resources.free_memory = std::min(resources.free_memory, limit - used);
  if (limit < resources.total_memory) {
    resources.total_memory = limit;
    resources.memory_group = group;
  }
}

void limit_cores(Resources& resources, std::optional<std::uint64_t> quota,
                 std::optional<std::uint64_t> period) {
  if (!quota || period.value_or(0) == 0) return;
  const std::uint64_t cores = (*quota + *period - 1) / *period;
  resources.cores = static_cast<int>(std::clamp<std::uint64_t>(cores, 1, unsigned(resources.cores)));
}

/// A group and those above it. In a container only the last may exist, and is then the container's own.
Strings groups_up_from(const std::string& mount, std::string_view path) {
  Strings groups = {mount};
  for (const std::string_view name : split(path, "/")) groups.push_back(cat(groups.back(), '/', name));
  return groups;
}

void apply_control_groups(Resources& resources, const std::string& root) {
  const ByteSize physical = resources.total_memory;
  const std::string mounts = root + "/sys/fs/cgroup";
  const std::string memberships = read_file(root + "/proc/self/cgroup").value_or("");
  for (const std::string_view line : split(memberships, "\n")) {
    const auto controllers = split(text_after(line, ":", ":"), ",");
    const std::string_view path = text_after(line, ":/", "\n");
    if (controllers.empty()) {
      for (const std::string& group : groups_up_from(mounts, path)) {
        limit_memory(resources, physical, group, kVersion2);
        const std::string bandwidth = read_file(group + "/cpu.max").value_or("");
        if (const auto words = split(bandwidth, " \n"); words.size() == 2)
          limit_cores(resources, parse_number<std::uint64_t>(words[0]),
                      parse_number<std::uint64_t>(words[1]));
      }
    }
    if (contains(controllers, "memory")) {
      for (const std::string& group : groups_up_from(mounts + "/memory", path))
        limit_memory(resources, physical, group, kVersion1);
    }
    if (contains(controllers, "cpu")) {
      for (const std::string& group : groups_up_from(mounts + "/cpu", path)) {
        if (const auto quota = number_in(group + "/cpu.cfs_quota_us"))
          limit_cores(resources, quota, number_in(group + "/cpu.cfs_period_us"));
      }
    }
  }
}

/// Many clusters have no control groups to hold a job to its share. The shell of `salloc` is on no node of
/// the job.
void apply_slurm_job(Resources& resources) {
  if (variable("SLURMD_NODENAME").empty()) return;
  const auto count = [](const char* name) { return parse_count(variable(name)).value_or(0); };
  const int cores = count("SLURM_CPUS_ON_NODE");
  const ByteSize memory = std::max(mebibytes(unsigned(count("SLURM_MEM_PER_NODE"))),
                                   mebibytes(unsigned(count("SLURM_MEM_PER_CPU"))) * cores);
  if (cores > 0) resources.cores = std::min(resources.cores, cores);
  if (memory > ByteSize()) resources.total_memory = std::min(resources.total_memory, memory);
  resources.free_memory = std::min(resources.free_memory, resources.total_memory);
  if (resources.memory_group.empty()) resources.memory_group = "Slurm job " + variable("SLURM_JOB_ID");
}

int allowed_cores() {
  cpu_set_t allowed[8];  // one set holds 1024 cores, and the call fails if the machine could have more
  return sched_getaffinity(0, sizeof allowed, allowed) == 0 ? CPU_COUNT_S(sizeof allowed, allowed) : 1;
}

std::optional<int> chosen_cores() {
  constexpr int kMostCores = 4096;
  const std::string text = variable("NVCC_SHIM_CORES");
  if (text.empty()) return std::nullopt;
  const int cores = parse_count(text).value_or(0);
  if (cores < 1 || cores > kMostCores)
    throw Error(cat("NVCC_SHIM_CORES: expected a count from 1 to ", kMostCores, ", but found '", text, '\''));
  return cores;
}

}  // namespace

Resources measure_resources(const std::string& root) {
  const std::string meminfo = read_file(root + "/proc/meminfo", ByteSize{256}).value_or("");
  const auto field = [&](std::string_view name) {
    return parse_byte_size(trim(text_after(meminfo, name, "\n")));
  };
  const ByteSize total = field("MemTotal:").value_or(ByteSize{});
  Resources resources{allowed_cores(), total, field("MemAvailable:").value_or(total)};
  apply_control_groups(resources, root);
  apply_slurm_job(resources);
  resources.cores = chosen_cores().value_or(resources.cores);
  return resources;
}

}  // namespace shim::os
