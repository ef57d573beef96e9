#include "plan/execute.hpp"

#include <unistd.h>

#include <cstring>
#include <set>

#include "base/directories.hpp"
#include "base/terminal.hpp"
#include "clients/configure_probe.hpp"
#include "compat/diagnose.hpp"
#include "journal/run_channel.hpp"
#include "plan/job.hpp"
#include "schedule/governor.hpp"
#include "setup/mirror.hpp"

namespace shim {
namespace {

Invocation with_step_door(const Plan& plan) {
  Invocation invocation = plan.invocation;
  for (const auto& [name, value] : plan.step_door) invocation.environment[name] = value;
  return invocation;
}

Outcome run_once(const Plan& plan, const Setup& setup) {
  std::optional<ScratchDirectory> scratch;
  if (!plan.rewrite.scratch_directory.empty()) scratch.emplace(plan.rewrite.scratch_directory);
  const Invocation invocation = with_step_door(plan);
  const auto tell = [&setup](const std::string& note, bool is_urgent) {
    if (is_urgent || !setup.policy.quiet.value) deliver_notes({note});
  };
  Outcome outcome = plan.job ? govern(*plan.job, invocation, plan.hold, tell)
                             : Outcome{Child(invocation, Child::Reach::whole_tree, plan.hold).wait()};
  if (plan.cache) unlink(plan.cache->dependency_file.c_str());
  return outcome;
}

Remedies diagnose_attempt(const Plan& plan, const Printed& printed, const Setup& setup) {
  if (!plan.is_diagnosed) return {};
  const Rewrite& rewrite = plan.rewrite;
  const std::string output = printed.errors + printed.output;
  return diagnose({output, rewrite.command, rewrite.work, setup.toolkit, rewrite.cures, plan.may_cure,
                   rewrite.images_before, rewrite.images_after, setup.policy, ThisMachine(setup.toolkit)});
}

bool is_worth_recording(const Plan& plan) {
  if (plan.job || plan.cache) return true;
  return is_under_run() && builds_something(plan.rewrite) && !is_configure_probe(plan.rewrite);
}

CallRecord describe_call(const Rewrite& rewrite, Duration start) {
  CallRecord call;
  call.output = output_of(rewrite.command);
  call.file = rewrite.work.sources > 0 ? join(rewrite.work.inputs, " ") : call.output;
  call.start = start;
  call.is_host = rewrite.command.driver == Driver::host;
  for (const AppliedChange& change : rewrite.changes) {
    if (change.affects_output) call.changes.push_back({change.rule, change.reason});
  }
  return call;
}

/// One call, from its first attempt to its last.
class Execution {
 public:
  Execution(Attempt attempt, Plan plan, const Setup& setup)
      : attempt_(std::move(attempt)), plan_(std::move(plan)), setup_(setup) {}

  [[noreturn]] void run() {
    for (;; plan_ = plan_call(attempt_, setup_)) {
      deliver_new(plan_.rewrite.notes);
      prepare(plan_, setup_);
      if (!plan_.runs_as_child()) become_the_compiler();
      outcome_ = add_attempt(outcome_, run_once(plan_, setup_));
      if (!has_failed() || !find_another_way()) finish();
    }
  }

 private:
  /// An attempt, and how many cures it had.
  struct Failed {
    Ending ending;
    std::size_t remedies;
  };

  bool has_failed() const { return outcome_.ending.wait_status != 0 && !outcome_.ending.was_interrupted; }

  void deliver_new(const Strings& notes) {
    Strings unsaid;
    for (const std::string& note : notes) {
      if (said_.insert(note).second) unsaid.push_back(note);
    }
    deliver_notes(unsaid);
  }

  [[noreturn]] void become_the_compiler() const {
    if (is_worth_recording(plan_)) record_call(describe_call(plan_.rewrite, start_), setup_.mirror);
    exec(with_step_door(plan_));
  }

  bool find_another_way() {
    if (plan_.cache && is_out_of_order(*plan_.cache)) {
      deliver_new({out_of_order_warning(plan_.cache->program)});
      attempt_.may_use_cache = false;
      return true;
    }
    Remedies remedies = diagnose_attempt(plan_, outcome_.ending.printed, setup_);
    const std::size_t known = attempt_.cures.size();
    if (!before_guess_ && std::ranges::any_of(remedies.cures, &Remedy::is_guess))
      before_guess_ = {outcome_.ending, remedies_.size()};
    for (Remedy& remedy : remedies.cures) {
      if (contains(attempt_.cures, remedy.cure)) continue;
      attempt_.cures.push_back(remedy.cure);
      remedies_.push_back(std::move(remedy));
    }
    if (attempt_.cures.size() > known) return true;
    advice_ = std::move(remedies.advice);
    if (before_guess_) forget_guess(std::move(*before_guess_));
    return false;
  }

  void forget_guess(Failed earlier) {
    outcome_.ending.wait_status = earlier.ending.wait_status;
    outcome_.ending.printed = std::move(earlier.ending.printed);
    remedies_.resize(earlier.remedies);
    advice_.clear();
  }

  void record() const {
    CallRecord call = describe_call(plan_.rewrite, start_);
    if (plan_.job || plan_.cache) add_measurements(call, plan_.job, outcome_);
    call.is_cached = plan_.cache.has_value();
    record_call(std::move(call), setup_.mirror);
  }

  [[noreturn]] void finish() {
    Ending& ending = outcome_.ending;
    if (ending.wait_status == 0) {
      for (const OutputEdit& edit : plan_.output_edits) apply_edit(edit, ending.printed);
    }
    if (is_worth_recording(plan_)) record();
    for (const Remedy& remedy : remedies_)
      deliver_cure(remedy.is_per_file ? "auto" : remedy.cure, setup_.policy.quiet.value ? "" : remedy.note);
    if (!show(ending.printed) && ending.wait_status == 0 && plan_.hold == Hold::everything)
      throw Error(cat("cannot write the output: ", std::strerror(errno)), 1);
    deliver_advice(advice_);
    exit_like(ending.wait_status);
  }

  Attempt attempt_;
  Plan plan_;
  const Setup& setup_;
  Duration start_ = unix_time();
  Outcome outcome_;
  std::set<std::string> said_;
  std::vector<Remedy> remedies_;
  Strings advice_;
  std::optional<Failed> before_guess_;
};

}  // namespace

void write_cache_files(const Plan& plan) {
  for (const PlannedFile& file : plan.cache_files) write_cache_file(file);
}

void prepare(const Plan& plan, const Setup& setup) {
  if (plan.needs_mirror) make_stable_mirror(setup);
  for (const PlannedFile& file : plan.files) write_planned(file);
  write_cache_files(plan);
}

void execute(Attempt attempt, Plan plan, const Setup& setup) {
  Execution(std::move(attempt), std::move(plan), setup).run();
}

}  // namespace shim
