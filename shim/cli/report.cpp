#include "cli/command_line.hpp"
#include "cli/commands.hpp"

namespace shim {

int report_command(CommandLine& line) { line.fail("'report' is not implemented yet"); }

}  // namespace shim
