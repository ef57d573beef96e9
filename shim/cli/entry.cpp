#include "cli/entry.hpp"

#include "base/quoting.hpp"
#include "cli/step.hpp"
#include "execute/execute.hpp"
#include "gather/discovery.hpp"
#include "gather/mirror_record.hpp"
#include "hook/programs.hpp"
#include "journal/run_channel.hpp"
#include "os/environment.hpp"
#include "os/invocation.hpp"
#include "os/planned_files.hpp"
#include "os/preload.hpp"
#include "os/terminal.hpp"
#include "plan/explanation.hpp"

namespace shim::cli {
namespace {

void log_call(const plan::Attempt& attempt, const plan::Plan& plan, const Toolkit& toolkit) {
  if (!os::variable_is_on("NVCC_SHIM_LOG") || (attempt.host_compiler && plan.rewrite.changes.empty())) return;
  const std::string destination = os::variable("NVCC_SHIM_LOG");
  const std::string entry =
      cat("$ ", attempt.host_compiler ? attempt.host_compiler->second : "nvcc", ' ',
          shell_join(attempt.words), '\n', plan::explain(plan, toolkit, Painter()), '\n');
  constexpr std::string_view kStandardError[] = {"1", "-", "stderr", "true", "yes", "on"};
  if (contains(kStandardError, destination)) {
    os::say(entry);
  } else if (!os::append_to_file(os::expand_home(destination), entry)) {
    os::say(cat("warning: cannot write to NVCC_SHIM_LOG (", destination, ')'));
  }
}

/// A configured tree, or a path in a Makefile, holds on to its toolkit, as its -I and -L do.
void warn_of_ignored_choice(const gather::Setup& setup) {
  const std::string chosen = os::variable(gather::kChosenToolkitVariable);
  if (chosen.empty() || chosen == setup.toolkit.bin) return;
  const Toolkit& toolkit = setup.toolkit;
  journal::deliver_notes({cat(
      "warning: the build ", setup.mirror ? "was configured with" : "calls", " CUDA ", toolkit.version, " (",
      toolkit.nvcc, ") and keeps it, though you chose the toolkit of ", chosen, "; ",
      setup.mirror ? "configure it afresh under 'run'" : "give the build that path, or \"$CUDA_HOME\"")});
}

[[noreturn]] void handle(plan::Attempt attempt, const gather::Setup& setup) {
  plan::Plan plan = plan::plan_call(attempt, setup);
  // A build that only asks the shim for the version, and compiles elsewhere, has not come through.
  const bool is_query = plan.rewrite.work.phases.empty() && plan.why_unchanged.empty();
  if (!attempt.host_compiler && !is_query) {
    journal::announce_nvcc_call();
    warn_of_ignored_choice(setup);
  }
  log_call(attempt, plan, setup.toolkit);
  execute::execute(std::move(attempt), std::move(plan), setup);
}

[[noreturn]] void enter_through_link(plan::Attempt attempt, const std::optional<fs::path>& mirror) {
  if (auto reason = plan::reason_to_stand_aside())
    os::exec(plan::plan_unchanged(attempt, gather::find_nvcc_without_policy(mirror), std::move(*reason))
                 .invocation);
  handle(std::move(attempt), gather::load_setup({}, mirror));
}

gather::Setup setup_with_toolkit(const fs::path& nvcc) {
  return gather::load_setup({assignment_layer(cat("toolkit=", nvcc), "the build")});
}

[[noreturn]] void enter_installed_nvcc(const fs::path& nvcc, plan::Attempt attempt) {
  if (gather::is_shim(nvcc)) enter_through_link(std::move(attempt), gather::mirror_holding(nvcc));
  if (auto reason = plan::reason_to_stand_aside())
    os::exec(plan::plan_unchanged(attempt, nvcc, std::move(*reason)).invocation);
  handle(std::move(attempt), setup_with_toolkit(nvcc));
}

[[noreturn]] void enter_absent_nvcc(const fs::path& nvcc, const std::string& name, plan::Attempt attempt) {
  // A search of PATH has only got as far as a directory that does not exist.
  if (const auto next = contains(name, '/') ? std::nullopt : os::find_program(name))
    enter_installed_nvcc(*next, std::move(attempt));
  if (os::variable_is_on("NVCC_SHIM_DISABLE")) throw os::cannot_run({{nvcc}}, ENOENT);

  const gather::Setup setup = gather::load_setup({});
  const bool has_own_root = nvcc != hook::kDistrosNvcc;
  if (has_own_root) attempt.absent_toolkit = nvcc.parent_path().parent_path();
  if (!setup.policy.quiet.value)
    journal::deliver_notes(
        {passes::absent_toolkit_note(has_own_root ? attempt.absent_toolkit : nvcc, setup.toolkit)});
  for (const fs::path& mirror : gather::mirrors_in_force({}))
    os::write_planned({mirror / hook::kReplacedDirectory / nvcc.relative_path(), ""});
  handle(std::move(attempt), setup);
}

/// The nvcc beside the headers that a host compile is given. Its cures have to fit those.
std::optional<fs::path> nvcc_of_headers(const Strings& words) {
  for (std::string_view word : words) {
    for (const std::string_view option : {"-I", "-isystem"})
      word.remove_prefix(word.starts_with(option) ? option.size() : 0);
    if (!word.starts_with('/') || !(word.ends_with("/include") || word.ends_with("/include/"))) continue;
    const fs::path nvcc = cat(word.substr(0, word.rfind("/include")), "/bin/nvcc");
    if (os::is_program(nvcc) && !gather::is_wrapper(nvcc) &&
        os::path_exists(fs::path(word) / "cuda_runtime_api.h") && !gather::is_shim(nvcc))
      return nvcc;
  }
  return std::nullopt;
}

[[noreturn]] void enter_host_compiler(plan::Attempt attempt) {
  if (auto reason = plan::reason_to_stand_aside())
    os::exec(plan::plan_unchanged(attempt, {}, std::move(*reason)).invocation);
  const auto nvcc = nvcc_of_headers(attempt.words);
  handle(std::move(attempt), nvcc ? setup_with_toolkit(*nvcc) : gather::load_setup({}));
}

}  // namespace

void enter_as_nvcc(const Strings& words) {
  os::change_environment(os::without_preload());
  enter_through_link({words}, gather::mirror_holding(os::invoked_path()));
}

void enter_caught(const Strings& words) {
  if (words.size() < 2) throw Error(cat(hook::kCaughtFlag, " is for the shim's own library"));
  const bool is_step = os::variable(hook::kCatchVariable) == hook::kCatchSteps;
  os::change_environment(os::without_preload());

  const fs::path program = words[0];
  const std::string& name = words[1];
  if (is_step) enter_step({{words.begin() + 1, words.end()}, {}, program});
  plan::Attempt attempt{{words.begin() + 2, words.end()}};
  if (program.filename() != "nvcc") {
    attempt.host_compiler = {program, name};
    enter_host_compiler(std::move(attempt));
  }
  if (hook::is_absent_nvcc(program.c_str())) enter_absent_nvcc(program, name, std::move(attempt));
  enter_installed_nvcc(fs::absolute(program), std::move(attempt));
}

}  // namespace shim::cli
