#include "governor/governor.hpp"

#include <unistd.h>

#include <thread>

#include "governor/estimate.hpp"
#include "governor/history.hpp"
#include "governor/jobserver.hpp"
#include "governor/ledger.hpp"
#include "util/directories.hpp"
#include "util/supervise.hpp"

namespace shim {
namespace {

using namespace std::chrono_literals;

constexpr Duration kFirstLook = 50ms;  // by then the rest of a burst has arrived
constexpr Duration kLookInterval = 100ms;
constexpr Duration kOfferInterval = 10ms;
constexpr Duration kLongWait = 5s;
constexpr Duration kTimeToGiveWay = 2s;
constexpr int kMostRestarts = 3;

/// How one run of nvcc ended.
enum class Fate { ended, gave_way, killed };

class Governor {
 public:
  Governor(const Job& job, Ledger ledger, const Resources& resources)
      : job_(job),
        ledger_(std::move(ledger)),
        history_(writable_directory(Storage::state, ""), job.sources, job.output),

        limits_(limits_of(resources, job.budget)) {
    claim_.arrival = uptime();
    claim_.process = getpid();
    if (const auto needs = history_.recall()) {
      estimate_ = Estimate(needs->per_thread);
      claim_.cpu_time = needs->cpu_time;
    }
  }

  Outcome run() {
    for (;; ++outcome_.restarts) {
      wait_for_share();
      const Fate fate = compile();
      learn(fate);
      if (fate == Fate::ended || claim_.runs_alone) return outcome_;
      if (fate == Fate::killed) {
        job_.note_restart(
            cat("the compile of ", name(),
                " was killed, probably for lack of memory; retrying it once, alone and with one thread"));
        claim_.runs_alone = true;
      } else {
        claim_.arrival = uptime();
      }
    }
  }

 private:
  using Control = Job::Control;

  std::string name() const { return join(job_.sources, " "); }
  bool chooses_count() const { return job_.control >= Control::count; }

  void measure_limits() { limits_ = limits_of(measure_resources(), limits_.budget); }

  void revise_claim() {
    claim_.per_thread = estimate_.per_thread();
    claim_.basis = estimate_.basis();
  }

  void post() {
    revise_claim();
    ledger_.post(claim_);
  }

  // Waiting

  void wait_for_share() {
    jobserver_.reset();
    if (job_.control == Control::every_step && job_.threads > 1 && !claim_.runs_alone)
      jobserver_ = Jobserver::open();
    claim_.is_running = claim_.wants_more = false;
    claim_.threads = chooses_count() || claim_.runs_alone ? 1 : job_.threads;
    claim_.used = {};
    if (try_to_start()) return;

    const Duration since = uptime();
    const std::vector<pid_t> callers = ancestors();
    for (bool has_said_why = false;;) {
      const Claims others = ledger_.others();
      // A compile that calls nvcc from one of its steps would wait for itself.
      is_exempt_ =
          std::ranges::any_of(others, [&](const Claim& other) { return contains(callers, other.process); });
      measure_limits();
      estimate_.consult(others);
      post();
      if (is_admitted(others) && try_to_start()) break;
      if (!has_said_why && uptime() - since > kLongWait) {
        job_.note_wait(cat(name(), " is waiting for ", describe_obstacle(claim_, others, limits_)));
        has_said_why = true;
      }
      // The further back in the queue, the less there is to gain from looking.
      const auto ahead = std::ranges::count_if(
          others, [this](const Claim& other) { return !other.is_running && other.arrival < claim_.arrival; });
      std::this_thread::sleep_for(std::min<Duration>(20ms * (ahead + 1), 250ms));
    }
    outcome_.waited += uptime() - since;
  }

  bool is_admitted(const Claims& others) const {
    return is_exempt_ || (job_.control == Control::none && !claim_.runs_alone) ||
           may_start(claim_, others, limits_);
  }

  bool try_to_start() {
    const Ledger::Turn turn(ledger_);
    const Claims others = ledger_.others();
    estimate_.consult(others);
    revise_claim();
    claim_.is_running = is_admitted(others);
    if (claim_.is_running && chooses_count() && !jobserver_ && !claim_.runs_alone)
      claim_.threads = std::min(job_.threads, threads_at_start(claim_, others, limits_));
    post();
    return claim_.is_running;
  }

  // Running

  Invocation command() const {
    if (!chooses_count() && !claim_.runs_alone) return job_.command(std::nullopt);
    if (!jobserver_) return job_.command(Threading{claim_.threads});
    Invocation invocation = job_.command(Threading{job_.threads, true});
    for (auto& [variable, value] : jobserver_->variables()) invocation.environment[variable] = value;
    return invocation;
  }

