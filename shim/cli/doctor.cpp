#include "cli/command_line.hpp"
#include "doctor/checks.hpp"
#include "os/terminal.hpp"

namespace shim::cli {

int doctor_command(CommandLine& line) {
  bool json = false;
  line.add_options()("json", po::bool_switch(&json), "answer in JSON");
  line.parse(0, 0);
  const doctor::Diagnosis diagnosis = doctor::examine(line.layers());
  os::print(json ? doctor::diagnosis_json(diagnosis)
                 : doctor::diagnosis_text(diagnosis, os::painter_for_stdout()));
  return doctor::count_of(doctor::Health::fault, diagnosis) == 0 ? 0 : 1;
}

}  // namespace shim::cli
