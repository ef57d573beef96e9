#include "plan/step.hpp"

namespace shim::plan {
namespace {

bool writes_plain_file(const Step& step, const Facts& facts) {
  const auto status = facts.status_of(step.output);
  return !step.output.empty() && step.output != "-" && (!status || status->is_plain);
}

bool can_run_remotely(const Step& step, const Cluster& cluster, const Facts& facts) {
  if (step.kind != StepKind::cicc && step.kind != StepKind::ptxas) return false;
  return facts.variable("TMPDIR") == cluster.directory && writes_plain_file(step, facts);
}

bool can_be_pruned(const Step& step, const Facts& facts) {
  if (step.kind == StepKind::host) return !step.stub.empty();
  return step.kind == StepKind::cicc && !step.preprocessed.empty() && !step.is_for_lto &&
         writes_plain_file(step, facts);
}

bool has_host_debug_information(const Command& command) {
  const auto asks_for_it = [](const std::string& word) { return word.starts_with("-g") && word != "-g0"; };
  return command.has("debug") || std::ranges::any_of(host_words(command), asks_for_it);
}

}  // namespace

void order_pruning(const passes::Rewrite& call, StepOrders& orders) {
  // These show more of the source than its device code, or change how cicc reads it.
  const auto shows_more = [&call](const Argument& argument) {
    if (is_any_of(argument, {"keep", "save-temps"})) return call.scratch_directory.empty();
    if (argument.is("cudafe-options")) return !argument.value.starts_with("--di");  // --diag_*, --display_*
    return is_any_of(argument, {"device-debug", "cuda", "source-in-ptx", "optix-ir", "keep-device-functions",
                                "cicc-options"});
  };
  orders.keeps_host_stub = has_host_debug_information(call.command);
  // Before 12.8 cudafe++ may run last, and so cannot show whose stub the host gets.
  const Version oldest = orders.keeps_host_stub ? Version{12, 8} : Version{12, 0};
  if (call.may_prune && call.toolkit().version >= oldest &&
      std::ranges::none_of(call.command.arguments, shows_more))
    orders.prune = call.policy().steps.prune.value;
}

std::string format_orders(const StepOrders& orders) {
  std::string text;
  const auto put = [&text](std::string_view name, const std::string& value) {
    text += cat(text.empty() ? "" : "\t", name, '=', replace_all(backslash_escape(value, "\\"), "\t", "\\t"));
  };
  for (const std::string& edit : orders.edits) put("edit", edit);
  if (orders.asks_for_huge_pages) put("huge_pages", "1");
  if (orders.prune != Prune::off) put("prune", orders.prune == Prune::check ? "check" : "on");
  if (orders.keeps_host_stub) put("host_stub", "1");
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
    if (name == "prune") orders.prune = value == "check" ? Prune::check : Prune::on;
    if (name == "host_stub") orders.keeps_host_stub = true;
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
  if (plan.orders.prune != Prune::off && !can_be_pruned(*plan.step, *call.facts))
    plan.orders.prune = Prune::off;
  return plan;
}

}  // namespace shim::plan
