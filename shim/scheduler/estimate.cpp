#include "scheduler/estimate.hpp"

namespace shim::scheduler {
namespace {

// In percent of the peak. The less is known, the wider the margin.
constexpr int kAfterLastTime = 103;
constexpr int kAfterSibling = 105;
constexpr int kWhileGrowing = 125;

// cudafe++ reads the same text as cicc and the host compiler do, and comes before them. These are their usual
// costs, in percent of its own.
constexpr int kTimePercent = 150;
constexpr std::pair<StepKind, int> kMemoryPercents[] = {
    {StepKind::cicc, 145}, {StepKind::ptxas, 25}, {StepKind::host, 75}};

std::uint32_t saturated(std::uint64_t number) {
  return static_cast<std::uint32_t>(std::min<std::uint64_t>(number, UINT32_MAX));
}

std::optional<Cost> settled_cost(const Knowledge& knowledge, StepKind kind) {
  for (const Profile* profile : {&knowledge.last_time, &knowledge.so_far}) {
    if ((*profile)[kind].is_settled()) return (*profile)[kind];
  }
  return std::nullopt;
}

Duration time_for(const Knowledge& knowledge, StepKind kind, Duration front_end) {
  if (const auto cost = settled_cost(knowledge, kind)) return cost->time();
  if (kind == StepKind::cicc || kind == StepKind::host) return front_end * kTimePercent / 100;
  // What cicc takes beyond parsing is a sign of how much code there is.
  if (kind == StepKind::ptxas)
    return std::max(time_for(knowledge, StepKind::cicc, front_end) - front_end, Duration()) / 2;
  return {};
}

}  // namespace

void Cost::raise(ByteSize memory, std::optional<Duration> time) {
  kibibytes_ = std::max(kibibytes_, saturated(memory.bytes >> 10U));
  if (time)
    milliseconds_ = std::max(milliseconds_, saturated(static_cast<std::uint64_t>(time->count()) / 1000 + 1));
}

ByteSize Knowledge::memory_for(StepKind kind, ByteSize guess) const {
  ByteSize expected = guess;
  const auto front_end = settled_cost(*this, StepKind::cudafe);
  if (const auto cost = settled_cost(*this, kind)) {
    expected = percent_of(cost->memory(), last_time[kind].is_settled() ? kAfterLastTime : kAfterSibling);
  } else if (front_end) {
    for (const auto& [later, percent] : kMemoryPercents) {
      if (later == kind) expected = percent_of(front_end->memory(), percent);
    }
  }
  const ByteSize reached = std::max(last_time[kind].memory(), so_far[kind].memory());
  return reached > expected ? percent_of(reached, kWhileGrowing) : expected;
}

std::optional<Duration> Knowledge::chain_from(StepKind kind) const {
  if (const auto whole = settled_cost(*this, StepKind::whole)) return whole->time();
  const auto front_end = settled_cost(*this, StepKind::cudafe);
  if (!front_end) return std::nullopt;
  Duration chain = {};
  for (auto phase = static_cast<std::size_t>(kind); phase < kStepKinds; ++phase)
    chain += time_for(*this, static_cast<StepKind>(phase), front_end->time());
  return chain;
}

Profile Knowledge::for_next_time() const {
  Profile next = last_time;
  for (std::size_t kind = 0; kind < kStepKinds; ++kind) {
    const Cost& latest = so_far.costs[kind];
    if (latest.is_settled()) next.costs[kind] = latest;
    next.costs[kind].raise(latest.memory());
  }
  return next;
}

ByteSize guess_memory(StepKind kind, ByteSize budget, int cores) {
  const ByteSize guess = std::clamp(ByteSize{budget.bytes / static_cast<unsigned>(std::max(cores, 1))},
                                    mebibytes(256), mebibytes(2048));
  return kind == StepKind::preprocess ? percent_of(guess, 25) : guess;
}

}  // namespace shim::scheduler
