// reproducible: keeps nvcc's process ID, which is in its temporary names and in some symbols, out of the
// output.

#include <set>

#include "base/digest.hpp"
#include "facts/change.hpp"
#include "passes/host_flags.hpp"

namespace shim::passes {
namespace {

/// Objects that are linked together need different seeds, even if they come from one source.
std::string seed_for(const Command& command) {
  std::string identity;
  for (const Argument& argument : command.arguments) {
    if (argument.is_input() || argument.is(Meaning::output) || argument.is("output-directory") ||
        argument.is(Meaning::define)) {
      identity += cat(argument.value, '\n');
    }
  }
  return "0x" + fingerprint(identity).substr(0, 8);
}

void fix_seed(Change& change, const Call& call) {
  if (call.work.cuda_sources == 0 || call.command.has("frandom-seed")) return;
  if (call.toolkit().lists_option("frandom-seed")) {
    change.additions.push_back(make_argument("frandom-seed", seed_for(call.command)));
  } else {
    change.note = cat("CUDA ", call.toolkit().version,
                      " has no --frandom-seed, so a source that defines nothing with external linkage is not "
                      "reproducible");
  }
}

bool has_sources_of_one_name(const Work& work) {
  std::set<fs::path> stems;
  return work.sources > 1 && !std::ranges::all_of(work.inputs, [&stems](const fs::path& input) {
           return input.extension() == ".o" || input.extension() == ".a" || stems.insert(input.stem()).second;
         });
}

/// --keep names the intermediate files after the sources, so each call needs a directory to itself.
void keep_in_scratch_directory(Change& change, const Call& call) {
  if (has_sources_of_one_name(call.work)) {
    change.warning =
        "two sources of one name cannot be compiled reproducibly in one call; compile each with -c";
    return;
  }
  const auto directory = call.facts->scratch_path(join(call.command.arguments, " "));
  if (!directory) {
    change.warning = "this call is not reproducible, since no private directory can be made under /tmp";
    return;
  }
  change.scratch_directory = *directory;
  change.set_single(call.command, make_argument("keep-dir", *directory));
  change.additions.push_back(make_argument("keep"));
  change.additions.push_back(for_host_compiler(cat("-fdebug-prefix-map=", *directory, "=.")));
}

void fix_temporary_names(Change& change, const Call& call) {
  if (call.command.has("keep")) return;  // the names are fixed already
  const Argument* output = call.command.last(Meaning::output);
  if (!stops_at_objects(call.command) || output == nullptr) {
    keep_in_scratch_directory(change, call);
  } else if (!call.command.has("objdir-as-tempdir")) {
    // These names start with the object's, so calls can share a directory, and compiler caches still hit.
    change.additions.push_back(make_argument("objdir-as-tempdir"));
  }
}

/// Nothing can be written beside /dev/null, and nothing there will be compared.
bool writes_to_device(const Command& command) {
  const Argument* output = command.last(Meaning::output);
  return output != nullptr &&
         (output->value == "-" || output->value.starts_with("/proc/") ||
          (output->value.starts_with("/dev/") && !output->value.starts_with("/dev/shm/")));
}

}  // namespace

Change make_reproducible(const Call& call) {
  const auto& [is_wanted, place] = call.policy().reproducible;
  const Work& work = call.work;
  if (!is_wanted || call.role == Role::identification || work.includes(Phase::preprocess)) return {};
  if (writes_to_device(call.command) || (stops_at_objects(call.command) && work.cuda_sources == 0)) return {};
  Change change{"reproducible", place, "nvcc would write its process ID into the output"};
  fix_seed(change, call);
  fix_temporary_names(change, call);
  return change;
}

}  // namespace shim::passes