  Fate compile() {
    Child nvcc(command(), Child::Reach::whole_tree);
    const std::uint64_t earlier_oom_kills = count_oom_kills();
    KillWatch steps;
    const auto [ending, gave_way] = watch(nvcc, steps);

    const int status = outcome_.wait_status = ending.wait_status;
    outcome_.was_interrupted = nvcc.was_interrupted();
    outcome_.cpu_time += ending.cpu_time;
    outcome_.peak = std::max(outcome_.peak, ending.largest_process);
    outcome_.peak_of_all = std::max(outcome_.peak_of_all, outcome_.peak);
    estimate_.observe_peak(ending.largest_process);
    if (status == 0 && !nvcc.was_interrupted()) return Fate::ended;

    // With threads, or when the victim is the host compiler, nvcc's status does not show a kill.
    const bool was_killed =
        shell_status(status) == 128 + SIGKILL || steps.saw_a_kill() || count_oom_kills() > earlier_oom_kills;
    nvcc.kill_leftovers();
    return nvcc.was_interrupted() ? Fate::ended
           : gave_way             ? Fate::gave_way
           : was_killed           ? Fate::killed
                                  : Fate::ended;
  }

  /// How nvcc ended, and whether that was because it had to give way.
  std::pair<Ending, bool> watch(Child& nvcc, KillWatch& steps) {
    Duration next_look = uptime() + kFirstLook;
    Duration next_offer = next_look;
    for (;;) {
      outcome_.threads = std::max(outcome_.threads, claim_.threads);
      const Duration pause = std::min(next_look, next_offer) - uptime();
      if (const auto ending = nvcc.wait(pause, jobserver_ ? jobserver_->returns() : -1))
        return {*ending, false};
      if (jobserver_) jobserver_->collect_returns();
      if (uptime() >= next_look) {
        const std::vector<Process> tree = nvcc.tree();
        steps.watch(tree);
        if (!measure(tree) && !nvcc.was_interrupted()) return {give_way(nvcc), true};
        next_look = uptime() + kLookInterval;
      }
      next_offer = jobserver_ && tend_jobserver() ? uptime() + kOfferInterval : next_look;
    }
  }

  /// Returns whether the compile may go on.
  bool measure(const std::vector<Process>& tree) {
    estimate_.observe(tree);
    if (jobserver_) jobserver_->reconcile(tree);
    claim_.used = {};
    for (const Process& process : tree) claim_.used = claim_.used + process.resident;
    post();
    measure_limits();

    const Claims others = ledger_.others();
    outcome_.peak = std::max(outcome_.peak, claim_.used);
    outcome_.peak_of_all = std::max(outcome_.peak_of_all, claim_.used + total_used(others));
    if (job_.control == Control::none || job_.route == Job::Route::in_a_server || is_exempt_ ||
        claim_.runs_alone || outcome_.restarts >= kMostRestarts) {
      return true;
    }
    Claim least = claim_;
    if (!chooses_count()) least.threads = 1;  // starting again would not make it any smaller
    return !must_give_way(least, others, limits_);
  }

  Ending give_way(Child& nvcc) {
    job_.note_restart(cat("memory is running out, and ", name(), " has grown to ", claim_.used,
                          "; stopping it, to start again when there is room"));
    nvcc.signal_tree(SIGTERM);  // lets nvcc remove its temporary files
    for (const Duration deadline = uptime() + kTimeToGiveWay;;) {
      if (const auto ending = nvcc.wait(kLookInterval)) return *ending;
      if (uptime() > deadline) nvcc.signal_tree(SIGKILL);
    }
  }

  /// Keeps one token on offer while there is room for it. Returns whether it has just offered one.
  bool tend_jobserver() {
    if (jobserver_->is_stalled()) jobserver_->offer_token();
    claim_.threads = jobserver_->threads();
    claim_.wants_more = claim_.threads < job_.threads && !jobserver_->has_token_on_offer();
    post();
    const auto has_room = [this] { return may_add_thread(claim_, ledger_.others(), limits_); };
    if (!claim_.wants_more || !has_room()) return false;
    const Ledger::Turn turn(ledger_);
    if (!has_room()) return false;
    jobserver_->offer_token();
    claim_.threads = jobserver_->threads();
    post();
    return true;
  }

  void learn(Fate fate) {
    if (job_.route != Job::Route::direct && !estimate_.saw_device_compiler()) return;
    if (fate != Fate::ended) {
      estimate_.expect_more();
      history_.remember({estimate_.per_thread(), claim_.cpu_time});
    } else if (outcome_.wait_status == 0) {
      history_.remember({estimate_.peak(), outcome_.cpu_time});
    }
  }

  const Job& job_;
  Ledger ledger_;
  History history_;
  Estimate estimate_;
  Limits limits_;
  Claim claim_;
  std::optional<Jobserver> jobserver_;
  bool is_exempt_ = false;
  Outcome outcome_;
};

}  // namespace

std::optional<Outcome> govern(const Job& job, const Resources& resources) {
  const auto directory = runtime_directory();
  // Calls in another control group have another budget, and count as other programs.
  auto ledger = directory ? Ledger::join(*directory, resources.memory_group) : std::nullopt;
  if (!ledger || resources.total_memory.bytes == 0) return std::nullopt;
  return Governor(job, std::move(*ledger), resources).run();
}

}  // namespace shim
