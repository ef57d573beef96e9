#include "scheduler/supervise.hpp"

#include <sys/wait.h>

namespace shim::scheduler {
namespace {

using namespace std::chrono_literals;

constexpr Duration kLookInterval = 100ms;
constexpr Duration kIdleLookInterval = 1s;  // for what takes nothing of this machine
constexpr Duration kTimeToCountAsBlocked = 3s;
constexpr Duration kTimeToGiveWay = 2s;
constexpr int kMostRestarts = 3;
/// A smaller process that dies of SIGKILL is a helper that its parent has done with.
constexpr ByteSize kSmallestVictim = mebibytes(64);

/// A compiler driver exits with its usual status when the compiler proper is killed.
constexpr std::string_view kKillMessages[] = {"Killed signal terminated program",
                                              "internal compiler error: Killed",
                                              "unable to execute command: Killed"};

/// Tells a program that works from one that is stopped, or waits for something that may never come.
class ProgressWatch {
 public:
  bool is_blocked(const std::vector<os::Process>& tree) {
    std::uint64_t traces = 0;
    for (const os::Process& process : tree)
      traces += static_cast<unsigned>(process.id) + process.cpu_ticks + process.resident.bytes;
    if (traces != traces_ || std::ranges::any_of(tree, &os::Process::is_runnable)) last_progress_ = uptime();
    traces_ = traces;
    return uptime() - last_progress_ > kTimeToCountAsBlocked;
  }

 private:
  std::uint64_t traces_ = 0;
  Duration last_progress_ = uptime();
};

/// One run of the program.
class WatchedRun {
 public:
  enum class Result { ended, gave_way, killed };

  WatchedRun(Slot& slot, const Invocation& invocation, Hold hold)
      : slot_(slot), child_(invocation, os::Child::Reach::whole_tree, hold) {}

  Result watch(bool may_give_way, const Observer& observer) {
    for (Duration next_look = start_ + kLookInterval;;) {
      if (auto exit = child_.wait(next_look - uptime())) return judge(std::move(*exit));
      if (uptime() < next_look) continue;
      if (!look() && may_give_way && !child_.was_interrupted()) return give_way();
      if (observer.is_doomed && !child_.was_interrupted() && observer.is_doomed(child_.errors_so_far())) {
        outcome_.was_cut_short = give_way() != Result::ended;
        return Result::ended;
      }
      const bool is_idle = slot_.is_driving() || slot_.claim().site != Claim::Site::here;
      next_look = uptime() + (is_idle ? kIdleLookInterval : kLookInterval);
    }
  }

  Outcome& outcome() { return outcome_; }

 private:
  bool look() {
    const std::vector<os::Process> tree = slot_.is_driving() ? std::vector<os::Process>() : child_.tree();
    std::vector<os::Process> large = tree;
    std::erase_if(large, [](const os::Process& process) { return process.resident < kSmallestVictim; });
    kills_.watch(large);
    // A wrapper may have set a limit that this process does not have.
    neared_cpu_limit_ = neared_cpu_limit_ || std::ranges::any_of(tree, os::is_near_cpu_limit);
    ByteSize used;
    for (const os::Process& process : tree) used = used + process.resident;
    const bool may_go_on = slot_.update(used, progress_.is_blocked(tree));
    if (!slot_.is_driving()) outcome_.peak = std::max(outcome_.peak, used);
    return may_go_on;
  }

  Result judge(os::Exit exit) {
    outcome_.exit = std::move(exit);
    outcome_.last_run = uptime() - start_;
    if (outcome_.exit.wait_status == 0 && !child_.was_interrupted()) return Result::ended;
    outcome_.exit.met_cpu_limit |= neared_cpu_limit_;
    const bool may_run_again = !child_.was_interrupted() && !outcome_.exit.met_cpu_limit && was_killed();
    child_.kill_leftovers();
    return may_run_again ? Result::killed : Result::ended;
  }

  /// Only this program's own fate counts: the machine's tally of kills has those of other programs too.
  bool was_killed() {
    const os::Exit& exit = outcome_.exit;
    const bool shows_kill = os::shell_status(exit.wait_status) == 128 + SIGKILL;
    slot_.refresh();
    if (slot_.claim().site == Claim::Site::cluster) return false;
    if (slot_.is_driving()) return shows_kill && WIFSIGNALED(exit.wait_status);  // each step sees to itself
    const std::string printed = os::excerpt(exit.printed);
    return shows_kill || kills_.saw_a_kill() ||
           std::ranges::any_of(kKillMessages, [&](auto message) { return has_substring(printed, message); });
  }

  Result give_way() {
    child_.signal_tree(SIGTERM);  // lets it remove its temporary files
    std::optional<os::Exit> exit;
    for (const Duration deadline = uptime() + kTimeToGiveWay; !(exit = child_.wait(kLookInterval));) {
      if (uptime() > deadline) child_.signal_tree(SIGKILL);
    }
    outcome_.exit = std::move(*exit);
    child_.kill_leftovers();
    return child_.was_interrupted() ? Result::ended : Result::gave_way;
  }

  Slot& slot_;
  Duration start_ = uptime();
  os::Child child_;
  os::KillWatch kills_;
  ProgressWatch progress_;
  bool neared_cpu_limit_ = false;
  Outcome outcome_;
};

}  // namespace

Outcome add_attempt(const Outcome& so_far, Outcome latest) {
  latest.exit.cpu_time += so_far.exit.cpu_time;
  latest.waited += so_far.waited;
  latest.peak = std::max({latest.peak, latest.exit.largest_process, so_far.peak});
  latest.peak_of_all = std::max(latest.peak_of_all, so_far.peak_of_all);
  latest.restarts += so_far.restarts;
  latest.steps.insert(latest.steps.begin(), so_far.steps.begin(), so_far.steps.end());
  return latest;
}

Outcome supervise(Slot& slot, const Invocation& invocation, Hold hold, const std::string& name,
                  const Observer& observer, bool explains_wait) {
  using Result = WatchedRun::Result;
  std::function<void(const std::string&)> tell_obstacle;
  if (explains_wait)
    tell_obstacle = [&](const std::string& obstacle) {
      observer.tell(cat(name, " is waiting for ", obstacle), false);
    };

  for (Outcome outcome;; ++outcome.restarts) {
    outcome.waited += slot.wait(tell_obstacle);
    Result result = Result::ended;
    {
      WatchedRun run(slot, invocation, hold);
      result = run.watch(outcome.restarts < kMostRestarts, observer);
      outcome = add_attempt(outcome, std::move(run.outcome()));
    }
    if (result == Result::ended || slot.claim().runs_alone) return outcome;
    const ByteSize size = slot.claim().used;
    slot.start_over(result == Result::killed);
    observer.tell(result == Result::killed
                      ? cat(name, " was killed, probably for lack of memory; retrying it once, alone")
                      : cat("memory is running out, and ", name, " has grown to ", size,
                            "; stopping it, to start again when there is room"),
                  true);
  }
}

}  // namespace shim::scheduler
