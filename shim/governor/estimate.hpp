#pragma once

#include "governor/sharing.hpp"
#include "util/process_tree.hpp"

namespace shim {

/// How much memory to reserve for each thread of a compile, from its history and from watching it.
class Estimate {
 public:
  Estimate() = default;
  explicit Estimate(ByteSize last_time) : known_(last_time) {}

  /// While the call waits, others may find out what files like it need.
  void consult(const Claims& others) { guess_ = guess_per_thread(others); }
  void observe(const std::vector<Process>& tree);
  void observe_peak(ByteSize process) { peak_ = std::max(peak_, process); }
  /// The compile was stopped while it was still growing.
  void expect_more();

  ByteSize per_thread() const;
  Basis basis() const;
  void apply_to(Claim& claim) const {
    claim.per_thread = per_thread();
    claim.basis = basis();
  }
  /// A compiler cache's hit runs no device compiler, and says nothing about the file.
  bool saw_device_compiler() const { return device_compiler_ != 0; }
  /// Of any one process.
  ByteSize peak() const { return peak_; }

 private:
  std::optional<ByteSize> known_;
  std::optional<ByteSize> guess_;
  ByteSize peak_;
  pid_t device_compiler_ = 0;  ///< the first one seen
  bool saw_a_whole_step_ = false;
};

}  // namespace shim
