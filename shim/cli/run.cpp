#include "base/quoting.hpp"
#include "cli/build_setup.hpp"
#include "cli/command_line.hpp"
#include "hook/protocol.hpp"
#include "journal/run_channel.hpp"
#include "journal/views.hpp"
#include "os/child.hpp"
#include "os/invocation.hpp"
#include "os/preload.hpp"
#include "os/terminal.hpp"
#include "project/pytorch.hpp"
#include "store/consent.hpp"

namespace shim::cli {
namespace {

constexpr auto kNoteInterval = std::chrono::milliseconds(100);

/// Says only what is known. Most often nothing needed compiling, and a build that failed has its own cause.
std::string explain_silence(const Invocation& build, const journal::Messages& messages,
                            const fs::path& mirror, bool has_failed) {
  std::string fact = "no nvcc call came through the shim";
  const std::string remedy = cat("; if the build did call one, point it at ", mirror / "bin/nvcc");
  if (!build.environment.contains(hook::kProgramVariable))
    return cat(fact, ". Without intercept, one that is not looked up on PATH is not seen", remedy);
  Strings blind = messages.unwatched;
  if (const auto program = os::find_program_for(build); program && os::is_out_of_reach(*program))
    blind.insert(blind.begin(), *program);
  if (blind.empty()) return has_failed ? "" : fact;
  return cat(fact, ". The shim's library cannot be loaded into ", without_controls(blind.front()),
             ", so what that starts may not be seen", remedy);
}

void sum_up(const journal::Messages& messages, const journal::Build& calls, const Policy& policy) {
  if (policy.quiet.value) return;
  Strings cures = policy.compat.value.listed;
  cures.insert(cures.end(), messages.cures.begin(), messages.cures.end());
  // A cure that is not for every file arrives as "auto".
  if (!messages.cures.empty() && messages.cures != Strings{"auto"}) {
    os::say(cat("this build needed cures; to apply them in ",
                contains(cures, "auto") ? "fewer attempts" : "one attempt", ", set compat: [",
                join(cures, ", "), ']'));
  }
  if (!calls.compiles.empty() || calls.other_calls > 0)
    os::say(journal::summarise(calls) + "; see 'nvcc-shim report'");
}

int run_build(const Strings& command, const Layers& flags, const std::string& retry) {
  const store::SharedAnswer answer;
  const project::BuildCommand known(command);
  const auto [setup, prepared, advice] = set_up_build(flags, known, retry);
  const fs::path& mirror = prepared.mirror;
  journal::RunChannel channel(mirror, command);
  Invocation build{command, prepared.environment};
  build.environment.merge(channel.variables());

  os::Child child(os::redirected(build), os::Child::Reach::child);
  std::optional<os::Exit> exit;
  for (; !exit; channel.receive()) exit = child.wait(kNoteInterval);
  channel.finish(os::shell_status(exit->wait_status));
  prepared.stamps.set_back_unused();

  const journal::Messages& messages = channel.messages();
  const journal::Build calls = channel.build();
  const bool has_failed = exit->wait_status != 0;
  journal::announce_nvcc_call();  // a `run` above this one has nothing to add
  // A build tool that clears the environment still leaves its calls in the journal.
  if (!messages.saw_nvcc && !calls.has_nvcc_calls())
    os::say(explain_silence(build, messages, mirror, has_failed));
  sum_up(messages, calls, setup.policy);
  os::say(join(messages.advice, "\n"));
  os::say(project::python_verdict(known, setup, calls, has_failed));
  if (has_failed) os::say(advice);
  return exit->wait_status;
}

}  // namespace

int run_command(CommandLine& line) {
  bool installs = false;
  line.add_options()("install", po::bool_switch(&installs),
                     "download what the build lacks; the same as --set install=always");
  const Strings command = line.parse_up_to_command();
  if (command.empty()) line.fail("the command to run is missing");
  if (command[0].starts_with('-')) line.fail(cat("unknown option '", command[0], "'"));
  Layers flags = line.layers();
  if (installs) flags.push_back(assignment_layer("install=always", "--install"));
  const std::string retry = cat("nvcc-shim run --install ", line.layer_words(), "-- ", shell_join(command));
  os::exit_like(run_build(command, flags, retry));
}

}  // namespace shim::cli
