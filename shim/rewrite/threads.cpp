// threads: how many of its steps nvcc runs at once.

#include <set>

#include "rewrite/target_arguments.hpp"

namespace shim {
namespace {

constexpr ByteSize kMemoryPerThread = mebibytes(2048);
constexpr Version kFirstToDryRunWithThreads{12, 9};

/// nvcc's threads take one virtual architecture each, and then one cubin each.
int useful_threads(const Command& command, const Context& context) {
  if (context.toolkit.support.empty()) return 1;
  std::set<Arch> virtuals;
  std::set<Arch> cubins;
  for (const Target& target : targets_of(read_targets(command, context))) {
    virtuals.insert(target.from);
    if (target.image.code == Code::cubin) cubins.insert(target.image.arch);
  }
  return context.work.cuda_sources * static_cast<int>(std::max(virtuals.size(), cubins.size()));
}

}  // namespace

Change set_threads(const Command& command, const Context& context) {
  const auto& [choice, place] = context.policy.threads;
  if (choice.mode == choice.keep) return {};
  Change change{"threads", place};
  if (command.has("dryrun")) {
    change.reason = cat("CUDA ", context.toolkit.version, " refuses --threads in a dry run");
    if (context.toolkit.version < kFirstToDryRunWithThreads) change.remove_all(command, "threads");
    return change;
  }
  // Threads would shuffle the verbose lines that CMake reads.
  if (context.work.is_cmake_probe || context.work.includes(Phase::preprocess)) return {};
  const Argument* asked = command.last("threads");
  if (context.work.cuda_sources == 0 && asked == nullptr) return {};

  int count = choice.pin;
  change.reason = "the policy sets the count";
  if (choice.mode == choice.automatic) {
    const int useful = useful_threads(command, context);
    if (useful <= 1 && asked == nullptr) return {};
    const Resources resources = context.machine.resources();
    const ByteSize memory =
        std::min(resources.free_memory, context.policy.memory.value.of(resources.total_memory));
    const int limit =
        std::max(1, std::min(resources.cores, static_cast<int>(memory.bytes / kMemoryPerThread.bytes)));
    const int wanted = asked != nullptr ? parse_count(asked->value).value_or(1) : useful;
    if (asked != nullptr && wanted != 0 && wanted <= limit) return {};
    count = wanted == 0 ? limit : std::min(wanted, limit);
    if (count == 1 && asked == nullptr) return {};
    change.reason =
        cat(useful, " steps can run at once, on ", resources.cores, " cores with ", memory, " of memory");
  }
  change.set_single(command, make_argument("threads", cat(count)));
  return change;
}

}  // namespace shim
