#include "plan/plan.hpp"

#include "base/digest.hpp"
#include "base/error.hpp"
#include "command/nvcc_words.hpp"
#include "cures/step_edits.hpp"
#include "facts/evidence.hpp"
#include "facts/libraries.hpp"
#include "facts/mirror_layout.hpp"
#include "plan/answers.hpp"
#include "plan/dependencies.hpp"

namespace shim::plan {
namespace {

/// Named after its content, so that a compiler cache hits.
std::string plan_options_file(const std::string& text, Plan& plan) {
  const auto directory = plan.rewrite.facts->directory(Area::options);
  if (!directory) throw Unparsable("there is no room for a rewritten options file");
  return plan.cache_files.emplace_back(PlannedFile{*directory / (digest(text) + ".rsp"), text}).path;
}

/// nvcc writes its root into what it builds, so a mirror is that only for those who ask about it.
fs::path plan_nvcc(Plan& plan) {
  const Call& call = plan.rewrite;
  const auto mirror = mirror_for_libraries(call);
  plan.needs_mirror = mirror && mirror != call.facts->mirrors().entered;
  return mirror && (call.role == Role::query || call.role == Role::identification) ? *mirror / kRootedNvcc
                                                                                   : call.facts->nvcc();
}

/// Takes the last directory that has `part` off a search path.
EnvironmentChanges without_directory(const char* variable, std::string_view part, const Facts& facts) {
  const std::string path = facts.variable(variable);
  const auto found = part.empty() ? std::string::npos : path.rfind(part);
  if (found == std::string::npos) return {};
  const std::size_t start = path.rfind(':', found) + 1;
  const std::size_t end = path.find(':', found);
  const std::string rest = end == std::string::npos ? path.substr(0, std::max<std::size_t>(start, 1) - 1)
                                                    : path.substr(0, start) + path.substr(end + 1);
  return {{variable, rest.empty() ? std::nullopt : std::optional(rest)}};
}

/// The compile is given the defines themselves, and HIP must not get NVIDIA's Thrust for its own.
EnvironmentChanges without_own_headers(const Call& call) {
  const Facts& facts = *call.facts;
  EnvironmentChanges changes = without_directory(kHostDefinesVariable, kHostDefinesDirectory, facts);
  if (!call.is_hip()) return changes;
  for (const char* name : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
    changes.merge(without_directory(name, facts.variable(kOwnCcclVariable), facts));
  return changes;
}

void plan_invocation(Plan& plan) {
  passes::Rewrite& rewrite = plan.rewrite;
  const auto print = [&](const std::string& program) {
    if (!plan.why_unchanged.empty()) {
      Invocation unchanged{rewrite.given.argv};
      unchanged.argv[0] = program;
      return unchanged;
    }
    return rewrite.command.dialect->print(
        program, rewrite.command, [&plan](const std::string& text) { return plan_options_file(text, plan); });
  };
  if (rewrite.command.is_for(kNvcc)) {
    const fs::path nvcc = plan_nvcc(plan);
    plan.cache = plan_compiler_cache(rewrite, nvcc);
    plan.invocation = plan.cache ? plan.cache->invocation : print(nvcc);
    plan.invocation.environment.insert(rewrite.toolkit().wrapper_guard.begin(),
                                       rewrite.toolkit().wrapper_guard.end());
  } else {
    plan.invocation = print(rewrite.given.argv[0]);
    plan.invocation.program = rewrite.given.program;
    if (plan.why_unchanged.empty()) plan.invocation.environment = without_own_headers(rewrite);
  }
  if (rewrite.wants_plain_diagnostics) plan.invocation.environment["LANGUAGE"] = "C";
}

void plan_output_edits(Plan& plan) {
  const passes::Rewrite& rewrite = plan.rewrite;
  const auto add = [&plan](std::optional<OutputEdit> edit) {
    if (edit) plan.output_edits.push_back(std::move(*edit));
  };
  add(plan_dependencies(rewrite, plan.files, plan.records));
  add(restore_link_dependencies(rewrite));
  if (rewrite.command.is_for(kNvcc)) add(edit_version_answer(rewrite));
  add(edit_cmake_identification(rewrite));
  plan.cache_mark = mark_for_cache_in_front(rewrite);
}

/// Old device code that no compiler complains of.
Strings what_to_watch(const Call& call) {
  if (!has_era(call) || !call.policy().compat.value.on_failure) return {};
  Strings watched;
  if (call.command.has("ptx")) watched.emplace_back(cures::kWatchMasks);  // since no ptxas follows
  const auto is_default = [&call](const Request& request) {
    return request.target.image.arch == call.toolkit().default_arch;
  };
  if (call.named.empty() && std::ranges::all_of(call.asked, is_default) && !call.needs_new_scheduling &&
      call.policy().written_for.value.mode == Choice<Version>::automatic)
    watched.emplace_back(cures::kWatchExchanges);
  return watched;
}

void plan_step_hook(Plan& plan) {
  StepOrders orders{plan.rewrite.step_edits};
  const bool is_scheduled = plan.job && plan.job->is_scheduled_by_steps;
  if (orders.edits.empty() && !is_scheduled) return;
  auto hook = plan.rewrite.facts->step_hook();
  if (!hook) {
    if (orders.edits.empty()) return;
    throw Error(
        "a cure has to edit nvcc's intermediate files, but no directory allows its library to be "
        "loaded; set XDG_CACHE_HOME to one that is not mounted noexec");
  }
  if (is_scheduled) {
    std::ranges::move(what_to_watch(plan.rewrite), std::back_inserter(orders.edits));
    orders.asks_for_huge_pages = plan.job->asks_for_huge_pages;
    orders.cluster = plan.job->cluster;
    order_pruning(plan.rewrite, orders);
  }
  plan.cache_files.push_back(std::move(hook->library));
  plan.step_hook = std::move(hook->environment);
  plan.step_hook[kStepOrdersVariable] = format_orders(orders);
  if (orders.cluster) plan.step_hook["TMPDIR"] = orders.cluster->directory;
  plan.step_orders = std::move(orders);
}

void plan_aftermath(Plan& plan) {
  const passes::Rewrite& rewrite = plan.rewrite;
  const Compat& compat = rewrite.policy().compat.value;
  // A probe must get the true answer, so that a project with a new code path takes it.
  // The cures and the advice are all about CUDA.
  const bool is_repeatable = (plan.job || can_run_again(rewrite)) && !rewrite.is_hip();
  const bool is_real_work = is_repeatable && !rewrite.is_probe();
  plan.may_cure = is_real_work && compat.on_failure;
  plan.is_diagnosed = is_real_work && (plan.may_cure || !compat.listed.empty() || plan.job);
  plan.is_diagnosed |= is_repeatable && rewrite.policy().host.cccl_headers.value;

  const auto edits_what_is_printed = [](const OutputEdit& edit) { return edit.file.empty(); };
  if (plan.is_diagnosed || plan.cache || plan.cache_mark ||
      std::ranges::any_of(plan.output_edits, edits_what_is_printed))
    plan.hold = prints_its_product(rewrite) ? Hold::separately : Hold::everything;
}

Plan plan_unchanged(const Call& call, std::string why) {
  Plan plan{{call}, {}, std::move(why)};
  plan.rewrite.may_use_cache = false;
  plan_invocation(plan);
  return plan;
}

}  // namespace

Plan plan_call(const Call& call) {
  if (!call.why_unreadable.empty()) return plan_unchanged(call, call.why_unreadable);
  try {
    Plan plan{passes::rewrite(call)};
    plan.files = std::move(plan.rewrite.files);
    plan_output_edits(plan);
    plan_invocation(plan);
    plan.job = plan_job(plan.rewrite, plan.cache ? std::optional(plan.cache->launcher) : std::nullopt);
    plan_step_hook(plan);
    plan_aftermath(plan);
    return plan;
  } catch (const Unparsable& problem) {
    return plan_unchanged(call, problem.what());
  }
}

}  // namespace shim::plan
