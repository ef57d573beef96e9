#include "cli/command_line.hpp"
#include "cli/commands.hpp"

namespace shim {

int audit_command(CommandLine& line) { line.fail("'audit' is not implemented yet"); }

}  // namespace shim
