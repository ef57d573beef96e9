#include "execute/execute.hpp"

#include <unistd.h>
#include <cstring>
#include <set>

#include "cures/foresight.hpp"
#include "execute/missing_parts.hpp"
#include "execute/one_meaning.hpp"
#include "execute/outputs.hpp"
#include "execute/product_store.hpp"
#include "execute/pruning.hpp"
#include "execute/step_edits.hpp"
#include "gather/launcher.hpp"
#include "journal/run_channel.hpp"
#include "object/symbols.hpp"
#include "os/directories.hpp"
#include "os/invocation.hpp"
#include "os/planned_files.hpp"
#include "passes/torch.hpp"
#include "project/mirror.hpp"
#include "project/python_hooks.hpp"
#include "project/upkeep.hpp"
#include "scheduler/scheduler.hpp"

namespace shim::execute {
namespace {

Invocation with_step_hook(const plan::Plan& plan) {
  Invocation invocation = plan.invocation;
  for (const auto& [name, value] : plan.step_hook) invocation.environment[name] = value;
  return invocation;
}

scheduler::Outcome run_once(const plan::Plan& plan,
                            const std::function<bool(std::string_view)>& is_doomed = {}) {
  std::optional<os::ScratchDirectory> scratch;
  if (!plan.rewrite.scratch_directory.empty()) scratch.emplace(plan.rewrite.scratch_directory);
  const Invocation invocation = with_step_hook(plan);
  const auto tell = [&plan](const std::string& note, bool is_urgent) {
    if (is_urgent || !plan.rewrite.policy().quiet.value) journal::deliver_notes({note});
  };
  scheduler::Outcome outcome =
      plan.job ? scheduler::schedule_call(*plan.job, invocation, plan.hold, {tell, is_doomed})
               : scheduler::Outcome{os::Child(invocation, os::Child::Reach::whole_tree, plan.hold).wait()};
  if (plan.cache) unlink(plan.cache->dependency_file.c_str());
  return outcome;
}

std::string diagnostics_in(const os::Printed& printed, const plan::Plan& plan) {
  return os::excerpt(plan.hold == Hold::separately ? os::Printed{{}, printed.errors, {}, printed.more_errors}
                                                   : printed);
}

bool is_worth_recording(const plan::Plan& plan) {
  const Call& call = plan.rewrite;
  return plan.job || plan.cache || (call.is_under_run() && plan::builds_something(call) && !call.is_probe());
}

journal::CallRecord describe_call(const passes::Rewrite& rewrite, Duration start) {
  journal::CallRecord call;
  call.output = output_of(rewrite.command);
  call.file = rewrite.work.sources > 0 ? join(rewrite.work.inputs, " ") : call.output;
  call.start = start;
  call.is_host = rewrite.command.is_for(kGcc);
  call.is_clang = rewrite.command.is_for(kClang);
  for (const AppliedChange& change : rewrite.changes) {
    if (change.affects_output) call.changes.push_back({change.rule, change.reason});
  }
  return call;
}

/// A compiler goes on for minutes after an error that a cure answers, as with PyTorch's headers.
class DoomWatch {
 public:
  explicit DoomWatch(const Call& call) : call_(call) {}

  bool is_sealed(std::string_view errors) {
    const Duration now = uptime();
    if (!start_) start_ = now;
    // While errors pour in, each reading is of a quarter more.
    const bool has_paused = errors.size() == std::exchange(bytes_seen_, errors.size());
    if (!end_ && errors.size() > bytes_read_ + (has_paused ? 0 : bytes_read_ / 4)) {
      bytes_read_ = errors.size();
      // The errors of the next moments may call for further cures, which would each cost an attempt.
      if (cures::has_sure_cure(errors.substr(0, errors.rfind('\n') + 1), call_))
        end_ = now + kGrace + (now - *start_) / 8;
    }
    return end_ && now > *end_;
  }

 private:
  static constexpr std::chrono::milliseconds kGrace{300};

  const Call& call_;
  std::optional<Duration> start_;  ///< of the first look, which comes after any wait for a core
  std::optional<Duration> end_;
  std::size_t bytes_seen_ = 0;
  std::size_t bytes_read_ = 0;
};

/// One call, from its first attempt to its last.
class Execution {
 public:
  Execution(Call call, plan::Plan plan, const gather::Setup& setup)
      : call_(std::move(call)), plan_(std::move(plan)), setup_(setup) {}

  [[noreturn]] void run() {
    try {
      make_attempts();
    } catch (const Error&) {
      os::show(outcome_.exit.printed);  // the compiler's errors must not be lost for one of ours
      throw;
    }
    finish();
  }

