#pragma once

#include "base/byte_size.hpp"
#include "base/duration.hpp"

// The rules by which steps share the machine. Whoever arrives or leaves applies them for all.

namespace shim::scheduler {

/// What one step holds, or waits for. A call is a step too, until the first of its own steps arrives.
struct Claim {
  enum class State : std::uint8_t {
    waiting,
    running,
    blocked,  ///< started, but getting nowhere: it keeps only the memory that it has
    driving,  ///< a call whose steps make their own claims
  };
  enum class Site : std::uint8_t {
    here,
    server,   ///< on this machine, but where it cannot be watched
    cluster,  ///< it takes one of the launcher's jobs, and neither a core nor memory
  };

  Duration arrival = {};
  Duration start = {};
  Duration chain = {};                 ///< from its start to the end of its compile; zero if that is unknown
  std::size_t calls_in_directory = 0;  ///< those under way where its own call works
  ByteSize need = {};
  ByteSize used = {};  ///< as last measured
  ByteSize budget = {};
  int slots = 1;  ///< the machine's cores, or the launcher's jobs
  State state = State::waiting;
  Site site = Site::here;
  bool opens_call = false;  ///< more steps will follow
  bool runs_alone = false;  ///< it was killed for memory before

  ByteSize reserved() const { return state == State::running ? std::max(need, used) : used; }
};

using Claims = std::vector<Claim>;

/// The indices of the waiting claims that start now. `spare` is the memory that nobody on the machine uses.
///
/// The longest chains go first, so that none ends up as the build's tail. Then comes the directory that is
/// nearest to its end, since builds hold back further files until one is done. A claim that finds no memory
/// is passed only by those that will not be in its way. When nothing runs, the first starts whatever it
/// needs.
std::vector<std::size_t> choose_starters(const Claims& claims, ByteSize spare, Duration now);

/// Whether the estimates were so wrong that `mine`, one of the `claims`, has to make way for older ones.
bool must_give_way(const Claim& mine, const Claims& claims, ByteSize spare);

/// What `mine` waits for; none if that is only its turn on a core.
std::optional<std::string> describe_obstacle(const Claim& mine, const Claims& claims, ByteSize spare);

ByteSize total_used(const Claims& claims);

}  // namespace shim::scheduler
