#include "scheduler/scheduler.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.hpp"
#include "base/format.hpp"
#include "journal/run_channel.hpp"
#include "journal/timeline.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/huge_pages.hpp"
#include "scheduler/cluster.hpp"
#include "scheduler/history.hpp"

namespace shim::scheduler {
namespace {

/// The ticket of the call above, and the name of its sources.
constexpr const char* kCallVariable = "NVCC_SHIM_CALL";
constexpr std::size_t kLongestName = 200;

struct CallAbove {
  Ticket ticket;
  std::string name;
};

std::optional<CallAbove> call_above() {
  const std::string text = os::variable(kCallVariable);
  const auto words = split(text, " ");
  if (words.size() < 2) return std::nullopt;
  const auto number = parse_number<std::uint64_t>(words[0]);
  const auto row = parse_number<std::uint64_t>(words[1]);
  if (!number || !row) return std::nullopt;
  return CallAbove{{*number, *row}, join(std::vector(words.begin() + 2, words.end()), " ")};
}

/// The file in which steps leave their records for the call. It is named after the row, so that those of
/// killed calls do not pile up; the number in each line tells whose it is.
class StepLog {
 public:
  StepLog(const fs::path& directory, Ticket call)
      : path_(directory / cat("steps.", call.row)), tag_(cat(call.number, '\t')) {}

  void add(const journal::StepRecord& step, const std::string& launcher_fault) const {
    const os::Descriptor file = os::open_private_file(path_, O_WRONLY | O_APPEND | O_CREAT);
    if (file) os::write_all(file.get(), cat('\n', tag_, journal::format_step(step), '\t', launcher_fault));
  }

  /// Returns the first fault of the launcher, if it had any.
  std::string move_into(std::vector<journal::StepRecord>& steps) const {
    const std::string text = os::is_plain_file(path_) ? os::read_file(path_).value_or("") : "";
    unlink(path_.c_str());
    std::string fault;
    for (const std::string_view line : split(text, "\n")) {
      const auto fields = split(line, "\t");
      const auto step =
          line.starts_with(tag_) && fields.size() > 1 ? journal::parse_step(fields[1]) : std::nullopt;
      if (step) steps.push_back(*step);
      if (step && fields.size() > 2 && fault.empty()) fault = fields[2];
    }
    return fault;
  }

 private:
  fs::path path_;
  std::string tag_;
};

void warn_of_launcher(const plan::Cluster& cluster, const std::string& fault) {
  journal::deliver_note_once("steps.launcher", cat("warning: ", cluster.launcher[0], " failed (", fault,
                                                   "), so steps ran on this machine instead"));
}

/// Where that cannot be made, nvcc keeps its files in the usual place, and its steps stay here.
void make_cluster_directory(const plan::Cluster& cluster, std::optional<os::ScratchDirectory>& directory,
                            Invocation& invocation) {
  try {
    directory.emplace(cluster.directory);
  } catch (const Error& error) {
    journal::deliver_note_once("steps.launcher",
                               cat("warning: ", error.what(), "; all steps run on this machine"));
    invocation.environment.erase("TMPDIR");
  }
}

void give_up_slot(Slot& slot, const Outcome& outcome) {
  slot.leave(outcome.peak, outcome.exit.wait_status == 0 ? std::optional(outcome.last_run) : std::nullopt);
}

/// One of nvcc's steps, from its arrival to its record.
class StepRun {
 public:
  StepRun(fs::path directory, CallAbove call, const plan::StepPlan& plan, journal::Pruning pruning)
      : directory_(std::move(directory)),
        call_(std::move(call)),
        step_(plan.invocation),
        command_(*plan.step),
        orders_(plan.orders),
        pruning_(pruning) {}

  std::optional<os::Exit> run() {
    const auto& cluster = orders_.cluster;
    auto slot = Slot::for_step(directory_, call_.ticket, command_.kind,
                               cluster ? std::optional(cluster->jobs) : std::nullopt);
    if (slot && cluster && slot->claim().site == Claim::Site::cluster) {
      if (run_remotely(*slot, *cluster)) return finish(true);
      slot = Slot::for_step(directory_, call_.ticket, command_.kind);
    }
    if (!slot) return std::nullopt;
    Invocation here = step_;
    if (orders_.asks_for_huge_pages) os::ask_for_huge_pages(here);
    const Outcome outcome = supervise_as(*slot, here);
    give_up_slot(*slot, outcome);
    outcome_ = add_attempt({{}, outcome_.waited}, outcome);
    if (outcome.exit.wait_status != 0) launcher_fault_.clear();  // the source is at fault
    return finish(false);
  }

 private:
  Outcome supervise_as(Slot& slot, const Invocation& invocation) const {
    const auto tell = [](const std::string& note, bool) { journal::deliver_notes({note}); };
    const std::string name = cat("the ", command_.kind, " step of ", call_.name);
    return supervise(slot, invocation, Hold::everything, name, {tell}, false);
  }

