#include "plan/job.hpp"

#include <unistd.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/quoting.hpp"
#include "journal/run_channel.hpp"
#include "os/directories.hpp"
#include "os/huge_pages.hpp"
#include "project/configure_probe.hpp"

namespace shim::plan {
namespace {

bool is_stream(const std::string& input) {
  if (input == "/dev/null") return false;
  return input == "-" || input.starts_with("/dev/") || input.starts_with("/proc/") ||
         (!os::is_plain_file(input) && os::path_exists(input));
}

bool needs_a_share(const passes::Rewrite& rewrite) {
  const Work& work = rewrite.work;
  const bool counts_host_files = rewrite.command.driver == Driver::host || journal::is_under_run();
  // The writer of a source that comes through a pipe may itself be waiting for a share.
  return (counts_host_files ? work.sources : work.cuda_sources) > 0 && builds_something(rewrite) &&
         !project::is_configure_probe(rewrite) && can_run_again(rewrite);
}

fs::path directory_for_steps(const Setting<std::string>& setting) {
  if (setting.value.empty()) {
    if (auto directory = os::plain_directory(os::Storage::cache, "steps")) return *directory;
    throw Error("steps.launcher needs a directory that every node sees; set steps.directory");
  }
  fs::path directory = fs::absolute(setting.value);
  if (!is_shell_safe(directory.native())) {
    throw Error(cat(setting.place, ": nvcc puts steps.directory into shell commands without quotes, so ",
                    shell_quote(directory.native()), " will not do; choose a path without spaces or signs"));
  }
  return directory;
}

std::optional<scheduler::Cluster> plan_cluster(const Command& command, const Policy& policy) {
  if (policy.steps.launcher.value.empty()) return std::nullopt;
  // The same call gets the same directory, and so clears away what a killed one has left.
  char host[256] = {};
  gethostname(host, sizeof host - 1);
  const std::string call =
      cat(host, ' ', geteuid(), ' ', os::real_path("."), ' ', join(command.arguments, " "));
  return scheduler::Cluster{
      policy.steps.launcher.value, policy.steps.jobs.value,
      directory_for_steps(policy.steps.directory) / cat("nvcc-shim-", fingerprint(call))};
}

}  // namespace

bool builds_something(const passes::Rewrite& rewrite) {
  const Work& work = rewrite.work;
  return !work.phases.empty() && !work.includes(Phase::preprocess) && !work.is_cmake_probe &&
         !rewrite.command.has("dryrun");
}

bool can_run_again(const passes::Rewrite& rewrite) {
  return !rewrite.work.phases.empty() && !rewrite.command.has("dryrun") && !rewrite.command.has("run") &&
         std::ranges::none_of(rewrite.work.inputs, is_stream);
}

std::optional<scheduler::Job> plan_job(const passes::Rewrite& rewrite,
                                       const std::optional<project::CompilerCache>& cache,
                                       const Policy& policy, const Machine& machine) {
  if (!needs_a_share(rewrite)) return std::nullopt;
  scheduler::Job job;
  job.sources = rewrite.work.inputs;
  job.output = output_of(rewrite.command);
  if (cache)
    job.route = cache->has_server ? scheduler::Job::Route::in_a_server : scheduler::Job::Route::unless_cached;
  job.is_scheduled_by_steps =
      rewrite.work.cuda_sources > 0 && job.route != scheduler::Job::Route::in_a_server;
  job.never_waits = policy.threads.value.mode == Choice<int>::keep;
  job.asks_for_huge_pages = policy.steps.huge_pages.value &&
                            job.route != scheduler::Job::Route::in_a_server && os::huge_pages_need_asking();
  job.resources = machine.resources();
  job.budget = policy.memory.value.of(job.resources.total_memory);
  if (const Argument* threads = rewrite.command.last("threads")) {
    const int count = parse_count(threads->value).value_or(1);
    job.threads = count == 0 ? job.resources.cores : count;
  }
  if (job.is_scheduled_by_steps) job.cluster = plan_cluster(rewrite.command, policy);
  return job;
}

}  // namespace shim::plan
