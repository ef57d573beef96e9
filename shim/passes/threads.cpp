// threads: how many of its steps nvcc may begin at once. This is the one place that decides it. The count
// need not fit the moment, since each step then waits for its own core and memory.

#include <set>

#include "facts/target_arguments.hpp"

namespace shim::passes {
namespace {

constexpr Version kFirstWithThreads{11, 2};
constexpr Version kFirstToDryRunWithThreads{12, 9};

/// nvcc compiles for each virtual architecture, and then for each cubin.
int count_device_compiles(const Call& call) {
  if (call.toolkit().support.empty()) return 1;
  std::set<Arch> virtuals;
  std::set<Arch> cubins;
  for (const Target& target : targets_of(read_targets(call))) {
    virtuals.insert(target.from);
    if (target.image.code == Code::cubin) cubins.insert(target.image.arch);
  }
  return call.work.cuda_sources * static_cast<int>(std::max(virtuals.size(), cubins.size()));
}

void choose_count(Change& change, const Call& call) {
  const Argument* asked = call.command.last("threads");
  const int device_compiles = count_device_compiles(call);
  if (device_compiles <= 1 && asked == nullptr) return;
  // The host's front end runs beside the device's.
  const auto wanted = asked != nullptr ? parse_count(asked->value) : device_compiles + call.work.cuda_sources;
  if (!wanted) return;  // for nvcc to refuse

  const int cores = call.facts->resources().cores;
  const int jobs = call.policy().steps.launcher.value.empty() ? 0 : call.policy().steps.jobs.value;
  const int count = *wanted == 0 ? cores + jobs : std::min(*wanted, cores + jobs);
  if (asked != nullptr ? cat(count) == asked->value : count == 1) return;
  change.reason =
      cat(asked != nullptr ? "the build's count is capped by " : "the steps can run side by side on ",
          counted(cores, "core"), jobs > 0 ? cat(" and the launcher's ", counted(jobs, "job")) : "");
  change.set_single(call.command, make_argument("threads", cat(count)));
}

}  // namespace

Change set_threads(const Call& call) {
  const auto& [choice, place] = call.policy().threads;
  if (choice.mode == choice.keep) return {};
  const Version version = call.toolkit().version;
  Change change{"threads", place};
  change.affects_output = false;
  if (version != Version() && version < kFirstWithThreads) {
    change.reason = cat("CUDA ", version, " has no --threads");
    change.remove_all(call.command, "threads");
    return change;
  }
  if (call.command.has(Meaning::dry_run)) {
    change.reason = cat("CUDA ", version, " refuses --threads in a dry run");
    if (version < kFirstToDryRunWithThreads) change.remove_all(call.command, "threads");
    return change;
  }
  // Threads would shuffle the verbose lines that CMake reads.
  if (call.role == Role::identification || call.work.includes(Phase::preprocess)) return {};
  if (call.work.cuda_sources == 0 && !call.command.has("threads")) return {};

  if (choice.mode == choice.automatic) {
    choose_count(change, call);
  } else {
    change.reason = "the policy sets the count";
    change.set_single(call.command, make_argument("threads", cat(choice.pin)));
  }
  return change;
}

Change remove_jobserver(const Call& call) {
  const auto& [choice, place] = call.policy().threads;
  if (choice.mode == choice.keep) return {};
  Change change{"threads", place,
                "each step waits for its own core, so make's jobserver would only hold it back; "
                "'threads: keep' leaves it"};
  change.affects_output = false;
  change.remove_all(call.command, "jobserver");
  return change;
}

}  // namespace shim::passes
