#pragma once

#include "base/text.hpp"
#include "cli/command_line.hpp"

namespace shim::cli {

/// The program's role when it is called as nvcc-shim. Returns the exit status.
int run_command_line(const Strings& words);

class CommandLine;

int explain_command(CommandLine& line);
int run_command(CommandLine& line);
int mirror_command(CommandLine& line);
int env_command(CommandLine& line);
int targets_command(CommandLine& line);
int audit_command(CommandLine& line);
int doctor_command(CommandLine& line);
int report_command(CommandLine& line);
int policy_command(CommandLine& line);

}  // namespace shim::cli
