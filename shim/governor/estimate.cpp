#include "governor/estimate.hpp"

namespace shim {
namespace {

// In percent of the peak so far. The less is known, the wider the margin.
constexpr int kForKnownFile = 110;
constexpr int kAfterOneStep = 125;
constexpr int kWhileGrowing = 150;

constexpr ByteSize kLeastPerThread = mebibytes(64);

}  // namespace

void Estimate::observe(const std::vector<Process>& tree) {
  for (const Process& process : tree) {
    observe_peak(process.resident);
    if (device_compiler_ == 0 && process.name == "cicc") device_compiler_ = process.id;
  }
  saw_a_whole_step_ |=
      saw_device_compiler() && std::ranges::find(tree, device_compiler_, &Process::id) == tree.end();
}

void Estimate::expect_more() { known_ = std::max(per_thread(), percent_of(peak_, kWhileGrowing)); }

ByteSize Estimate::per_thread() const {
  if (known_) return std::max(percent_of(std::max(*known_, peak_), kForKnownFile), kLeastPerThread);
  if (saw_a_whole_step_) return std::max(percent_of(peak_, kAfterOneStep), kLeastPerThread);
  return std::max(percent_of(peak_, kWhileGrowing), guess_.value_or(kLightFile));
}

Basis Estimate::basis() const {
  if (known_) return Basis::history;
  if (saw_a_whole_step_) return Basis::first_sight;
  // One that has outgrown the others is not like them.
  return guess_ && per_thread() == *guess_ ? Basis::similar_files : Basis::nothing;
}

}  // namespace shim
