#pragma once

#include "command/step.hpp"
#include "passes/rewrite.hpp"
#include "plan/job.hpp"

namespace shim::plan {

/// What a call of nvcc has to tell its steps, each of which comes to the shim in a process of its own.
struct StepOrders {
  Strings edits = {};  ///< of intermediate files
  bool asks_for_huge_pages = false;
  std::optional<Cluster> cluster = {};
  Prune prune = Prune::off;
  bool keeps_host_stub = false;  ///< as it is, since debug information names its temporaries
};

/// Sets what concerns pruning, for a call whose steps are scheduled.
void order_pruning(const passes::Rewrite& call, StepOrders& orders);

inline constexpr const char* kStepOrdersVariable = "NVCC_SHIM_STEP_ORDERS";

std::string format_orders(const StepOrders& orders);
/// Takes any text.
StepOrders parse_orders(std::string_view text);

struct StepPlan {
  Invocation invocation;
  std::optional<Step> step;  ///< none for one that just runs
  StepOrders orders;         ///< those that bear on it
};

StepPlan plan_step(const Call& call);

}  // namespace shim::plan