  bool run_remotely(Slot& slot, const plan::Cluster& cluster) {
    // srun would swallow the build's input, which neither cicc nor ptxas reads.
    if (const os::Descriptor nothing = os::above_standard_streams(open("/dev/null", O_RDONLY | O_CLOEXEC)))
      dup2(nothing.get(), STDIN_FILENO);
    unlink(command_.output.c_str());
    try {
      outcome_ = supervise_as(slot, launched(cluster, step_, command_));
      launcher_fault_ = find_fault(outcome_.exit, command_).value_or("");
    } catch (const std::exception& error) {
      launcher_fault_ = without_controls(error.what());
    }
    if (!launcher_fault_.empty() && !outcome_.exit.was_interrupted) {
      slot.leave_after_launcher_failed();
      return false;
    }
    launcher_fault_.clear();
    give_up_slot(slot, outcome_);
    return true;
  }

  os::Exit finish(bool is_remote) {
    if (pruning_.state == journal::Pruning::used && outcome_.exit.wait_status != 0 &&
        !outcome_.exit.was_interrupted)
      pruning_.state = journal::Pruning::failed;
    const journal::StepRecord record{to_string(command_.kind),
                                     command_.target,
                                     start_,
                                     unix_time() - start_,
                                     outcome_.waited,
                                     outcome_.exit.cpu_time,
                                     is_remote ? ByteSize() : outcome_.peak,
                                     outcome_.restarts,
                                     is_remote,
                                     pruning_};
    StepLog(directory_, call_.ticket).add(record, launcher_fault_);
    return std::move(outcome_.exit);
  }

  fs::path directory_;
  CallAbove call_;
  const Invocation& step_;
  const Step& command_;
  const plan::StepOrders& orders_;
  journal::Pruning pruning_;
  Duration start_ = unix_time();
  Outcome outcome_;
  std::string launcher_fault_;
};

void collect_steps(const plan::Job& job, const StepLog& log, Outcome& outcome) {
  const std::string fault = log.move_into(outcome.steps);
  if (job.cluster && !fault.empty()) warn_of_launcher(*job.cluster, fault);
  for (const journal::StepRecord& step : outcome.steps) outcome.restarts += step.restarts;
  outcome.waited += journal::time_held_up(outcome.steps);
}

}  // namespace

Outcome schedule_call(const plan::Job& job, Invocation invocation, Hold hold, const Observer& observer) {
  std::optional<os::ScratchDirectory> cluster_directory;
  if (job.cluster) make_cluster_directory(*job.cluster, cluster_directory, invocation);
  // nvcc itself would gain nothing, and its steps ask for themselves.
  if (job.asks_for_huge_pages && !job.is_scheduled_by_steps) os::ask_for_huge_pages(invocation);

  const auto directory = job.resources.total_memory.bytes > 0 ? os::runtime_directory() : std::nullopt;
  const History history(os::writable_directory(os::Storage::state, ""), job.sources, job.output);
  const auto outer = call_above();
  auto slot = directory ? Slot::for_call(*directory, job, history.recall(),
                                         outer ? std::optional(outer->ticket) : std::nullopt)
                        : std::nullopt;
  if (!slot) return add_attempt({}, {os::Child(invocation, os::Child::Reach::whole_tree, hold).wait()});

  const Ticket ticket = slot->call();
  invocation.environment[kCallVariable] =
      cat(ticket.number, ' ', ticket.row, ' ', job.name().substr(0, kLongestName));
  Outcome outcome = supervise(*slot, invocation, hold, job.name(), observer, true);
  give_up_slot(*slot, outcome);

  const Tally& tally = slot->tally();
  if (slot->is_driving()) collect_steps(job, StepLog(*directory, ticket), outcome);
  outcome.peak = std::max(outcome.peak, tally.peak);
  outcome.peak_of_all = tally.peak_of_all;
  // A compiler cache's hit says nothing about the file.
  if (slot->is_driving() || job.route == plan::Job::Route::direct)
    history.remember(tally.knowledge.for_next_time());
  return outcome;
}

std::optional<os::Exit> schedule_step(const plan::StepPlan& plan, journal::Pruning pruning) {
  auto call = call_above();
  auto directory = call ? os::runtime_directory() : std::nullopt;
  if (!call || !directory) return std::nullopt;
  return StepRun(std::move(*directory), std::move(*call), plan, pruning).run();
}

bool is_step_scheduled() { return call_above().has_value(); }

void add_measurements(journal::CallRecord& call, const std::optional<plan::Job>& job,
                      const Outcome& outcome) {
  call.status = os::shell_status(outcome.exit.wait_status);
  call.wall = std::max(unix_time() - call.start, Duration());
  call.waited = std::min(outcome.waited, call.wall);
  call.cpu = outcome.exit.cpu_time;
  call.peak = outcome.peak;
  call.peak_of_all = outcome.peak_of_all;
  call.restarts = outcome.restarts;
  call.steps = outcome.steps;
  call.threads = job ? job->threads : 1;
  call.cores = job ? job->resources.cores : 0;
}

}  // namespace shim::scheduler
