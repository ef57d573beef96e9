#include "audit/presentation.hpp"
#include "base/error.hpp"
#include "cli/command_line.hpp"
#include "gather/gpus.hpp"
#include "gather/setup.hpp"
#include "os/terminal.hpp"

namespace shim::cli {
namespace {

constexpr int kGpuMissing = 1;

/// That of --require, or else the policy's.
TargetList required_targets(const Strings& lists, const CommandLine& line) {
  if (lists.empty())
    return load_policy(gather::gather_layers(line.layers(), std::nullopt)).targets.require.value;
  TargetList list = parse_target_list(join(lists, " "));
  if (list.empty() && list.gfx.empty()) line.fail("the list of --require is empty");
  return list;
}

audit::Needs needs_of(const TargetList& list, const CommandLine& line) {
  audit::Needs needs;
  for (const Image image : list.images)
    needs.insert({image.arch.gpu, !image.is_native() && image.arch.is_plain()});
  if (!list.all && !list.all_major && !list.local) return needs;

  // Only these words need a toolkit.
  const Toolkit toolkit = gather::load_setup(line.layers()).toolkit;
  if (toolkit.support.empty()) throw Error(cat(toolkit.nvcc, " does not say which targets it supports"));
  const Gpus local = list.local ? gather::local_gpus(toolkit) : Gpus();
  if (list.local && local.empty()) throw Error("'local' finds no GPU here; list the GPUs with --require");
  for (const Image image : resolve({{}, list.all, list.all_major, list.local}, toolkit.support, local))
    needs.insert({image.arch.gpu});
  return needs;
}

audit::PartialRule parse_partial_rule(const std::string& word, const CommandLine& line) {
  if (word == "auto") return audit::PartialRule::automatic;
  if (word == "allow") return audit::PartialRule::allow;
  if (word == "fail") return audit::PartialRule::fail;
  line.fail(cat("unknown rule '", word, "' for --partial; choose auto, allow or fail"));
}

}  // namespace

int audit_command(CommandLine& line) {
  Strings lists;
  std::string partial = "auto";
  bool no_jit = false;
  bool json = false;
  line.add_options()("require", po::value(&lists)->value_name("LIST"),
                     "exit with 1 unless these GPUs are served; by default those of targets.require");
  line.add_options()("no-jit", po::bool_switch(&no_jit),
                     "demand a cubin for each of them, as PTX alone will not do");
  line.add_options()(
      "partial", po::value(&partial)->value_name("auto|allow|fail"),
      "whether to pass a GPU that only some kernels serve; auto does if the file seems to pick "
      "them by GPU");
  line.add_options()("json", po::bool_switch(&json), "answer in JSON");
  const Strings paths = line.parse(1, SIZE_MAX);
  const audit::PartialRule rule = parse_partial_rule(partial, line);
  const TargetList list = required_targets(lists, line);
  const audit::Requirement required{needs_of(list, line), rule, !no_jit, {list.gfx.begin(), list.gfx.end()}};
  if (no_jit && required.empty()) line.fail("--no-jit needs GPUs; give --require, or set targets.require");

  const audit::Scan scan = audit::scan_paths(paths);
  const audit::Verdict verdict = audit::judge(scan, required);
  os::print(json ? audit::audit_json(scan, verdict) : audit::audit_table(scan, verdict));
  for (const std::string& complaint : audit::audit_complaints(scan, verdict)) os::say(complaint);
  if (!scan.unreadable.empty()) return Error::kBadInput;
  return verdict.missing.empty() && verdict.missing_gfx.empty() ? 0 : kGpuMissing;
}

}  // namespace shim::cli
