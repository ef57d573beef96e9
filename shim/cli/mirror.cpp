#include "project/mirror.hpp"
#include "cli/command_line.hpp"
#include "gather/mirror_record.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/terminal.hpp"
#include "project/build_environment.hpp"
#include "store/choice.hpp"

namespace shim::cli {

int mirror_command(CommandLine& line) {
  bool updates = false;
  line.add_options()("update", po::bool_switch(&updates),
                     "keep the mirror's toolkit and policy, and read its files again");
  const std::string directory = line.parse(1, 1)[0];
  if (directory.empty()) line.fail("the directory's name is empty");
  const fs::path mirror = os::real_path(os::expand_home(directory));
  if (!updates) {
    const store::Chosen chosen = store::choose_toolkit(line.layers(), {});
    os::say(chosen.note);
    project::make_mirror(mirror, chosen.setup);
  } else if (gather::is_mirror(mirror) && line.layers().empty()) {
    project::update_mirror(mirror);
  } else {
    line.fail("--update takes a mirror that exists, and no other option");
  }
  os::print(cat(mirror, '\n'));
  return 0;
}

}  // namespace shim::cli
