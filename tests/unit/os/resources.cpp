#include "os/resources.hpp"

#include "testing.hpp"

namespace shim {
namespace {

/// A machine of 64 GiB, half of it free.
Resources resources_with(std::initializer_list<std::pair<const char*, std::string>> files) {
  const Scratch root;
  root.write("proc/meminfo", "MemTotal:       67108864 kB\nMemFree:  1 kB\nMemAvailable:   33554432 kB\n");
  for (const auto& [name, content] : files) root.write(name, content + '\n');
  return os::measure_resources(root.path());
}

std::string bytes_in(std::uint64_t gibibytes) { return cat(gibibytes << 30U); }
std::string memory_of(const Resources& resources) {
  return cat(resources.free_memory, " of ", resources.total_memory);
}

TEST_CASE("without limits the machine counts") {
  const Resources resources =
      resources_with({{"proc/self/cgroup", "4:memory:/a\n1:cpu,cpuacct:/\n0::/a"},
                      {"sys/fs/cgroup/a/memory.max", "max"},
                      {"sys/fs/cgroup/a/cpu.max", "max 100000"},
                      {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1"},
                      {"sys/fs/cgroup/memory/a/memory.limit_in_bytes", "9223372036854771712"}});
  CHECK(memory_of(resources) == "32 GiB of 64 GiB");
  CHECK(resources.memory_group.empty());
  CHECK(resources.cores == resources_with({}).cores);
}

TEST_CASE("cgroup v2: the tightest group on the way up counts, and its caches are free") {
  const Resources resources = resources_with(
      {{"proc/self/cgroup", "0::/slice/job:1"},
       {"sys/fs/cgroup/slice/cpu.max", "50000 100000"},
       {"sys/fs/cgroup/slice/memory.max", bytes_in(16)},
       {"sys/fs/cgroup/slice/memory.current", bytes_in(15)},
       {"sys/fs/cgroup/slice/memory.stat", cat("anon 1\ninactive_file ", bytes_in(1), "\nactive_file ",
                                               bytes_in(1), "\nslab_reclaimable ", bytes_in(1))},
       {"sys/fs/cgroup/slice/job:1/memory.max", "max"},
       {"sys/fs/cgroup/slice/job:1/memory.high", bytes_in(8)},
       {"sys/fs/cgroup/slice/job:1/memory.current", bytes_in(1)}});
  CHECK(memory_of(resources) == "4 GiB of 8 GiB");
  CHECK(resources.memory_group.ends_with("job:1"));
  CHECK(resources.cores == 1);
}

TEST_CASE("cgroup v1 in a container, which sees its own group as the root") {
  const Resources resources = resources_with(
      {{"proc/self/cgroup", "5:cpu,cpuacct:/docker/abc\n4:memory:/docker/abc"},
       {"sys/fs/cgroup/cpu/cpu.cfs_quota_us", "100000"},
       {"sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000"},
       {"sys/fs/cgroup/memory/memory.limit_in_bytes", bytes_in(6)},
       {"sys/fs/cgroup/memory/memory.usage_in_bytes", bytes_in(5)},
       {"sys/fs/cgroup/memory/memory.kmem.usage_in_bytes", bytes_in(1)},
       {"sys/fs/cgroup/memory/memory.stat", cat("inactive_file 0\ntotal_inactive_file ", bytes_in(1))}});
  CHECK(memory_of(resources) == "3 GiB of 6 GiB");
  CHECK(resources.cores == 1);
}

TEST_CASE("a Slurm job keeps to its share of a node, with no control group to make it") {
  const auto in_job = [](const std::map<const char*, const char*>& variables) {
    for (const auto& [name, value] : variables) setenv(name, value, 1);
    Resources resources = resources_with({});
    for (const auto& [name, value] : variables) unsetenv(name);
    return resources;
  };
  const Resources job = in_job({{"SLURMD_NODENAME", "one"},
                                {"SLURM_JOB_ID", "7"},
                                {"SLURM_CPUS_ON_NODE", "1"},
                                {"SLURM_MEM_PER_CPU", "2048"}});
  CHECK(cat(job.cores, ", ", memory_of(job), ", ", job.memory_group) == "1, 2 GiB of 2 GiB, Slurm job 7");
  CHECK(memory_of(in_job({{"SLURMD_NODENAME", "one"}, {"SLURM_MEM_PER_NODE", "49152"}})) ==
        "32 GiB of 48 GiB");
  CHECK(memory_of(in_job({{"SLURMD_NODENAME", "one"}, {"SLURM_MEM_PER_NODE", "0"}})) == "32 GiB of 64 GiB");
  CHECK(memory_of(in_job({{"SLURM_MEM_PER_NODE", "1024"}})) == "32 GiB of 64 GiB");  // the shell of salloc
}

}  // namespace
}  // namespace shim