 private:
  void make_attempts() {
    if (adopt_foreseen_cures()) plan_ = plan::plan_call(call_);
    for (;; plan_ = plan::plan_call(call_)) {
      if (give_one_meaning(call_, plan_.rewrite.era)) plan_ = plan::plan_call(call_);
      deliver_new(plan_.rewrite.notes);
      prepare(plan_, setup_);
      os::write_where_possible(plan_.records);
      project::keep_from_pruning(plan_);
      if (!plan_.runs_as_child()) become_the_compiler();
      DoomWatch doom(plan_.rewrite);
      const auto is_doomed = [&](std::string_view errors) {
        return may_cut_short_ && plan_.may_cure && doom.is_sealed(errors);
      };
      outcome_ = scheduler::add_attempt(outcome_, run_once(plan_, is_doomed));
      if (has_failed() ? !find_another_way() : !close_open_symbols()) return;
    }
  }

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

  /// The user gets the diagnostics that the build asked for, and the table those that it can read.
  cures::Remedies diagnose_attempt() {
    const std::string output = diagnostics_in(outcome_.exit.printed, plan_);
    if (!cures::needs_plain_diagnostics(output, plan_.rewrite)) return cures::diagnose(output, plan_.rewrite);
    Call again = call_;
    again.wants_plain_diagnostics = true;
    const plan::Plan plain = plan::plan_call(again);
    prepare(plain, setup_);
    const os::Exit exit = run_once(plain).exit;
    outcome_.exit.cpu_time += exit.cpu_time;
    return exit.was_interrupted ? cures::Remedies()
                                : cures::diagnose(diagnostics_in(exit.printed, plain), plan_.rewrite);
  }

  void adopt(cures::Remedy remedy) {
    const auto known = std::ranges::find(call_.cures, remedy.cure.name, &WantedCure::name);
    if (known != call_.cures.end()) {
      known->met.insert(known->met.end(), remedy.cure.met.begin(), remedy.cure.met.end());
      return;
    }
    if (remedy.spreads) journal::spread_cure(remedy.cure.name);
    call_.cures.push_back(remedy.cure);
    remedies_.push_back(std::move(remedy));
  }

  bool adopt_foreseen_cures() {
    if (!plan_.may_cure || !passes::is_for_extension(call_.command)) return false;
    for (cures::Remedy& remedy : cures::foresee(plan_.rewrite).cures) adopt(std::move(remedy));
    return !remedies_.empty();
  }

  /// A shared library links with a removed function left open, and then cannot be loaded.
  bool close_open_symbols() {
    const Command& command = plan_.rewrite.command;
    if (outcome_.exit.wait_status != 0 || !plan_.may_cure || !plan_.rewrite.work.includes(Phase::link) ||
        !makes_shared_library(command))
      return false;
    const Strings symbols = object::symbols_left_open_by(output_of(command), "cu");
    if (symbols.empty()) return false;
    cures::Remedies remedies = cures::diagnose_open_symbols(symbols, plan_.rewrite);
    for (cures::Remedy& remedy : remedies.cures) adopt(std::move(remedy));
    if (!remedies.cures.empty() || remedies.advice.empty()) return !remedies.cures.empty();
    unlink(output_of(command).c_str());
    throw Error(cat(output_of(command), " could not be loaded: ", join(remedies.advice, "\n")), 1);
  }

  /// Code that names no target, and does not compile for the GPUs of lock step, was written for today's.
  bool give_up_lock_step() {
    const WantedCure* wanted = call_.cure("lock-step");
    if (!before_guess_ || wanted == nullptr || wanted->met.empty() ||
        call_.cure("pascal-architecture") == nullptr)
      return false;
    const auto is_for_lock_step = [](const WantedCure& cure) {
      return cure.name == "lock-step" || cure.name == "pascal-architecture";
    };
    std::erase_if(remedies_, [&](const cures::Remedy& remedy) { return is_for_lock_step(remedy.cure); });
    std::erase_if(call_.cures, is_for_lock_step);
    call_.needs_new_scheduling = true;
    before_guess_.reset();
    return true;
  }

  bool give_up_pruning() {
    return has_failed_after_pruning(outcome_.steps) && std::exchange(call_.may_prune, false);
  }

  /// The user's GPU was added on trial, and the file may need what that lacks.
  bool give_up_own_gpus() {
    const auto adds_gpu = [](const AppliedChange& change) { return change.rule == "targets.native"; };
    if (!plan_.may_cure || call_.needs_later_gpu || std::ranges::none_of(plan_.rewrite.changes, adds_gpu))
      return false;
    call_.needs_later_gpu = true;
    return passes::rewrite(call_).images_after != plan_.rewrite.images_after;
  }

