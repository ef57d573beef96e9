#pragma once

#include "facts/call.hpp"

namespace shim::plan {

/// steps.launcher: cicc and ptxas on other machines.
struct Cluster {
  Strings launcher;
  int jobs = 1;
  fs::path directory = {};  ///< for one call's intermediate files, where every node sees them
};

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

/// Whether a call compiles or links, and is no dry run.
bool builds_something(const Call& call);

/// Whether a second attempt would find the same inputs, and do nothing twice.
bool can_run_again(const Call& call);

/// Whether what it makes goes to stdout, as text.
bool prints_its_product(const Call& call);

/// None for a call that needs no share of the machine. `cache` is the one that it goes through.
std::optional<Job> plan_job(const Call& call, const std::optional<Launcher>& cache);

}  // namespace shim::plan
