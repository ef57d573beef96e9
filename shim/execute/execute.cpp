#include "execute/execute.hpp"

#include <unistd.h>

#include <cstring>
#include <set>

#include "cures/diagnose.hpp"
#include "gather/machine.hpp"
#include "journal/run_channel.hpp"
#include "os/directories.hpp"
#include "os/invocation.hpp"
#include "os/planned_files.hpp"
#include "plan/job.hpp"
#include "project/configure_probe.hpp"
#include "project/mirror.hpp"
#include "scheduler/scheduler.hpp"

namespace shim::execute {
namespace {

Invocation with_step_hook(const plan::Plan& plan) {
  Invocation invocation = plan.invocation;
  for (const auto& [name, value] : plan.step_hook) invocation.environment[name] = value;
  return invocation;
}

scheduler::Outcome run_once(const plan::Plan& plan, const gather::Setup& setup) {
  std::optional<os::ScratchDirectory> scratch;
  if (!plan.rewrite.scratch_directory.empty()) scratch.emplace(plan.rewrite.scratch_directory);
  const Invocation invocation = with_step_hook(plan);
  const auto tell = [&setup](const std::string& note, bool is_urgent) {
    if (is_urgent || !setup.policy.quiet.value) journal::deliver_notes({note});
  };
  scheduler::Outcome outcome =
      plan.job ? scheduler::schedule_call(*plan.job, invocation, plan.hold, tell)
               : scheduler::Outcome{os::Child(invocation, os::Child::Reach::whole_tree, plan.hold).wait()};
  if (plan.cache) unlink(plan.cache->dependency_file.c_str());
  return outcome;
}

cures::Remedies diagnose_attempt(const plan::Plan& plan, const os::Printed& printed,
                                 const gather::Setup& setup) {
  if (!plan.is_diagnosed) return {};
  const passes::Rewrite& rewrite = plan.rewrite;
  const std::string output = printed.errors + printed.output;
  return cures::diagnose({output, rewrite.command, rewrite.work, setup.toolkit, rewrite.cures, plan.may_cure,
                          rewrite.images_before, rewrite.images_after, setup.policy,
                          gather::ThisMachine(setup.toolkit)});
}

bool is_worth_recording(const plan::Plan& plan) {
  if (plan.job || plan.cache) return true;
  return journal::is_under_run() && plan::builds_something(plan.rewrite) &&
         !project::is_configure_probe(plan.rewrite);
}

journal::CallRecord describe_call(const passes::Rewrite& rewrite, Duration start) {
  journal::CallRecord call;
  call.output = output_of(rewrite.command);
  call.file = rewrite.work.sources > 0 ? join(rewrite.work.inputs, " ") : call.output;
  call.start = start;
  call.is_host = rewrite.command.driver == Driver::host;
  for (const passes::AppliedChange& change : rewrite.changes) {
    if (change.affects_output) call.changes.push_back({change.rule, change.reason});
  }
  return call;
}

/// One call, from its first attempt to its last.
class Execution {
 public:
  Execution(plan::Attempt attempt, plan::Plan plan, const gather::Setup& setup)
      : attempt_(std::move(attempt)), plan_(std::move(plan)), setup_(setup) {}

  [[noreturn]] void run() {
    for (;; plan_ = plan::plan_call(attempt_, setup_)) {
      deliver_new(plan_.rewrite.notes);
      prepare(plan_, setup_);
      if (!plan_.runs_as_child()) become_the_compiler();
      outcome_ = scheduler::add_attempt(outcome_, run_once(plan_, setup_));
      if (!has_failed() || !find_another_way()) finish();
    }
  }

 private:
  /// An attempt, and how many cures it had.
  struct Failed {
    os::Exit exit;
    std::size_t remedies;
  };

  bool has_failed() const { return outcome_.exit.wait_status != 0 && !outcome_.exit.was_interrupted; }

  void deliver_new(const Strings& notes) {
    Strings unsaid;
    for (const std::string& note : notes) {
      if (said_.insert(note).second) unsaid.push_back(note);
    }
    journal::deliver_notes(unsaid);
  }

  [[noreturn]] void become_the_compiler() const {
    if (is_worth_recording(plan_)) journal::record_call(describe_call(plan_.rewrite, start_), setup_.mirror);
    os::exec(with_step_hook(plan_));
  }

  bool find_another_way() {
    if (plan_.cache && project::is_out_of_order(*plan_.cache)) {
      deliver_new({project::out_of_order_warning(plan_.cache->program)});
      attempt_.may_use_cache = false;
      return true;
    }
    cures::Remedies remedies = diagnose_attempt(plan_, outcome_.exit.printed, setup_);
    const std::size_t known = attempt_.cures.size();
    if (!before_guess_ && std::ranges::any_of(remedies.cures, &cures::Remedy::is_guess))
      before_guess_ = {outcome_.exit, remedies_.size()};
    for (cures::Remedy& remedy : remedies.cures) {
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
    outcome_.exit.wait_status = earlier.exit.wait_status;
    outcome_.exit.printed = std::move(earlier.exit.printed);
    remedies_.resize(earlier.remedies);
    advice_.clear();
  }

  void record() const {
    journal::CallRecord call = describe_call(plan_.rewrite, start_);
    if (plan_.job || plan_.cache) scheduler::add_measurements(call, plan_.job, outcome_);
    call.is_cached = plan_.cache.has_value();
    journal::record_call(std::move(call), setup_.mirror);
  }

  [[noreturn]] void finish() {
    os::Exit& exit = outcome_.exit;
    if (exit.wait_status == 0) {
      for (const OutputEdit& edit : plan_.output_edits) os::apply_edit(edit, exit.printed);
    }
    if (is_worth_recording(plan_)) record();
    for (const cures::Remedy& remedy : remedies_)
      journal::deliver_cure(remedy.is_per_file ? "auto" : remedy.cure,
                            setup_.policy.quiet.value ? "" : remedy.note);
    if (!os::show(exit.printed) && exit.wait_status == 0 && plan_.hold == Hold::everything)
      throw Error(cat("cannot write the output: ", std::strerror(errno)), 1);
    journal::deliver_advice(advice_);
    os::exit_like(exit.wait_status);
  }

  plan::Attempt attempt_;
  plan::Plan plan_;
  const gather::Setup& setup_;
  Duration start_ = unix_time();
  scheduler::Outcome outcome_;
  std::set<std::string> said_;
  std::vector<cures::Remedy> remedies_;
  Strings advice_;
  std::optional<Failed> before_guess_;
};

}  // namespace

void write_cache_files(const plan::Plan& plan) {
  for (const PlannedFile& file : plan.cache_files) os::write_cache_file(file);
}

void prepare(const plan::Plan& plan, const gather::Setup& setup) {
  if (plan.needs_mirror) project::make_stable_mirror(setup);
  for (const PlannedFile& file : plan.files) os::write_planned(file);
  write_cache_files(plan);
}

void execute(plan::Attempt attempt, plan::Plan plan, const gather::Setup& setup) {
  Execution(std::move(attempt), std::move(plan), setup).run();
}

}  // namespace shim::execute
