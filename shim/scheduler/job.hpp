#pragma once

#include <functional>

#include "base/resources.hpp"
#include "scheduler/cluster.hpp"

namespace shim::scheduler {

/// Gives the user a note. An urgent one is not silenced by `quiet`.
using Tell = std::function<void(const std::string& note, bool is_urgent)>;

/// A compile, as the scheduler sees it.
struct Job {
  /// Where the compiler runs.
  enum class Route { direct, unless_cached, in_a_server };

  Strings sources;
  fs::path output;
  Route route = Route::direct;
  bool is_scheduled_by_steps = false;  ///< or else it is one step itself
  bool never_waits = false;            ///< it is only watched, and counted by the others
  bool asks_for_huge_pages = false;
  int threads = 1;  ///< that its command asks for

  Resources resources;
  ByteSize budget;  ///< for all steps together
  std::optional<Cluster> cluster;

  std::string name() const { return join(sources, " "); }
};

}  // namespace shim::scheduler
