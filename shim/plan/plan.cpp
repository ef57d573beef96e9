#include "plan/plan.hpp"

#include <sys/mman.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "command/gcc.hpp"
#include "command/nvcc_printer.hpp"
#include "command/words.hpp"
#include "cures/step_edits.hpp"
#include "gather/discovery.hpp"
#include "gather/machine.hpp"
#include "hook/protocol.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/preload.hpp"
#include "plan/job.hpp"
#include "project/clients.hpp"
#include "project/configure_probe.hpp"
#include "project/host_defines.hpp"
#include "project/mirror.hpp"

namespace shim::plan {
namespace {

/// Named after its content, so that a compiler cache hits.
std::string plan_options_file(const std::string& text, Plan& plan) {
  if (const auto directory = os::plain_directory(os::Storage::cache, "options"))
    return plan.cache_files.emplace_back(PlannedFile{*directory / (digest(text) + ".rsp"), text}).path;
  os::Descriptor memory(memfd_create("options", 0));  // nvcc inherits it
  if (!memory || !os::write_all(memory.get(), text))
    throw Unparsable("there is no room for a rewritten options file");
  return cat("/proc/self/fd/", memory.release());
}

passes::Circumstances circumstances_of(const Attempt& attempt, const gather::Setup& setup) {
  passes::Circumstances circumstances{setup.policy.compat.value.listed,
                                      gather::mirrors_in_force(setup.mirror), attempt.absent_toolkit};
  circumstances.cures.insert(circumstances.cures.end(), attempt.cures.begin(), attempt.cures.end());
  return circumstances;
}

Invocation host_invocation(const Attempt& attempt, const Strings& words) {
  const auto& [path, name] = *attempt.host_compiler;
  Invocation invocation{{name}, {}, path};
  invocation.argv.insert(invocation.argv.end(), words.begin(), words.end());
  return invocation;
}

void plan_nvcc(Plan& plan, const Attempt& attempt, const gather::Setup& setup) {
  const Command& command = plan.rewrite.command;
  const project::RunnableNvcc nvcc = project::runnable_nvcc(setup, command);
  plan.needs_mirror = nvcc.needs_stable_mirror;
  if (attempt.may_use_cache)
    plan.cache = project::plan_compiler_cache(plan.rewrite, nvcc.path, setup.toolkit, setup.policy);
  if (plan.cache) {
    plan.invocation = plan.cache->invocation;
  } else {
    const auto name_file = [&plan](const std::string& text) { return plan_options_file(text, plan); };
    plan.invocation = print_command(nvcc.path, command, name_file);
    if (setup.toolkit.is_wrapper) gather::guard_against_loop(plan.invocation);
  }
}

bool prints_its_product(const passes::Rewrite& rewrite) {
  const std::string output = output_of(rewrite.command);
  if (output.empty()) return rewrite.work.includes(Phase::preprocess);
  return output == "-" || output == "/dev/stdout" || output.starts_with("/dev/fd/") ||
         output.starts_with("/proc/");
}

void plan_aftermath(Plan& plan, const gather::Setup& setup) {
  const passes::Rewrite& rewrite = plan.rewrite;
  const Compat& compat = setup.policy.compat.value;
  // A probe must get the toolkit's true answer, so that a project with a new code path takes it.
  const bool is_repeatable = plan.job || can_run_again(rewrite);
  const bool is_real_work = is_repeatable && !project::is_configure_probe(rewrite);
  plan.may_cure = is_real_work && compat.on_failure;
  plan.is_diagnosed = is_real_work && (plan.may_cure || !compat.listed.empty() || plan.job);
  plan.is_diagnosed |= is_repeatable && setup.policy.host.cccl_headers.value;

  const auto edits_what_is_printed = [](const OutputEdit& edit) { return edit.file.empty(); };
  if (std::ranges::any_of(plan.output_edits, edits_what_is_printed)) {
    plan.hold = Hold::everything;
  } else if (plan.is_diagnosed || plan.cache) {
    plan.hold = prints_its_product(rewrite) ? Hold::everything : Hold::errors;
  }
}

void plan_step_hook(Plan& plan) {
  const Strings& edits = plan.rewrite.step_edits;
  if (edits.empty() && !(plan.job && plan.job->is_scheduled_by_steps)) return;
  auto preload = os::plan_preload(hook::kCatchSteps);
  if (!preload) {
    if (edits.empty()) return;
    throw Error(
        "a cure has to edit nvcc's intermediate files, but no directory allows its library to be "
        "loaded; set XDG_CACHE_HOME to one that is not mounted noexec");
  }
  plan.cache_files.push_back(std::move(preload->library));
  plan.step_hook = std::move(preload->environment);
  plan.step_hook.merge(scheduler::cluster_variables(plan.job ? plan.job->cluster : std::nullopt));
  if (!edits.empty()) plan.step_hook[cures::kStepEditsVariable] = join(edits, " ");
}

Plan plan_rewritten(const Attempt& attempt, const gather::Setup& setup) {
  Command command =
      attempt.host_compiler ? parse_host_call(attempt.words, read_options_file) : read_call(attempt.words);
  const gather::ThisMachine machine(setup.toolkit);
  Plan plan{
      {},
      rewrite(std::move(command), setup.toolkit, setup.policy, machine, circumstances_of(attempt, setup))};
  project::amend_for_clients(plan.rewrite, setup);
  plan.files = std::move(plan.rewrite.files);
  plan.output_edits = project::plan_for_clients(plan.rewrite, setup, plan.files);
  if (attempt.host_compiler) {
    const auto name_file = [&plan](const std::string& text) { return plan_options_file(text, plan); };
    plan.invocation = host_invocation(attempt, print_host_command(plan.rewrite.command, name_file));
    plan.invocation.environment = project::without_host_defines();
  } else {
    plan_nvcc(plan, attempt, setup);
  }
  plan.job = plan_job(plan.rewrite, plan.cache, setup.policy, machine);
  plan_step_hook(plan);
  plan_aftermath(plan, setup);
  return plan;
}

}  // namespace

Plan plan_call(const Attempt& attempt, const gather::Setup& setup) {
  try {
    const auto own = project::setup_for_call(attempt.words, setup);
    Plan plan = plan_rewritten(attempt, own ? own->setup : setup);
    if (own && !own->warning.empty() && plan.rewrite.work.sources > 0)
      plan.rewrite.notes.push_back(own->warning);
    return plan;
  } catch (const Unparsable& problem) {
    Plan plan = plan_unchanged(attempt, project::runnable_nvcc(setup).path, problem.what());
    if (dynamic_cast<const Misencoded*>(&problem) != nullptr)
      plan.rewrite.notes.push_back(cat("warning: ", problem.what()));
    return plan;
  }
}

Plan plan_unchanged(const Attempt& attempt, const fs::path& nvcc, std::string why) {
  if (attempt.host_compiler) return {host_invocation(attempt, attempt.words), {}, std::move(why)};
  Invocation invocation{{nvcc}};
  invocation.argv.insert(invocation.argv.end(), attempt.words.begin(), attempt.words.end());
  if (gather::is_wrapper(nvcc)) gather::guard_against_loop(invocation);
  return {std::move(invocation), {}, std::move(why)};
}

std::optional<std::string> reason_to_stand_aside() {
  if (os::variable_is_on("NVCC_SHIM_DISABLE")) return "NVCC_SHIM_DISABLE is set";
  if (gather::is_inside_wrapper()) return "a shim has rewritten it already";
  return std::nullopt;
}

}  // namespace shim::plan
