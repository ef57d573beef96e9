// threads: how many of its steps nvcc may begin at once. This is the one place that decides it. The count
// need not fit the moment, since each step then waits for its own core and memory.

#include <set>

#include "passes/target_arguments.hpp"

namespace shim::passes {
namespace {

constexpr Version kFirstWithThreads{11, 2};
constexpr Version kFirstToDryRunWithThreads{12, 9};

/// nvcc compiles for each virtual architecture, and then for each cubin.
int count_device_compiles(const Command& command, const Context& context) {
  if (context.toolkit.support.empty()) return 1;
  std::set<Arch> virtuals;
  std::set<Arch> cubins;
  for (const Target& target : targets_of(read_targets(command, context))) {
    virtuals.insert(target.from);
    if (target.image.code == Code::cubin) cubins.insert(target.image.arch);
  }
  return context.work.cuda_sources * static_cast<int>(std::max(virtuals.size(), cubins.size()));
}

void choose_count(Change& change, const Command& command, const Context& context) {
  const Argument* asked = command.last("threads");
  const int device_compiles = count_device_compiles(command, context);
  if (device_compiles <= 1 && asked == nullptr) return;
  // The host's front end runs beside the device's.
  const auto wanted =
      asked != nullptr ? parse_count(asked->value) : device_compiles + context.work.cuda_sources;
  if (!wanted) return;  // for nvcc to refuse

  const int cores = context.machine.resources().cores;
  const int jobs = context.policy.steps.launcher.value.empty() ? 0 : context.policy.steps.jobs.value;
  const int count = *wanted == 0 ? cores + jobs : std::min(*wanted, cores + jobs);
  if (asked != nullptr ? cat(count) == asked->value : count == 1) return;
  change.reason =
      cat(asked != nullptr ? "the build's count is capped by " : "the steps can run side by side on ",
          counted(cores, "core"), jobs > 0 ? cat(" and the launcher's ", counted(jobs, "job")) : "");
  change.set_single(command, make_argument("threads", cat(count)));
}

}  // namespace

Change set_threads(const Command& command, const Context& context) {
  const auto& [choice, place] = context.policy.threads;
  if (choice.mode == choice.keep) return {};
  const Version version = context.toolkit.version;
  Change change{"threads", place};
  change.affects_output = false;
  if (version != Version() && version < kFirstWithThreads) {
    change.reason = cat("CUDA ", version, " has no --threads");
    change.remove_all(command, "threads");
    return change;
  }
  if (command.has("dryrun")) {
    change.reason = cat("CUDA ", version, " refuses --threads in a dry run");
    if (version < kFirstToDryRunWithThreads) change.remove_all(command, "threads");
    return change;
  }
  // Threads would shuffle the verbose lines that CMake reads.
  if (context.work.is_cmake_probe || context.work.includes(Phase::preprocess)) return {};
  if (context.work.cuda_sources == 0 && !command.has("threads")) return {};

  if (choice.mode == choice.automatic) {
    choose_count(change, command, context);
  } else {
    change.reason = "the policy sets the count";
    change.set_single(command, make_argument("threads", cat(choice.pin)));
  }
  return change;
}

Change remove_jobserver(const Command& command, const Context& context) {
  const auto& [choice, place] = context.policy.threads;
  if (choice.mode == choice.keep) return {};
  Change change{"threads", place,
                "each step waits for its own core, so make's jobserver would only hold it back; "
                "'threads: keep' leaves it"};
  change.affects_output = false;
  change.remove_all(command, "jobserver");
  return change;
}

}  // namespace shim::passes
