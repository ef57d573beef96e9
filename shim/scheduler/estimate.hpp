#pragma once

#include <array>

#include "base/byte_size.hpp"
#include "base/duration.hpp"
#include "command/step.hpp"

// What a step will take, from the file's last compile and from the steps of this one so far.

namespace shim::scheduler {

/// The most that the steps of one kind took. It is stored in files, and so is small.
class Cost {
 public:
  ByteSize memory() const { return {std::uint64_t{kibibytes_} << 10U}; }
  Duration time() const { return std::chrono::milliseconds(milliseconds_); }
  /// Whether such a step has run to its end. Until then `memory` is only a lower bound.
  bool is_settled() const { return milliseconds_ > 0; }

  /// `time` is for a step that has ended.
  void raise(ByteSize memory, std::optional<Duration> time = {});

 private:
  std::uint32_t kibibytes_ = 0;
  std::uint32_t milliseconds_ = 0;
};

/// The costs of one file.
struct Profile {
  std::array<Cost, kStepKinds> costs = {};

  Cost& operator[](StepKind kind) { return costs.at(static_cast<std::size_t>(kind)); }
  const Cost& operator[](StepKind kind) const { return costs.at(static_cast<std::size_t>(kind)); }
};

struct Knowledge {
  Profile last_time;
  Profile so_far;

  /// What to reserve. `guess` is for a step that nothing else tells about.
  ByteSize memory_for(StepKind kind, ByteSize guess) const;
  /// How long the compile takes from the start of such a step, with all the cores that it can use.
  std::optional<Duration> chain_from(StepKind kind) const;
  /// What the next compile should start from.
  Profile for_next_time() const;
};

/// A core's part of the budget, within the range of what compilers take.
ByteSize guess_memory(StepKind kind, ByteSize budget, int cores);

}  // namespace shim::scheduler
