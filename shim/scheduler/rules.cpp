#include "scheduler/rules.hpp"

#include <tuple>

namespace shim::scheduler {
namespace {

using State = Claim::State;
using Site = Claim::Site;

constexpr int kAlarmPercent = 95;  // of the budget; memory grows between two measurements
/// A step that has waited this many times the longest chain goes first, however short it is.
constexpr int kPatience = 4;
/// A chain of this much of the longest, in percent, goes first wherever it is.
constexpr int kLongChainPercent = 75;
/// Only a step this much smaller may pass one that finds no memory, in percent of that one's need.
constexpr int kMayPassPercent = 90;
/// Each call that has begun keeps processes and intermediate files, and more than these gain nothing.
constexpr int kOpenCallsPerCore = 2;

/// What the claims that have started take.
struct Load {
  int steps = 0;  ///< on this machine
  int cores = 0;
  int cluster_jobs = 0;
  int open_calls = 0;
  bool has_loner = false;
  ByteSize reserved;
  ByteSize used;

  explicit Load(const Claims& claims) {
    for (const Claim& claim : claims) add(claim, claim.state);
  }

  void add(Claim claim, State state) {
    claim.state = state;
    open_calls += claim.opens_call && state != State::waiting ? 1 : 0;
    if (claim.site == Site::cluster) {
      cluster_jobs += state == State::running ? 1 : 0;
      return;
    }
    reserved = reserved + claim.reserved();
    used = used + claim.used;
    if (state != State::running) return;
    ++steps;
    cores += claim.site == Site::here ? 1 : 0;
    has_loner |= claim.runs_alone;
  }

  bool has_slot_for(const Claim& claim) const {
    return claim.site == Site::server || (claim.site == Site::cluster ? cluster_jobs : cores) < claim.slots;
  }
  bool has_calls_enough_for(const Claim& claim) const {
    return claim.opens_call && open_calls >= kOpenCallsPerCore * claim.slots;
  }
  ByteSize capacity(const Claim& claim, ByteSize spare) const { return std::min(claim.budget, used + spare); }
};

/// The waiting claims that could have a slot, in the order in which they get one.
std::vector<std::size_t> rank_waiting(const Claims& claims, const Load& load, Duration now) {
  Duration longest = {};
  for (const Claim& claim : claims) longest = std::max(longest, claim.chain);

  std::vector<std::tuple<bool, bool, std::size_t, Duration, Duration, std::size_t>> ranks;
  for (std::size_t i = 0; i < claims.size(); ++i) {
    const Claim& claim = claims[i];
    if (claim.state != State::waiting || !load.has_slot_for(claim)) continue;
    // An unknown chain may be the longest, and only running it will tell.
    const Duration chain = claim.chain > Duration() ? claim.chain : longest;
    const bool is_overdue = now - claim.arrival > longest * kPatience;
    const bool is_urgent = is_overdue || chain >= longest * kLongChainPercent / 100;
    ranks.emplace_back(!claim.runs_alone, load.has_calls_enough_for(claim),
                       is_urgent ? 0 : claim.calls_in_directory, is_overdue ? Duration::min() : -chain,
                       claim.arrival, i);
  }
  std::ranges::sort(ranks);
  std::vector<std::size_t> order;
  order.reserve(ranks.size());
  for (const auto& rank : ranks) order.push_back(std::get<5>(rank));
  return order;
}

/// Keeps memory for the first claim that found none. It will fit once the steps that it had to let go first
/// have ended, and smaller ones may pass it as long as that holds.
class Promise {
 public:
  Promise(const Claim& first, const Claims& claims)
      : largest_to_pass_(percent_of(first.need, kMayPassPercent)), memory_(first.need) {
    for (const Claim& claim : claims) {
      const bool has_passed = claim.start > first.arrival && claim.need <= largest_to_pass_;
      if (has_passed || claim.state == State::blocked) memory_ = memory_ + claim.reserved();
    }
  }

  bool lets_pass(const Claim& claim, ByteSize capacity) {
    if (claim.need > largest_to_pass_ || memory_ + claim.need > capacity) return false;
    memory_ = memory_ + claim.need;
    return true;
  }

 private:
  ByteSize largest_to_pass_;
  ByteSize memory_;
};

bool is_older(const Claim& one, const Claim& other) {
  return std::tie(one.start, one.arrival) < std::tie(other.start, other.arrival);
}

}  // namespace

std::vector<std::size_t> choose_starters(const Claims& claims, ByteSize spare, Duration now) {
  Load load(claims);
  std::vector<std::size_t> starters;
  std::optional<Promise> promise;
  bool is_draining = load.has_loner;
  for (const std::size_t index : rank_waiting(claims, load, now)) {
    const Claim& claim = claims[index];
    if (!load.has_slot_for(claim)) continue;
    if (claim.site != Site::cluster && load.steps > 0) {
      is_draining |= claim.runs_alone || load.has_loner;
      if (is_draining || (promise && load.has_calls_enough_for(claim))) continue;
      const ByteSize capacity = load.capacity(claim, spare);
      if (load.reserved + claim.need > capacity) {
        if (!promise) promise.emplace(claim, claims);
        continue;
      }
      if (promise && !promise->lets_pass(claim, capacity)) continue;
    }
    load.add(claim, State::running);
    starters.push_back(index);
  }
  return starters;
}

bool must_give_way(const Claim& mine, const Claims& claims, ByteSize spare) {
  ByteSize up_to_mine = mine.used;
  bool is_oldest = true;
  for (const Claim& claim : claims) {
    if (!is_older(claim, mine)) continue;
    up_to_mine = up_to_mine + claim.used;
    is_oldest &= claim.state != State::running || claim.site != Site::here;
  }
  if (is_oldest || mine.runs_alone || mine.site != Site::here) return false;
  // Where the machine itself is full, how much is missing is unknown, so only the youngest goes.
  return up_to_mine > percent_of(mine.budget, kAlarmPercent) ||
         (spare.bytes == 0 && up_to_mine == total_used(claims));
}

std::optional<std::string> describe_obstacle(const Claim& mine, const Claims& claims, ByteSize spare) {
  const Load load(claims);
  if (mine.runs_alone) return cat(counted(load.steps, "other step"), " to end, so that it can run alone");
  if (std::ranges::any_of(claims, &Claim::runs_alone))
    return "a step that was killed for memory to run again alone";
  const ByteSize capacity = load.capacity(mine, spare);
  if (!load.has_slot_for(mine) || load.reserved + mine.need <= capacity) return std::nullopt;
  return cat(mine.need, " of memory: ", load.reserved, " of ",
             capacity < mine.budget ? cat("the ", capacity, " that other programs leave")
                                    : cat("the budget of ", mine.budget),
             " is reserved for ", counted(load.steps, "running step"));
}

ByteSize total_used(const Claims& claims) { return Load(claims).used; }

}  // namespace shim::scheduler
