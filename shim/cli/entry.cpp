#include "cli/entry.hpp"

#include "base/quoting.hpp"
#include "execute/execute.hpp"
#include "gather/discovery.hpp"
#include "gather/mirror_record.hpp"
#include "hook/protocol.hpp"
#include "journal/run_channel.hpp"
#include "os/environment.hpp"
#include "os/invocation.hpp"
#include "os/planned_files.hpp"
#include "os/preload.hpp"
#include "os/terminal.hpp"
#include "passes/passes.hpp"
#include "plan/explanation.hpp"
#include "project/host_defines.hpp"
#include "store/choice.hpp"
#include "store/parts.hpp"
#include "store/store.hpp"

namespace shim::cli {
namespace {

void log_call(const plan::Plan& plan) {
  const passes::Rewrite& rewrite = plan.rewrite;
  const std::string destination = os::variable("NVCC_SHIM_LOG");
  if (!is_on(destination) || (rewrite.command.is_for(kGcc) && rewrite.changes.empty())) return;
  const std::string entry =
      cat("$ ", shell_join(rewrite.given.argv), '\n', plan::explain(plan, Painter()), '\n');
  constexpr std::string_view kStandardError[] = {"1", "-", "stderr", "true", "yes", "on"};
  if (contains(kStandardError, destination)) {
    os::say(entry);
  } else if (!os::append_to_file(os::expand_home(destination), entry)) {
    os::say(cat("warning: cannot write to NVCC_SHIM_LOG (", destination, ')'));
  }
}

/// CMake goes on to check that the compiler exists, and the hook tells it so by this file.
void stand_in_for(const gather::Arrival& arrival, const Facts& facts) {
  const fs::path root = gather::absent_toolkit_of(arrival);
  if (!facts.policy().quiet.value)
    journal::deliver_notes(
        {passes::absent_toolkit_note(root.empty() ? arrival.absent_nvcc : root, facts.toolkit())});
  for (const fs::path& mirror : facts.mirrors().in_force)
    os::write_planned({mirror / hook::kReplacedDirectory / arrival.absent_nvcc.relative_path(), ""});
}

gather::Setup setup_with_toolkit(const gather::Arrival& arrival, Downloads downloads, const Layers& flags) {
  try {
    return gather::setup_for(arrival, flags);
  } catch (const gather::NoToolkit&) {
    store::Chosen chosen = store::choose_toolkit(flags, {.may_install = downloads == Downloads::by_policy});
    if (!chosen.note.empty()) chosen.setup.notes.push_back(chosen.note);
    return std::move(chosen.setup);
  }
}

/// A build system may hide what the call prints, and `run` has to end with the command.
[[noreturn]] void refuse(const Call& call, const std::string& message) {
  journal::announce_nvcc_call();
  if (call.is_under_run()) journal::deliver_advice({message});
  throw Error(message);
}

plan::Plan plan_with_compiler(const Call& call, Downloads downloads) {
  try {
    return plan::plan_call(call);
  } catch (const Error&) {
    const bool needs_one = call.command.is_for(kNvcc) && call.work.cuda_sources > 0;
    const auto order = needs_one ? store::order_compiler(call.policy(), call.toolkit()) : std::nullopt;
    if (!order) throw;
    if (store::provide(*order,
                       downloads == Downloads::by_policy ? call.policy().install.value : Install::never))
      return plan::plan_call(call);
    refuse(call, store::offer(*order));
  }
}

[[noreturn]] void enter(gather::Arrival arrival) {
  if (gather::reason_to_stand_aside()) os::exec(gather::as_it_came(arrival));
  const gather::SystemFacts facts = facts_for(arrival, Downloads::by_policy);
  if (arrival.dialect == &kNvcc && facts.toolkit().nvcc.native() == gather::kNoNvcc)
    throw Error("the build calls nvcc, but has no toolkit; name one with --toolkit", Error::kNotFound);
  if (!arrival.absent_nvcc.empty()) stand_in_for(arrival, facts);
  if (arrival.dialect == &kNvcc) arrival.given.argv[0] = "nvcc";
  Call call =
      make_call(*arrival.dialect, std::move(arrival.given), facts, gather::absent_toolkit_of(arrival));
  if (call.work.sources > 0) std::ranges::copy(facts.setup().notes, std::back_inserter(call.notes));
  plan::Plan plan = plan_with_store(call, Downloads::by_policy);
  // A build that only asks the shim for the version, and compiles elsewhere, has not come through.
  if (!call.command.is_for(kGcc) && (call.role != Role::query || !plan.why_unchanged.empty()))
    journal::announce_nvcc_call();
  log_call(plan);
  execute::execute_call(std::move(call), std::move(plan), facts.setup());
}

}  // namespace

gather::SystemFacts facts_for(const gather::Arrival& arrival, Downloads downloads, const Layers& flags) {
  gather::Setup setup = setup_with_toolkit(arrival, downloads, flags);
  project::hold_back_defines(setup);
  return gather::SystemFacts(std::move(setup));
}

plan::Plan plan_with_store(Call& call, Downloads downloads) {
  if (const std::string fault = store::fault_of_named_gpus(call); !fault.empty()) refuse(call, fault);
  return plan_with_compiler(call, downloads);
}

void enter_as_nvcc(Strings argv) {
  os::change_environment(os::without_preload());
  enter({&kNvcc, {std::move(argv)}, gather::mirror_holding(os::invoked_path())});
}

void enter_caught(const Strings& words) {
  if (words.size() < 2) throw Error(cat(hook::kCaughtFlag, " is for the shim's own library"));
  const bool is_step = os::variable(hook::kCatchVariable) == hook::kCatchSteps;
  os::change_environment(os::without_preload());
  Strings argv(words.begin() + 1, words.end());
  if (!is_step) enter(gather::arrival_of(words[0], std::move(argv)));
  const gather::SystemFacts facts;
  execute::execute_step(plan::plan_step(make_call(kStep, {std::move(argv), {}, words[0]}, facts)));
}

}  // namespace shim::cli
