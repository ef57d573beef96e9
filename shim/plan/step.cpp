#include "plan/step.hpp"

namespace shim::plan {
namespace {

bool can_run_remotely(const Step& step, const Cluster& cluster, const Facts& facts) {
  if (step.kind != StepKind::cicc && step.kind != StepKind::ptxas) return false;
  const auto status = facts.status_of(step.output);
  return facts.variable("TMPDIR") == cluster.directory && !step.output.empty() && step.output != "-" &&
         (!status || status->is_plain);
}

}  // namespace

std::string format_orders(const StepOrders& orders) {
  std::string text;
  const auto put = [&text](std::string_view name, const std::string& value) {
    text += cat(text.empty() ? "" : "\t", name, '=', replace_all(backslash_escape(value, "\\"), "\t", "\\t"));
  };
  for (const std::string& edit : orders.edits) put("edit", edit);
  if (orders.asks_for_huge_pages) put("huge_pages", "1");
  if (!orders.cluster) return text;
  put("cluster", orders.cluster->directory);
  put("jobs", cat(orders.cluster->jobs));
  for (const std::string& word : orders.cluster->launcher) put("launcher", word);
  return text;
}

StepOrders parse_orders(std::string_view text) {
  StepOrders orders;
  for (const std::string_view field : split(text, "\t")) {
    const std::string_view name = field.substr(0, field.find('='));
    const std::string value = backslash_unescape(text_after(field, "=", ""));
    if (name == "edit") orders.edits.push_back(value);
    if (name == "huge_pages") orders.asks_for_huge_pages = true;
    if (name == "cluster") orders.cluster = {{}, 1, value};
    if (name == "jobs" && orders.cluster) orders.cluster->jobs = parse_count(value).value_or(1);
    if (name == "launcher" && orders.cluster) orders.cluster->launcher.push_back(value);
  }
  return orders;
}

StepPlan plan_step(const Call& call) {
  StepPlan plan{call.given, describe_step(call.given.program, call.command),
                parse_orders(call.facts->variable(kStepOrdersVariable))};
  if (!plan.step) return {call.given, {}, {}};
  if (plan.orders.cluster && !can_run_remotely(*plan.step, *plan.orders.cluster, *call.facts))
    plan.orders.cluster.reset();
  if (plan.step->preprocessed.empty() ||
      (plan.step->kind != StepKind::cudafe && plan.step->kind != StepKind::cicc))
    plan.orders.edits.clear();
  return plan;
}

}  // namespace shim::plan
