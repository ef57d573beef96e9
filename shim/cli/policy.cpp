#include "cli/command_line.hpp"
#include "cures/table.hpp"
#include "gather/setup.hpp"
#include "os/terminal.hpp"
#include "policy/keys.hpp"
#include "policy/presets.hpp"

namespace shim::cli {
namespace {

/// A preset's first line is a comment that says what it is for.
std::string list_presets() {
  std::vector<Strings> rows;
  for (const Preset& preset : presets())
    rows.push_back({cat(preset.name), cat(text_after(preset.text, "# ", "\n"))});
  return format_table(rows);
}

Policy checked_policy(const Layers& layers) {
  Policy policy = load_policy(layers);
  cures::check_cures(policy);
  return policy;
}

std::string list_cures(const Policy& policy) {
  std::vector<Strings> rows;
  const auto table = cures::table_of(policy);
  for (const cures::Cure& cure : table->cures) {
    const auto cuda = std::ranges::find(cure.when.parts, Fact::cuda, &Condition::fact);
    rows.push_back({cure.name, cuda != cure.when.parts.end() ? cuda->range->spelling() : "any",
                    replace_all(cure.summary, "`", "")});
  }
  return format_table(rows);
}

}  // namespace

int policy_command(CommandLine& line) {
  bool wants_presets = false;
  bool wants_cures = false;
  Strings to_check;
  line.add_options()("presets", po::bool_switch(&wants_presets), "list the built-in presets");
  line.add_options()("cures", po::bool_switch(&wants_cures), "list the cures of old source");
  line.add_options()("check", po::value(&to_check)->value_name("FILE|PRESET"), "check a policy on its own");
  Layers layers;
  for (const std::string& file : line.parse(0, 1)) layers.push_back(policy_layer(file, "policy"));
  layers.insert(layers.begin(), line.layers().begin(), line.layers().end());

  if (wants_presets) os::print(list_presets());
  if (wants_cures) os::print(list_cures(load_policy(gather::gather_layers(layers, {}))));
  for (const std::string& file : to_check) {
    checked_policy({policy_layer(file, "--check")});
    os::print(file + " is a valid policy\n");
  }
  if (!wants_presets && !wants_cures && to_check.empty())
    os::print(describe_policy(checked_policy(gather::gather_layers(layers, {}))));
  return 0;
}

}  // namespace shim::cli
