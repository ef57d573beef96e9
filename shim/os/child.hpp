#pragma once

#include <csignal>
#include <memory>

#include "base/duration.hpp"
#include "base/effects.hpp"
#include "os/held_output.hpp"
#include "os/process_tree.hpp"

// The one way to start a program and watch it.

namespace shim::os {

struct Exit {
  int wait_status = 0;
  bool was_interrupted = false;  ///< someone has asked this process to end
  Duration cpu_time = {};
  ByteSize largest_process = {};  ///< the peak of the child, or of one that it waited for
  Printed printed = {};           ///< what was held back
  bool met_cpu_limit = false;     ///< it failed with its CPU time used up, so a kill does not point to memory
};

class SignalWitness;

/// A program that runs as if it stood in this process's place: it has the same descriptors, process group and
/// signal settings, gets the signals that are sent here, and dies if this process is killed.
class Child {
 public:
  /// Who is passed a signal that asks for an end. A compiler driver would leave its steps running.
  enum class Reach {
    nobody,  ///< the signal acts on this process
    child,
    whole_tree,
  };

  /// Throws an Error if the program cannot be started.
  Child(const Invocation& invocation, Reach reach, Hold hold = Hold::nothing);
  Child(const Child&) = delete;
  ~Child();

  /// Returns when the child has ended, `input` (if any) can be read, or the time is up; and at times sooner.
  std::optional<Exit> wait(Duration timeout, int input = -1);
  Exit wait();
  bool was_interrupted() const { return was_interrupted_; }

  std::string_view errors_so_far() const { return output_.errors(); }

  pid_t id() const { return id_; }
  /// The child and all that it has started.
  std::vector<Process> tree() const { return descendants(strangers_); }
  void signal_tree(int signal) const;
  /// Returns when nothing is left of the tree.
  void kill_leftovers() const;

 private:
  /// Blocks the signals that a Child reads from a descriptor, for as long as it lives.
  class BlockedSignals {
   public:
    explicit BlockedSignals(Reach reach);
    BlockedSignals(const BlockedSignals&) = delete;
    ~BlockedSignals() { restore(); }

    void restore() const;
    const sigset_t& set() const { return set_; }

   private:
    sigset_t set_{};
    sigset_t original_mask_{};
    sighandler_t original_on_child_ = nullptr;
  };

  void pass_on_signals();

  Reach reach_;
  std::vector<pid_t> strangers_;  ///< other children of this process, as from a shell's >(...)
  BlockedSignals blocked_;
  Descriptor signals_;
  std::unique_ptr<SignalWitness> witness_;
  HeldOutput output_;
  pid_t id_ = 0;
  bool was_interrupted_ = false;
};

/// The number that a shell gives for a wait status.
int shell_status(int wait_status);

struct Captured {
  int status = 0;      ///< as a shell gives it
  std::string output;  ///< stdout and stderr together

  /// False if it was not started, or was killed. Its failure then says nothing that is worth remembering.
  bool ran_to_its_end() const { return status < kFirstShellStatus; }

  static constexpr int kFirstShellStatus = 126;
};

/// Runs a program with no input.
Captured capture(const Invocation& invocation);

}  // namespace shim::os
