#pragma once

#include <span>

#include "base/text.hpp"
#include "cli/command_line.hpp"

namespace shim::cli {

/// The program's role when it is called as nvcc-shim. Returns the exit status.
int run_command_line(const Strings& words);

struct Subcommand {
  std::string_view name;
  std::string_view arguments;  ///< for the help, and for completion
  std::string_view summary;
  int (*run)(CommandLine&);
};

std::span<const Subcommand> subcommands();
/// Null if there is none of that name.
const Subcommand* find_subcommand(std::string_view name);
/// Reads the options that stand before the command, and runs it.
int dispatch(CommandLine& global);

/// The answer to `nvcc-shim --complete WORD...`, whose last word is the one under the cursor. Its first line
/// is what the shell adds: "nothing", "files", "directories", or "command N" if word N starts a command of
/// its own. Each further line is a candidate, with its summary after a tab. The shell picks those that match.
std::string complete(const Strings& words);

int explain_command(CommandLine& line);
int run_command(CommandLine& line);
int mirror_command(CommandLine& line);
int env_command(CommandLine& line);
int targets_command(CommandLine& line);
int toolkit_command(CommandLine& line);
int audit_command(CommandLine& line);
int doctor_command(CommandLine& line);
int report_command(CommandLine& line);
int policy_command(CommandLine& line);

}  // namespace shim::cli
