#include "cli/commands.hpp"

#include "cli/command_line.hpp"
#include "os/environment.hpp"
#include "os/preload.hpp"
#include "os/terminal.hpp"

namespace shim::cli {
namespace {

constexpr Subcommand kSubcommands[] = {
    {"run", "[--] COMMAND...", "Run a whole build through the shim", run_command},
    {"--explain", "[--json] [--] [nvcc] ARGS...", "Show what would become of an nvcc call, and why",
     explain_command},
    {"mirror", "DIR", "Make a CUDA_HOME whose nvcc is the shim", mirror_command},
    {"env", "[--shell sh|bash|zsh|fish|github]", "Print the settings of 'run', for eval", env_command},
    {"targets", "[--format FORMAT] [LIST]", "Fit a target list to the toolkit, and spell it for a tool",
     targets_command},
    {"toolkit", "list | install RELEASE [LIBRARY...] | remove RELEASE",
     "List CUDA toolkits, or install or remove one of the shim's own", toolkit_command},
    {"audit", "[--require LIST] [--json] FILE...",
     "Show which GPUs can run an object, library, program or wheel", audit_command},
    {"doctor", "[--json]", "Check the toolkit, compilers, PATH, caches and policy, and give cures",
     doctor_command},
    {"report", "[--json | --trace FILE]", "Show where the last 'run' spent time and memory", report_command},
    {"policy", "[--presets | --check FILE|PRESET | FILE|PRESET]",
     "Show the policy in force, with the origin of each value", policy_command},
};

std::string overview() {
  std::vector<Strings> rows;
  for (const Subcommand& command : kSubcommands)
    rows.push_back({cat("  ", command.name), std::string(command.summary)});
  return cat(
      "usage: nvcc-shim [OPTIONS] COMMAND [ARGUMENTS]\n\n",
      "A drop-in nvcc that fits each call to the toolkit. Through a link named nvcc, it is that nvcc.\n\n",
      "Commands ('nvcc-shim help COMMAND' says more):\n", format_table(rows),
      "  --version  Show the release of nvcc-shim");
}

int dispatch_words(const Strings& words) {
  CommandLine global(overview(), words, {});
  return dispatch(global);
}

}  // namespace

std::span<const Subcommand> subcommands() { return kSubcommands; }

const Subcommand* find_subcommand(std::string_view name) {
  const Subcommand* command =
      std::ranges::find(kSubcommands, name == "explain" ? "--explain" : name, &Subcommand::name);
  return command == std::end(kSubcommands) ? nullptr : command;
}

int dispatch(CommandLine& global) {
  bool json = false;  // may stand before --explain
  global.add_options()("json", po::bool_switch(&json), "answer in JSON, where the command can");
  Strings rest = global.parse_up_to_command();
  if (rest.empty()) global.fail("a command is missing; try 'nvcc-shim --help'");
  if (rest[0] == "help") {
    const bool has_topic = rest.size() > 1 && !rest[1].starts_with("-h") && !rest[1].ends_with("help");
    return dispatch_words(has_topic ? Strings{rest[1], "--help"} : Strings{"--help"});
  }
  const std::string name = rest[0];
  if (name == "--version") {
    os::print("nvcc-shim " NVCC_SHIM_VERSION "\n");
    return 0;
  }
  const Subcommand* command = find_subcommand(name);
  if (command == nullptr) {
    std::vector<std::string_view> names = {"help", "explain", "--version"};
    for (const Subcommand& known : kSubcommands) names.push_back(known.name);
    global.fail(cat("unknown command '", name, "'", did_you_mean(name, names, "; try 'nvcc-shim help'")));
  }
  rest.erase(rest.begin());
  if (json) rest.insert(rest.begin(), "--json");
  CommandLine line(cat("usage: nvcc-shim ", command->name, " [OPTIONS] ", command->arguments, "\n\n",
                       command->summary, '.'),
                   std::move(rest), global.layers());
  return command->run(line);
}

int run_command_line(const Strings& words) {
  os::change_environment(os::without_preload());  // our probes ask the real compilers
  if (!words.empty() && words[0] == "--complete") {
    os::print(complete({words.begin() + 1, words.end()}));
    return 0;
  }
  try {
    return dispatch_words(words);
  } catch (const HelpShown&) {
    return 0;
  }
}

}  // namespace shim::cli
