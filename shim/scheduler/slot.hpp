#pragma once

#include "command/step.hpp"
#include "plan/job.hpp"
#include "scheduler/queue.hpp"

namespace shim::scheduler {

/// This process's place in the queue, and then its share of the machine. It keeps its row of the queue true,
/// and applies the rules whenever that may let someone start.
class Slot {
 public:
  /// `outer` is the call that has started this one, if any. While that lives, this one must not wait for it.
  /// These give none if the queue cannot be used.
  static std::optional<Slot> for_call(const fs::path& directory, const plan::Job& job,
                                      const Profile& last_time, const std::optional<Ticket>& outer);
  /// Also none if the call has ended. With `cluster_jobs`, it is one of those, unless the launcher has failed
  /// this call before.
  static std::optional<Slot> for_step(const fs::path& directory, Ticket call, StepKind kind,
                                      std::optional<int> cluster_jobs = {});

  /// Sleeps until it may start, and returns how long that took. After five seconds it tells why, once.
  Duration wait(const std::function<void(const std::string& obstacle)>& tell_obstacle);
  /// To be repeated every second at least. Returns false if the step has to give way.
  bool update(ByteSize used, bool is_blocked);
  /// Joins the queue again, with a need for more than it had reached.
  void start_over(bool alone);
  /// `time` is that of a step that has succeeded.
  void leave(ByteSize peak, std::optional<Duration> time);
  void leave_after_launcher_failed();

  Ticket call() const { return entry_.call; }
  const Claim& claim() const { return entry_.claim; }
  /// That of its call, as last read.
  const Tally& tally() const { return tally_; }
  /// Whether it is a call whose steps have taken over.
  bool is_driving() const { return is_call() && tally_.steps > 0; }
  /// Reads the tally again.
  void refresh();

 private:
  class Transaction;

  Slot(Queue queue, const Resources& resources);

  bool is_call() const { return entry_.call.row == row_; }
  bool enqueue(Transaction& transaction, bool as_call);
  void line_up(Transaction& transaction);
  void start();
  void vacate(Transaction& transaction);

  Queue queue_;
  std::size_t row_ = 0;
  Entry entry_;
  Tally tally_;
  ByteSize spare_;
  Duration spare_measured_;
  Duration pause_ = {};  ///< between two signs of life while it waits
};

}  // namespace shim::scheduler
