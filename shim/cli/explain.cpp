#include "cli/command_line.hpp"
#include "cli/entry.hpp"
#include "gather/mirror_record.hpp"
#include "hook/programs.hpp"
#include "os/environment.hpp"
#include "os/planned_files.hpp"
#include "os/terminal.hpp"
#include "plan/explanation.hpp"

namespace shim::cli {

int explain_command(CommandLine& line) {
  bool json = false;
  line.add_options()("json", po::bool_switch(&json), "answer in JSON");
  Strings words = line.parse_up_to_command();
  if (words.empty()) line.fail("the nvcc call to explain is missing");

  // The call may be pasted from a build log, with the path of a mirror's nvcc or of a toolkit's.
  const fs::path name = words[0];
  const auto found = os::find_program(name);
  gather::Arrival arrival{&kNvcc, {}};
  if (name.filename() == "nvcc" && name.has_parent_path() && !words[0].starts_with('-') &&
      (found || hook::is_absent_nvcc(name.c_str()))) {
    arrival = gather::arrival_of(name, words);
  } else if (found && hook::is_host_compiler_name(name.filename().c_str())) {
    arrival = gather::arrival_of(*found, words);
  } else {
    if (name.filename() != "nvcc" || words[0].starts_with('-')) words.insert(words.begin(), "nvcc");
    const auto nvcc = os::find_program("nvcc");
    arrival = {&kNvcc, {words}, nvcc ? gather::mirror_holding(*nvcc) : std::nullopt};
  }

  const auto reason = gather::reason_to_stand_aside();
  const gather::SystemFacts facts =
      reason ? gather::SystemFacts(gather::Setup()) : facts_for(arrival, Downloads::none, line.layers());
  const auto plan_it = [&] {
    Call call = make_call(*arrival.dialect, arrival.given, facts, gather::absent_toolkit_of(arrival));
    return plan_with_store(call, Downloads::none);
  };
  const plan::Plan plan =
      reason ? plan::Plan{{{&facts, arrival.given}}, gather::as_it_came(arrival), *reason} : plan_it();
  // So that the command can be pasted. The other files are a record of what was built.
  const fs::path overlays = facts.directory(Area::overlays).value_or("/dev/null");
  for (const PlannedFile& file : plan.files) {
    if (lies_within(file.path, overlays)) os::write_planned(file);
  }
  std::ranges::for_each(plan.cache_files, os::write_cache_file);
  os::print(json ? plan::explain_as_json(plan) : plan::explain(plan, os::painter_for_stdout()));
  return 0;
}

}  // namespace shim::cli
