// Clang's `native`, and the targets of HIP, none of which can be migrated.

#include "base/error.hpp"
#include "command/clang.hpp"
#include "facts/clang.hpp"
#include "passes/passes.hpp"

namespace shim::passes {
namespace {

constexpr int kFirstWithNative = 16;
constexpr int kFirstWithLists = 15;

/// The driver numbers gfx90a as 90010.
GfxTargets local_gfx(const Facts& facts) {
  const fs::path nodes = "/sys/class/kfd/kfd/topology/nodes";
  constexpr std::string_view kDigits = "0123456789abcdef";
  GfxTargets gpus;
  for (const std::string& node : facts.names_in(nodes)) {
    const std::string properties = facts.text_of(nodes / node / "properties").value_or("");
    const auto number =
        parse_number<unsigned>(text_after(properties, "gfx_target_version ", "\n")).value_or(0);
    const auto gpu =
        parse_gfx(cat("gfx", number / 10000, kDigits[number / 100 % 100 % 16], kDigits[number % 100 % 16]));
    if (gpu && !contains(gpus, *gpu)) gpus.push_back(*gpu);
  }
  return gpus;
}

GfxTargets own_gfx(const Call& call) {
  const GfxTargets local = local_gfx(*call.facts);
  return local.empty() ? call.policy().targets.native.value.gfx : local;
}

GfxTargets resolve_gfx(const TargetList& list, const Call& call) {
  GfxTargets targets = list.local ? own_gfx(call) : GfxTargets();
  targets.insert(targets.end(), list.gfx.begin(), list.gfx.end());
  return targets;
}

template <class Items>
Strings names_of(const Items& items) {
  Strings names;
  for (const auto& item : items) names.push_back(cat(item));
  return names;
}

Strings named_archs(const Command& command) {
  Strings names;
  for (const auto& [name, asker] : offload_archs(command)) names.push_back(name);
  return names;
}

/// hipcc reads more spellings than the Clang behind it.
bool is_misspelled(const Argument& argument, const Call& call) {
  return argument.option == &kOffloadArch &&
         (has_substring(argument.words[0], "-amdgpu-target=") || argument.value.empty() ||
          argument.value.find_first_of(clang_version(call) < kFirstWithLists ? ",; " : "; ") !=
              std::string::npos);
}

/// Takes out the targets that Clang cannot build, and the features that their processors lack. Returns the
/// first.
Strings remove_unknown(Strings& names, const Call& call) {
  const Strings known = known_to_clang(call, names);
  Strings lost;
  for (const std::string& name : std::exchange(names, {})) {
    const Strings kept =
        contains(known, name) ? Strings{name} : known_to_clang(call, {name.substr(0, name.find(':'))});
    if (kept.empty()) lost.push_back(name);
    if (!kept.empty() && !contains(names, kept[0])) names.push_back(kept[0]);
  }
  return lost;
}

GfxTargets parse_all(const Strings& names) {
  GfxTargets targets;
  for (const std::string& name : names) {
    if (auto gfx = parse_gfx(name)) targets.push_back(std::move(*gfx));
  }
  return targets;
}

Change with_archs(Change change, const Call& call, const Strings& names) {
  const Strings before = named_archs(call.command);
  if (std::ranges::is_permutation(before, names)) return {};
  write_offload_archs(change, call.command, names);
  change.note = cat("targets ", before.empty() ? "" : join(before, " ") + " -> ", join(names, " "), ": ",
                    change.reason);
  return change;
}

/// Device code alone is bundled too, unless it is text.
bool takes_one_target(const Command& command) {
  return command.has_trait(kOneTarget) &&
         std::ranges::any_of(command.arguments, [](const Argument& argument) {
           return argument.words[0] == "-S" || argument.words[0] == "-emit-llvm" ||
                  argument.is(Meaning::preprocess) || argument.words[0] == "--no-gpu-bundle-output";
         });
}

}  // namespace

Change respell_offload_archs(const Call& call) {
  const auto needs_it = [&call](const Argument& argument) { return is_misspelled(argument, call); };
  if (std::ranges::none_of(call.command.arguments, needs_it)) return {};
  Change change{"targets.unsupported", call.policy().targets.unsupported.place,
                "Clang does not read this spelling"};
  write_offload_archs(change, call.command, named_archs(call.command));
  return change;
}

Change resolve_offload_native(const Call& call) {
  Strings names = named_archs(call.command);
  if (std::erase(names, "native") == 0) return {};
  const auto& [native, place] = call.policy().targets.native;
  const bool has_gpu = call.is_hip() ? !local_gfx(*call.facts).empty() : !call.facts->gpus().empty();
  Strings own = call.is_hip() ? names_of(own_gfx(call)) : Strings();
  if (!call.is_hip()) {
    const TargetList& only = call.policy().targets.only.value;
    const TargetList& list = has_gpu          ? TargetList{.images = {}, .local = true}
                             : native.empty() ? only
                                              : native;
    for (const Image& image : resolve(list, call.toolkit().support, call.facts->gpus()))
      own.push_back(cat("sm_", image.arch));
  }
  // Later passes must see what it stands for, where they have something to add or to replace.
  const auto& targets = call.policy().targets;
  if (has_gpu && clang_version(call) >= kFirstWithNative && to_string(targets.only.value).empty() &&
      to_string(targets.require.value).empty() && known_to_clang(call, own) == own)
    return {};
  if (own.empty() && call.is_hip()) own = names_of(targets.only.value.gfx);
  if (own.empty()) {
    if (call.is_probe()) return {};
    throw Error("--offload-arch=native finds no GPU here; set targets.native to the GPUs that you mean");
  }
  for (const std::string& name : own) {
    if (!contains(names, name)) names.push_back(name);
  }
  return with_archs(
      {"targets.native", place, has_gpu ? "that is this machine's GPU" : "native finds no GPU here"}, call,
      names);
}

Change choose_gfx_targets(const Call& call) {
  const auto& [unsupported, only, require, native, ptx, compact, share] = call.policy().targets;
  const Strings named = named_archs(call.command);
  if (!builds_for_gpus(call) || (takes_one_target(call.command) && !named.empty())) return {};
  GfxTargets chosen = resolve_gfx(only.value, call);
  Change change{"targets.only", only.place, "the policy names the targets"};
  if (chosen.empty() && named.empty()) {
    chosen = own_gfx(call);
    change = {"targets.native", native.place,
              "the build names no target, and this is the GPU that you have or named"};
  }
  if (takes_one_target(call.command) && !chosen.empty()) chosen.resize(1);
  if (!chosen.empty()) return with_archs(std::move(change), call, names_of(chosen));
  if (!named.empty() || !require.value.gfx.empty() || call.is_probe()) return {};
  change.warning = cat("the build names no GPU and there is none here, so Clang builds for gfx",
                       text_after(ask_clang(call, {"-nogpulib", "-nogpuinc"}), "-cpu\" \"gfx", "\""),
                       " alone; name yours, as in --set targets.native=gfx90a");
  return change;
}

Change require_gfx_targets(const Call& call) {
  const auto& [list, place] = call.policy().targets.require;
  Strings names = named_archs(call.command);
  if (!builds_for_gpus(call) || takes_one_target(call.command)) return {};
  for (const Gfx& gpu : resolve_gfx(list, call)) {
    if (is_served(gpu, parse_all(names))) continue;
    if (known_to_clang(call, {gpu.processor}).empty()) {
      throw Error(cat(place, ": Clang ", clang_version(call), " and its device libraries cannot build for ",
                      gpu, ", which targets.require lists. Use a newer ROCm, or shorten the list"));
    }
    names.push_back(cat(gpu));
  }
  return with_archs({"targets.require", place, cat("the policy requires ", list)}, call, names);
}

Change fit_gfx_targets(const Call& call) {
  const auto& [mode, place] = call.policy().targets.unsupported;
  Strings names = named_archs(call.command);
  // A build that probes for a target has to learn that there is none.
  if (!builds_for_gpus(call) || call.is_probe()) return {};
  const Strings lost = remove_unknown(names, call);
  Change change{"targets.unsupported", place, "Clang refuses these features together"};
  if (!lost.empty()) {
    change.reason =
        cat("Clang ", clang_version(call), " and its device libraries cannot build for ", join(lost, ", "));
    const bool is_slip = parse_all(lost).size() != lost.size();
    if (is_slip || names.empty() || mode == Unsupported::error)
      throw Error(cat(change.reason, is_slip ? "; write a target like gfx90a or gfx90a:xnack+"
                                             : "; use a newer ROCm, or set targets.only"));
    change.warning = "no code is left for " + join(lost, " ");
  }
  if (const GfxTargets targets = parse_all(names); targets.size() == names.size()) {
    if (const GfxTargets matched = with_matching_features(targets); matched != targets)
      names = names_of(matched);
  }
  return with_archs(std::move(change), call, names);
}

}  // namespace shim::passes
