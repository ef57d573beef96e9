#include "journal/analysis.hpp"

#include <functional>
#include <map>

#include "targets/sharing.hpp"

namespace shim::journal {
namespace {

constexpr int kLeastWorthwhilePercent = 5;

std::ptrdiff_t phase_of(std::string_view kind) {
  constexpr std::string_view kPhases[] = {"preprocess", "cudafe++", "cicc", "ptxas", "nvlink", "host"};
  return std::ranges::find(kPhases, kind) - std::begin(kPhases);
}

void add_up_steps(Analysis& analysis, const Build& build) {
  std::map<std::tuple<std::ptrdiff_t, std::string, std::optional<Arch>>, StepTotal> totals;
  for (const CallRecord& call : build.compiles) {
    for (const StepRecord& step : steps_of(call)) {
      const std::tuple key{phase_of(step.kind), step.kind, parse_arch(step.target)};
      StepTotal& total = totals.try_emplace(key, StepTotal{step.kind, step.target}).first->second;
      ++total.count;
      total.time += step.running();
      total.peak = std::max(total.peak, step.peak);
      analysis.step_time += step.running();
      analysis.remote_steps += step.is_remote ? 1 : 0;
    }
  }
  for (auto& [key, total] : totals) analysis.totals.push_back(std::move(total));
}

void find_longest_chain(Analysis& analysis, const Build& build) {
  for (const CallRecord& call : build.compiles) {
    std::vector<StepRecord> chain = chain_of(call);
    Duration time = {};
    for (const StepRecord& step : chain) time += step.running();
    if (time <= analysis.chain_time) continue;
    analysis.chain_file = call.file;
    analysis.chain = std::move(chain);
    analysis.chain_time = time;
  }
}

/// cudafe++ parses the same headers whole, so it shows what cicc would have spent on the part that was gone.
PruningTotal add_up_pruning(const Build& build) {
  PruningTotal total;
  for (const CallRecord& call : build.compiles) {
    Duration parsing = {};
    for (const StepRecord& step : call.steps) {
      if (step.kind == "cudafe++") parsing = step.cpu;
      if (step.pruning.state == Pruning::failed) total.fallbacks.push_back({call.file, step});
      if (step.pruning.state != Pruning::used || step.kind != "cicc") continue;
      ++total.steps;
      total.saved += std::max(parsing * step.pruning.percent / 100, parsing - step.cpu);
    }
  }
  return total;
}

/// What all targets but the costliest took.
Duration time_of_further_targets(const Analysis& analysis) {
  std::map<std::string, Duration> by_target;
  Duration all = {};
  Duration costliest = {};
  for (const StepTotal& total : analysis.totals) {
    if (total.target.empty()) continue;
    all += total.time;
    costliest = std::max(costliest, by_target[total.target] += total.time);
  }
  return all - costliest;
}

/// What the front ends took that a lower target of their generation could have stood in for.
Duration time_of_repeated_front_ends(const CallRecord& call) {
  std::map<int, std::map<Gpu, Duration>> generations;
  for (const StepRecord& step : call.steps) {
    const auto arch = parse_arch(step.target);
    if (arch && can_share_front_end(*arch) && (step.kind == "preprocess" || step.kind == "cicc"))
      generations[arch->gpu.generation()][arch->gpu] += step.running();
  }
  Duration repeated = {};
  for (const auto& [generation, times] : generations) {
    for (auto time = std::next(times.begin()); time != times.end(); ++time) repeated += time->second;
  }
  return repeated;
}

void make_suggestions(Analysis& analysis, const Build& build) {
  Duration front_ends = {};
  Duration recompiles = {};
  for (const CallRecord& call : build.compiles) {
    front_ends += time_of_repeated_front_ends(call);
    if (call.is_cached || call.is_host || !build.compiled_before.contains(call.file)) continue;
    for (const StepRecord& step : steps_of(call)) recompiles += step.running();
  }
  const Suggestion candidates[] = {
      {"targets.only", time_of_further_targets(analysis), "if one target is enough"},
      {"targets.share: generation", front_ends, "one front end for the targets of a generation"},
      {"launcher: ccache", recompiles, "if the files that earlier builds compiled are unchanged"},
      {"memory", analysis.cores.idle_for_memory, "with more, no core would idle while steps wait"}};
  for (const Suggestion& candidate : candidates) {
    if (candidate.saving > analysis.step_time / 100 * kLeastWorthwhilePercent)
      analysis.suggestions.push_back(candidate);
  }
  std::ranges::stable_sort(analysis.suggestions, std::greater(), &Suggestion::saving);
}

}  // namespace

Analysis analyse(const Build& build) {
  Analysis analysis;
  add_up_steps(analysis, build);
  find_longest_chain(analysis, build);
  analysis.cores = use_of_cores(build.compiles, build.beside);
  analysis.pruning = add_up_pruning(build);
  make_suggestions(analysis, build);
  return analysis;
}

}  // namespace shim::journal