  void tell_era() const {
    const passes::Rewrite& rewrite = plan_.rewrite;
    const Era& era = rewrite.era;
    const auto is_cure = [](const AppliedChange& change) {
      return change.rule == "compat" || change.rule == "written_for";
    };
    if (!era.release || setup_.policy.quiet.value || !plan::builds_something(rewrite) ||
        std::ranges::none_of(rewrite.changes, is_cure))
      return;
    const bool has_lock_step = era.lock_step != Era::LockStep::no;
    journal::deliver_note_once(
        "era", cat("this project was written for CUDA ", *era.release, " or earlier",
                   has_lock_step ? " and for warps in lock step" : "", ", since ", era.evidence,
                   "; it gets the defaults of that time, unless written_for is 'now'"));
  }

  bool find_another_way() {
    if (plan_.cache && gather::is_out_of_order(plan_.cache->launcher, plan_.cache->invocation)) {
      deliver_new({plan::out_of_order_warning(plan_.cache->launcher.program)});
      call_.may_use_cache = false;
      return true;
    }
    cures::Remedies remedies = plan_.is_diagnosed ? diagnose_attempt() : cures::Remedies();
    const bool has_no_cure = std::ranges::all_of(remedies.cures, &cures::Remedy::is_guess);
    if (has_no_cure && !outcome_.was_cut_short && (give_up_pruning() || give_up_own_gpus())) return true;
    if (!before_guess_ && std::ranges::any_of(remedies.cures, &cures::Remedy::is_guess))
      before_guess_ = {outcome_.exit, remedies_.size()};
    for (cures::Remedy& remedy : remedies.cures) adopt(std::move(remedy));
    if (!remedies.cures.empty()) return true;
    if (outcome_.was_cut_short)
      return std::exchange(may_cut_short_, false);  // the user must see all the errors
    if (give_up_lock_step()) return true;
    if (plan_.is_diagnosed && !plan_.rewrite.is_probe()) {
      Provision provision =
          provide_missing_parts(plan_.rewrite, diagnostics_in(outcome_.exit.printed, plan_));
      if (provision.has_installed) return true;
      if (!provision.advice.empty()) remedies.advice = std::move(provision.advice);
    }
    if (!outcome_.exit.met_cpu_limit) advice_ = std::move(remedies.advice);  // it would blame memory
    if (before_guess_) forget_guess(std::move(*before_guess_));
    std::erase_if(remedies_,
                  [&](const cures::Remedy& remedy) { return contains(remedies.in_vain, remedy.cure.name); });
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
      edit_outputs(plan_, exit.printed);
      if (plan_.is_diagnosed) record_products(call_, plan_.rewrite);
      if (plan_.is_diagnosed) project::check_linked_module(plan_.rewrite);
    }
    if (is_worth_recording(plan_)) record();
    for (const cures::Remedy& remedy : remedies_) {
      if (!setup_.policy.quiet.value) journal::deliver_notes({remedy.note});
      if (exit.wait_status == 0) journal::announce_cure(remedy.is_per_file ? "auto" : remedy.cure.name);
    }
    if (exit.wait_status == 0) tell_era();
    if (!os::show(exit.printed) && exit.wait_status == 0 &&
        (plan_.hold == Hold::separately || !plan_.output_edits.empty()))
      throw Error(cat("cannot write the output: ", std::strerror(errno)), 1);
    journal::deliver_advice(advice_);
    os::exit_like(exit.wait_status);
  }

  Call call_;
  plan::Plan plan_;
  const gather::Setup& setup_;
  Duration start_ = unix_time();
  scheduler::Outcome outcome_;
  std::set<std::string> said_;
  std::vector<cures::Remedy> remedies_;
  Strings advice_;
  std::optional<Failed> before_guess_;
  bool may_cut_short_ = true;
};

}  // namespace

void prepare(const plan::Plan& plan, const gather::Setup& setup) {
  if (plan.needs_mirror) project::make_stable_mirror(setup);
  for (const PlannedFile& file : plan.files) os::write_planned(file);
  for (const PlannedFile& file : plan.cache_files) os::write_cache_file(file);
}

void execute_call(Call call, plan::Plan plan, const gather::Setup& setup) {
  Execution(std::move(call), std::move(plan), setup).run();
}

void execute_step(const plan::StepPlan& plan) {
  if (!plan.step) os::exec(plan.invocation);
  edit_step_input(plan.orders.edits, *plan.step);
  const auto run = [](const plan::StepPlan& one, journal::Pruning pruning) {
    if (auto exit = scheduler::schedule_step(one, pruning)) return std::move(*exit);
    if (one.orders.edits.empty() && one.orders.prune == Prune::off) os::exec(one.invocation);
    return os::Child(one.invocation, os::Child::Reach::child, Hold::everything).wait();
  };
  const os::Exit exit = scheduler::is_step_scheduled() ? run_with_pruning(plan, run) : run(plan, {});
  os::show(exit.printed);
  if (exit.wait_status == 0) edit_step_output(plan.orders.edits, *plan.step);
  os::exit_like(exit.wait_status);
}

}  // namespace shim::execute
