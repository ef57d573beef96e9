#pragma once

#include "os/files.hpp"
#include "scheduler/estimate.hpp"
#include "scheduler/rules.hpp"

// The file in which all of a user's steps meet. There is no daemon.
//
// A row counts only while its owner holds a lock on it. The kernel drops that however the owner ends, so
// nothing can leak. The file is read and written, and mapped only for the kernel to wake by, so damage to it
// can cost a turn but never a compile.

namespace shim::scheduler {

/// Names a call to its steps.
struct Ticket {
  std::uint64_t number = 0;  ///< tells it from earlier owners of the row
  std::uint64_t row = 0;

  bool operator==(const Ticket&) const = default;
};

/// The part of a row that its owner writes.
struct Entry {
  std::uint64_t pool = 0;  ///< also tells a row from damage, and from an empty one
  Duration expiry = {};    ///< one that falls silent, as after Ctrl-Z, is passed over
  Ticket call;
  Claim claim;  ///< its `need` is only a lower bound, and its place in the queue is not set
  StepKind kind = StepKind::whole;
  bool never_waits = false;
  std::uint8_t unused[2] = {};
  std::uint32_t directory = 0;  ///< a digest of the call's working directory
};

/// The part of a call's row that its steps write too.
struct Tally {
  Ticket call;
  Knowledge knowledge;
  ByteSize peak;         ///< of its steps together
  ByteSize peak_of_all;  ///< of all calls together, while this one ran
  std::uint32_t steps = 0;
  std::uint32_t launcher_failures = 0;
};

struct Row {
  Entry entry;
  Tally tally;
  std::uint32_t is_admitted = 0;  ///< written by whoever decides so
  std::uint32_t unused = 0;
};

class Queue {
 public:
  /// None if the file cannot be used.
  static std::optional<Queue> open(const fs::path& directory);

  std::vector<Row> read() const;

  /// Locks an empty one of the `rows`, or one beyond them, for as long as the queue is open.
  std::optional<std::size_t> take_row(const std::vector<Row>& rows) const;
  bool is_held_by_another(std::size_t row) const;
  /// Drops the empty `rows` at the end, so that a crowd leaves no cost behind.
  void trim(const std::vector<Row>& rows) const;

  bool write(std::size_t row, const Row& content) const;
  void write(std::size_t row, const Entry& entry) const;
  void write(std::size_t row, const Tally& tally) const;

  void admit(std::size_t row) const;
  /// Sleeps until the row is admitted, or the time is up. Returns whether it is.
  bool await_admission(std::size_t row, Duration timeout) const;

  /// When someone last applied the rules.
  Duration last_decision() const;
  void note_decision(Duration now) const;

  /// Keeps others from deciding for as long as it lives, but for no more than a second, since its process
  /// may be stopped.
  class Turn {
   public:
    explicit Turn(const Queue& queue);
    Turn(const Turn&) = delete;
    ~Turn();

   private:
    int file_;
    off_t byte_ = 0;
  };

 private:
  explicit Queue(os::Descriptor file) : file_(std::move(file)) {}

  os::Descriptor file_;
};

}  // namespace shim::scheduler
