#include "base/error.hpp"
#include "cli/command_line.hpp"
#include "gather/setup.hpp"
#include "gather/system_facts.hpp"
#include "os/terminal.hpp"
#include "passes/rewrite.hpp"
#include "targets/migration.hpp"
#include "targets/serving.hpp"

namespace shim::cli {
namespace {

/// These need no toolkit. Each compile fits them to its own Clang.
int print_gfx_targets(GfxTargets targets, const Policy& policy, const std::string& format) {
  for (const Gfx& required : policy.targets.require.value.gfx) {
    if (!is_served(required, targets)) targets.push_back(required);
  }
  if (targets.empty()) throw Error("the list has none of AMD's GPUs; name them like gfx90a or gfx90a:xnack+");
  const std::string list = format_target_list(with_matching_features(targets), format);
  if (list.empty()) throw Error(cat("a list for ", format, " cannot hold ", join(targets, " ")));
  os::print(list + '\n');
  return 0;
}

}  // namespace

int targets_command(CommandLine& line) {
  std::string format = "torch";
  const std::string formats = join(kListFormats, ", ");
  line.add_options()("format", po::value(&format)->value_name("FORMAT"),
                     (formats + "; default: torch").c_str());
  const std::string list = join(line.parse(0, SIZE_MAX), " ");
  if (!contains(kListFormats, format))
    line.fail(cat("unknown format '", format, "'; choose one of ", formats));

  const bool is_cmakes = format == "cmake" || has_substring(lowercase(list), "-real") ||
                         has_substring(lowercase(list), "-virtual");
  const TargetList named = parse_target_list(list, is_cmakes ? BareNumber::as_in_cmake : BareNumber::cubin);
  const Policy own = load_policy(gather::gather_layers(line.layers(), std::nullopt));
  if (const TargetList& chosen = named.empty() && named.gfx.empty() ? own.targets.only.value : named;
      format == "hip" || (chosen.empty() && !chosen.gfx.empty()))
    return print_gfx_targets(chosen.gfx, own, format);

  // The answer is what a compile would build under `targets.only: LIST`, so that the two never disagree.
  gather::Setup setup = gather::load_setup(line.layers());
  if (setup.toolkit.support.empty())
    throw Error(cat(setup.toolkit.nvcc, " does not say which targets it supports"));
  Policy& policy = setup.policy;
  if (!named.empty()) policy.targets.only = {named, {"the list"}};
  const gather::SystemFacts facts(setup);
  const passes::Rewrite result = passes::rewrite_all_targets(facts);

  for (const AppliedChange& change : result.changes) {
    if (change.rule == "targets.unsupported" && !policy.quiet.value) os::say(change.reason);
  }
  for (const std::string& note : result.notes) {
    if (note.starts_with("warning:")) os::say(note);
  }
  const Images images = fit_to_format(result.images_after, format, setup.toolkit.support);
  Images wanted = result.images_after;
  if (policy.targets.ptx.value == PtxPolicy::highest && std::ranges::all_of(images, &Image::is_native))
    std::erase_if(wanted, serves_later_gpus);  // each compile adds it
  const Images refused = left_out_by_format(wanted, images, format);
  const std::string refusal = cat("a list for ", format, " cannot hold ", join(spell_images(refused), " "));
  if (images.empty()) throw Error(refusal + ", and no target is left");
  if (!refused.empty() && !policy.quiet.value) os::say(refusal);
  if (const std::string lost = lost_by(wanted, images, setup.toolkit.support); !lost.empty())
    os::say("warning: no code is left for " + lost);
  os::print(format_target_list(images, format) + '\n');
  return 0;
}

}  // namespace shim::cli
