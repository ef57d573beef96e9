#include "plan/job.hpp"

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/quoting.hpp"

namespace shim::plan {
namespace {

bool names_descriptor(std::string_view text) {
  return has_substring(text, "/dev/fd/") || has_substring(text, "/dev/std") ||
         (has_substring(text, "/proc/") && has_substring(text, "/fd/"));
}

bool is_stream(const std::string& path, const Facts& facts) {
  if (path == "-" || names_descriptor(path)) return true;
  const auto status = path.empty() || path == "/dev/null" ? std::nullopt : facts.status_of(path);
  return status && !status->is_plain;
}

bool is_standard_output(std::string_view path) {
  return path == "-" || path == "/dev/stdout" || path.ends_with("/fd/1");
}

bool needs_a_share(const Call& call) {
  const bool counts_host_files = !call.command.is_for(kNvcc) || call.is_under_run();
  // The writer of a source that comes through a pipe may itself be waiting for a share.
  return (counts_host_files ? call.work.sources : call.work.cuda_sources) > 0 && builds_something(call) &&
         !call.is_probe() && can_run_again(call);
}

fs::path directory_for_steps(const Call& call) {
  const auto& [named, place] = call.policy().steps.directory;
  if (named.empty()) {
    if (auto directory = call.facts->directory(Area::steps)) return *directory;
    throw Error("steps.launcher needs a directory that every node sees; set steps.directory");
  }
  fs::path directory = call.facts->real_path_of(".").value_or("") / named;
  if (!is_shell_safe(directory.native())) {
    throw Error(cat(place, ": nvcc puts steps.directory into shell commands without quotes, so ",
                    shell_quote(directory.native()), " will not do; choose a path without spaces or signs"));
  }
  return directory;
}

std::optional<Cluster> plan_cluster(const Call& call) {
  const auto& steps = call.policy().steps;
  if (steps.launcher.value.empty()) return std::nullopt;
  // The same call gets the same directory, and so clears away what a killed one has left.
  const std::string identity = cat(call.facts->whereabouts(), ' ', join(call.command.arguments, " "));
  return Cluster{steps.launcher.value, steps.jobs.value,
                 directory_for_steps(call) / cat("nvcc-shim-", fingerprint(identity))};
}

}  // namespace

bool builds_something(const Call& call) {
  return !call.work.phases.empty() && !call.work.includes(Phase::preprocess) &&
         call.role != Role::identification && !call.command.has(Meaning::dry_run);
}

bool prints_its_product(const Call& call) {
  const std::string output = output_of(call.command);
  // An assembler seeks in its output, so it must get the real one.
  return output == "-" ||
         (call.work.includes(Phase::preprocess) && (output.empty() || is_standard_output(output)));
}

bool can_run_again(const Call& call) {
  if (call.work.phases.empty() || call.command.has(Meaning::dry_run) || call.command.has("run")) return false;
  return std::ranges::none_of(call.command.arguments, [&call](const Argument& argument) {
    if (argument.is(Meaning::output))
      return !prints_its_product(call) && is_stream(argument.value, *call.facts);
    if (argument.is(Meaning::dependency_file))
      return !is_standard_output(argument.value) && is_stream(argument.value, *call.facts);
    // A linker seeks in its objects, so those need no look.
    const bool is_read_in_order =
        argument.is(Meaning::forced_include) || (argument.is_input() && call.work.sources > 0);
    if (is_read_in_order) return is_stream(argument.value, *call.facts);
    return !argument.is(Meaning::define) && names_descriptor(argument.words.back());
  });
}

std::optional<Job> plan_job(const Call& call, const std::optional<Launcher>& cache) {
  if (!needs_a_share(call)) return std::nullopt;
  const Policy& policy = call.policy();
  Job job;
  job.sources = call.work.inputs;
  job.output = output_of(call.command);
  if (cache) job.route = cache->has_server ? Job::Route::in_a_server : Job::Route::unless_cached;
  // Clang runs its steps one after the other.
  job.is_scheduled_by_steps =
      call.command.is_for(kNvcc) && call.work.cuda_sources > 0 && job.route != Job::Route::in_a_server;
  job.never_waits = policy.threads.value.mode == Choice<int>::keep;
  job.asks_for_huge_pages = policy.steps.huge_pages.value && job.route != Job::Route::in_a_server &&
                            call.facts->huge_pages_need_asking();
  job.resources = call.facts->resources();
  job.budget = policy.memory.value.of(job.resources.total_memory);
  if (const Argument* threads = call.command.last("threads")) {
    const int count = parse_count(threads->value).value_or(1);
    job.threads = count == 0 ? job.resources.cores : count;
  }
  if (job.is_scheduled_by_steps) job.cluster = plan_cluster(call);
  return job;
}

}  // namespace shim::plan
