#include "cli/command_line.hpp"
#include "cli/commands.hpp"

namespace shim {

int doctor_command(CommandLine& line) { line.fail("'doctor' is not implemented yet"); }

}  // namespace shim
