#include "cli/step.hpp"

#include "cures/step_edits.hpp"
#include "os/environment.hpp"
#include "os/invocation.hpp"
#include "scheduler/scheduler.hpp"

namespace shim::cli {

void enter_step(const Invocation& step) {
  const std::string names = os::variable(cures::kStepEditsVariable);
  const auto words = split(names, " ");
  const Strings edits(words.begin(), words.end());
  cures::edit_step_files(edits, step.argv, cures::StepMoment::before);
  std::optional<os::Exit> exit = scheduler::schedule_step(step);
  if (!exit && edits.empty()) os::exec(step);
  if (!exit) exit = os::Child(step, os::Child::Reach::child).wait();
  os::show(exit->printed);
  if (exit->wait_status == 0) cures::edit_step_files(edits, step.argv, cures::StepMoment::after);
  os::exit_like(exit->wait_status);
}

}  // namespace shim::cli
