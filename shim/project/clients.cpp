#include "project/clients.hpp"

#include <set>

#include "command/nvcc_parser.hpp"
#include "gather/machine.hpp"
#include "gather/mirror_record.hpp"
#include "hook/protocol.hpp"
#include "os/environment.hpp"
#include "project/cache_in_front.hpp"
#include "project/cmake.hpp"
#include "project/configure_probe.hpp"
#include "project/host_defines.hpp"
#include "project/mirror_paths.hpp"
#include "project/pytorch.hpp"
#include "project/sccache.hpp"
#include "project/stamps.hpp"
#include "project/upkeep.hpp"
#include "project/version_query.hpp"

namespace shim::project {
namespace {

/// The policy's -D have taken its place, and it would undo the build's own -U.
passes::Change drop_defines_header(const passes::Rewrite& rewrite, const gather::Setup& /*setup*/) {
  passes::Change change{"defines", {"the mirror"}, "this compile is given the defines themselves"};
  change.affects_output = false;
  const Arguments& arguments = rewrite.command.arguments;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (arguments[i].is("pre-include") && mirror_of_header(arguments[i].value)) change.edits.push_back({i});
  }
  return change;
}

/// In a shell that has evaluated `env`, nothing takes a define away from host files.
passes::Change warn_of_lone_undefine(const passes::Rewrite& rewrite, const gather::Setup& setup) {
  if (!os::variable(hook::kCatchVariable).empty() || without_host_defines().empty()) return {};
  for (const Argument& argument : rewrite.command.arguments) {
    const auto is_named = [&argument](const auto& define) {
      return macro_name(define.value) == argument.value;
    };
    if (!argument.is("undefine-macro") || std::ranges::none_of(setup.policy.defines, is_named)) continue;
    return {.rule = "defines",
            .place = {},
            .warning =
                cat("the build's -U", argument.value, " does not reach the policy's define in host files; ",
                    "build under 'nvcc-shim run', or set 'intercept: on'")};
  }
  return {};
}

/// What keeps the files that this call relies on from being pruned.
PlannedFiles upkeep_for(const passes::Rewrite& rewrite, const gather::Setup& setup,
                        const PlannedFiles& planned) {
  std::set<fs::path> in_use;
  for (const PlannedFile& file : planned) {
    for (fs::path directory = file.path.parent_path(); directory.has_relative_path();
         directory = directory.parent_path()) {
      if (directory.parent_path().filename() == "overlays") in_use.insert(directory);
    }
  }
  PlannedFiles files;
  const auto mirrors = gather::mirrors_in_force(setup.mirror);
  if (!mirrors.empty() && is_stable_mirror(mirrors.front())) {
    const fs::path& mirror = mirrors.front();
    in_use.insert(mirror / gather::kRecordDirectory);
    if (is_configure_probe(rewrite)) {
      files = backup_for_cmake(mirror);
      files.push_back(hold_for_tree(mirror, tree_being_configured()));
    }
  }
  for (const fs::path& directory : in_use) files.push_back(mark_of_use(directory));
  return files;
}

}  // namespace

void amend_for_clients(passes::Rewrite& rewrite, const gather::Setup& setup) {
  if (rewrite.work.phases.empty()) return;
  for (const auto amendment :
       {drop_defines_header, warn_of_lone_undefine, keep_mirror_out_of_program, link_through_mirror,
        stand_in_for_cmakes_gpus, harden_extension, warn_through_sccache}) {
    rewrite.take(amendment(rewrite, setup), setup.policy);
  }
}

std::vector<OutputEdit> plan_for_clients(const passes::Rewrite& rewrite, const gather::Setup& setup,
                                         PlannedFiles& files) {
  const PlannedFiles upkeep = upkeep_for(rewrite, setup, files);
  const auto rewrite_call = [&](const Strings& words) {
    passes::Rewrite other =
        passes::rewrite(read_call(words), setup.toolkit, setup.policy, gather::ThisMachine(setup.toolkit),
                        {rewrite.cures, gather::mirrors_in_force(setup.mirror)});
    amend_for_clients(other, setup);
    return other;
  };
  std::vector<OutputEdit> edits;
  const auto add = [&edits](std::optional<OutputEdit> edit) {
    if (edit) edits.push_back(std::move(*edit));
  };
  add(plan_dependencies(rewrite, setup, files));
  add(mark_for_cache_in_front(rewrite, setup, rewrite_call));
  if (rewrite.command.driver == Driver::nvcc) {
    add(edit_version_answer(rewrite, setup));
    add(edit_cmake_identification(rewrite, setup.toolkit));
  }
  files.insert(files.end(), upkeep.begin(), upkeep.end());
  return edits;
}

}  // namespace shim::project
