#include "cli/command_line.hpp"
#include "execute/execute.hpp"
#include "gather/discovery.hpp"
#include "gather/mirror_record.hpp"
#include "hook/programs.hpp"
#include "os/environment.hpp"
#include "os/terminal.hpp"
#include "plan/explanation.hpp"

namespace shim::cli {

int explain_command(CommandLine& line) {
  bool json = false;
  line.add_options()("json", po::bool_switch(&json), "answer in JSON");
  Strings words = line.parse_up_to_command();
  if (words.empty()) line.fail("the nvcc call to explain is missing");

  // The call may be pasted from a build log, with the path of a mirror's nvcc or of a toolkit's.
  Layers layers = line.layers();
  std::optional<fs::path> nvcc = os::find_program("nvcc");
  plan::Attempt attempt;
  if (const fs::path program = words[0]; !words[0].starts_with('-') && program.filename() == "nvcc") {
    nvcc = os::find_program(program);
    if (nvcc && program.has_parent_path() && !gather::is_shim(*nvcc))
      layers.insert(layers.begin(), assignment_layer(cat("toolkit=", *nvcc), "the command"));
    if (hook::is_absent_nvcc(program.c_str())) attempt.absent_toolkit = program.parent_path().parent_path();
    words.erase(words.begin());
  } else if (const auto path = hook::is_host_compiler_name(program.filename().c_str())
                                   ? os::find_program(program)
                                   : std::nullopt) {
    attempt.host_compiler = {*path, program};
    words.erase(words.begin());
  }
  attempt.words = std::move(words);
  const auto mirror = nvcc ? gather::mirror_holding(*nvcc) : std::nullopt;

  gather::Setup setup;
  plan::Plan plan;
  if (auto reason = plan::reason_to_stand_aside()) {
    plan = plan::plan_unchanged(attempt, gather::find_nvcc_without_policy(mirror), std::move(*reason));
  } else {
    setup = gather::load_setup(layers, mirror);
    plan = plan::plan_call(attempt, setup);
    execute::write_cache_files(plan);
  }
  os::print(json ? plan::explain_as_json(plan, setup.toolkit)
                 : plan::explain(plan, setup.toolkit, os::painter_for_stdout()));
  return 0;
}

}  // namespace shim::cli
