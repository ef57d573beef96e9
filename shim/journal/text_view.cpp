#include <cmath>

#include "base/format.hpp"
#include "journal/analysis.hpp"

namespace shim::journal {
namespace {

constexpr std::size_t kRowsShown = 15;

std::string remarks_on(const CallRecord& call) {
  Strings remarks;
  if (call.status != 0) remarks.push_back(cat("exit status ", call.status.value_or(0)));
  if (call.restarts > 0) remarks.push_back(counted(call.restarts, "restart"));
  return remarks.empty() ? "" : cat(" (", join(remarks, ", "), ')');
}

std::string heading(const Build& build) {
  if (!build.run) return "All calls in the journal";
  const auto status = build.run->status;
  return cat("Last run: ", without_controls(build.run->command),
             !status        ? " (not finished)"
             : *status != 0 ? cat(" (exit status ", *status, ')')
                            : "");
}

std::string slowest_compiles(const Build& build) {
  std::vector<Strings> rows = {{"time", "waited", "CPU", "threads", "peak memory", "file"}};
  for (const CallRecord& call : build.compiles) {
    if (rows.size() > kRowsShown) break;
    rows.push_back({spell_duration(call.wall - call.waited), spell_duration(call.waited),
                    spell_duration(call.cpu), cat(call.threads), cat(call.peak),
                    without_controls(call.file) + remarks_on(call)});
  }
  const std::size_t hidden = build.compiles.size() - (rows.size() - 1);
  const CallRecord& largest = *std::ranges::max_element(build.compiles, {}, &CallRecord::peak);
  return cat(format_table(rows), hidden > 0 ? cat("and ", hidden, " more; --json lists all\n") : "",
             "\nThe most memory, ", largest.peak, ", went to ", without_controls(largest.file), ".\n");
}

std::string percent_text(Duration part, Duration whole) {
  const double share =
      static_cast<double>(part.count()) / static_cast<double>(std::max<std::int64_t>(whole.count(), 1));
  return cat(std::llround(share * 100), '%');
}

/// The totals that have one `key` added up, in their order.
std::vector<StepTotal> totals_by(const Analysis& analysis, std::string StepTotal::*key) {
  std::vector<StepTotal> sums;
  for (const StepTotal& total : analysis.totals) {
    if ((total.*key).empty()) continue;
    auto sum = std::ranges::find(sums, total.*key, key);
    if (sum == sums.end()) sum = sums.insert(sum, {total.kind, total.target});
    sum->count += total.count;
    sum->time += total.time;
    sum->peak = std::max(sum->peak, total.peak);
  }
  return sums;
}

std::string totals_table(const Analysis& analysis, const std::string& title, std::string StepTotal::*key) {
  std::vector<Strings> rows = {{title, "steps", "time", "share", "peak memory"}};
  for (const StepTotal& sum : totals_by(analysis, key)) {
    rows.push_back({sum.*key, cat(sum.count), spell_duration(sum.time),
                    percent_text(sum.time, analysis.step_time), sum.peak.bytes > 0 ? cat(sum.peak) : "-"});
  }
  return rows.size() > 1 ? format_table(rows) + '\n' : "";
}

std::string pruning_lines(const PruningTotal& pruning) {
  std::string text;
  if (pruning.steps > 0) {
    text =
        cat(counted(pruning.steps, "step"), " of cicc had pruned input",
            pruning.saved > Duration() ? ", which saved about " + spell_duration(pruning.saved) : "", ".\n");
  }
  for (const auto& [file, step] : pruning.fallbacks) {
    text += cat("The ", step.kind, " step of ", without_controls(file),
                step.target.empty() ? "" : " for " + step.target,
                " failed after pruning, and ran again without.\n");
  }
  return text;
}

std::string time_by_steps(const Analysis& analysis) {
  const auto link = [](const StepRecord& step) {
    return cat(step.kind, step.target.empty() ? "" : " for " + step.target, ' ',
               spell_duration(step.running()));
  };
  std::string text =
      totals_table(analysis, "step", &StepTotal::kind) + totals_table(analysis, "target", &StepTotal::target);
  if (analysis.remote_steps > 0)
    text += cat(counted(analysis.remote_steps, "step"), " ran on the cluster.\n");
  text += pruning_lines(analysis.pruning);
  text += cat("The longest chain, ", spell_duration(analysis.chain_time), ", is that of ",
              without_controls(analysis.chain_file),
              analysis.chain.size() > 1 ? ":\n  " + join(analysis.chain, ", ", link) : ".", '\n');
  const CoreUse& use = analysis.cores;
  text += cat("Of the time of ", counted(use.cores, "core"), ", ",
              percent_text(use.idle_for_work, use.whole()), " was idle for want of work, and ",
              percent_text(use.idle_for_memory, use.whole()), " for want of memory.\n");
  if (use.with_other_builds > Duration())
    text += cat("Other builds took ", percent_text(use.with_other_builds, use.whole()), " of it.\n");
  return text;
}

std::string suggestions_table(const Analysis& analysis) {
  std::vector<Strings> rows = {{"setting", "saves up to", "why"}};
  for (const auto& [setting, saving, reason] : analysis.suggestions)
    rows.push_back({setting, percent_text(std::min(saving, analysis.step_time), analysis.step_time), reason});
  return format_table(rows);
}

std::string changes_made(const Build& build) {
  std::vector<Strings> rows = {{"calls", "rule", "reason"}};
  for (const auto& [change, calls] : build.changes)
    rows.push_back({cat(calls), without_controls(change.rule), without_controls(change.reason)});
  return format_table(rows);
}

}  // namespace

std::string summarise(const Build& build) {
  std::string line = counted(std::ssize(build.compiles), "compile");
  if (!build.compiles.empty()) line += cat(" in ", spell_duration(build.compiling));
  if (build.other_calls > 0) line += ", " + counted(build.other_calls, "other call");
  if (build.failed > 0) line += cat(", ", build.failed, " failed");
  if (build.changed > 0) line += cat(", ", build.changed, " changed");
  if (build.restarts > 0) line += ", " + counted(build.restarts, "restart");
  if (!build.compiles.empty())
    line += cat("; peak memory ", build.peak, ", ", spell_duration(build.waited), " spent waiting");
  if (build.run && build.run->status) line += cat("; the command took ", spell_duration(build.wall));
  return line;
}

std::string report_as_text(const Build& build, const Painter& paint) {
  std::string text = cat(paint(Style::bold, heading(build)), '\n', summarise(build), '\n');
  if (!build.compiles.empty())
    text += cat('\n', paint(Style::bold, "Slowest files"), '\n', slowest_compiles(build));
  // Older journals know neither steps nor cores.
  if (const Analysis analysis = analyse(build); analysis.cores.cores > 0) {
    text += cat('\n', paint(Style::bold, "Where the time went"), '\n', time_by_steps(analysis));
    if (!analysis.suggestions.empty())
      text += cat('\n', paint(Style::bold, "What would help"), '\n', suggestions_table(analysis));
  }
  if (!build.changes.empty()) text += cat('\n', paint(Style::bold, "Changes"), '\n', changes_made(build));
  return text;
}

}  // namespace shim::journal
