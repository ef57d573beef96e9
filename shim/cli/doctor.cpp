#include "cli/command_line.hpp"
#include "cli/commands.hpp"
#include "doctor/checks.hpp"

namespace shim {

int doctor_command(CommandLine& line) {
  bool json = false;
  line.add_options()("json", po::bool_switch(&json), "answer in JSON");
  line.parse(0, 0);
  const Diagnosis diagnosis = examine(line.layers());
  print(json ? diagnosis_json(diagnosis) : diagnosis_text(diagnosis, Painter::for_stdout()));
  return count_of(Health::fault, diagnosis) == 0 ? 0 : 1;
}

}  // namespace shim
