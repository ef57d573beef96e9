#include "cures/architecture.hpp"

#include "cures/step_edits.hpp"
#include "facts/evidence.hpp"

namespace shim::cures {
namespace {

constexpr Gpu kDefaultOfCuda12{52};
constexpr Gpu kPascal{61};
constexpr std::string_view kShownMacro = "NVCC_SHIM_ARCH=";

bool shows_architecture(const Command& command) {
  return std::ranges::any_of(command.arguments, [](const Argument& argument) {
    return argument.is(Meaning::define) && argument.value.starts_with(kShownMacro);
  });
}

/// Through a header, since a comma in a -D would not get past every compiler cache.
void list_architectures(Draft& draft, const std::set<int>& architectures) {
  const std::string text = cat("#define NVCC_SHIM_ARCH_LIST ", join(architectures, ", "), '\n');
  draft.put_first(Meaning::include_path, draft.lay_out({{"nvcc_shim_architectures.h", text}}));
  draft.add(Meaning::define, "NVCC_SHIM_LISTS_ARCHITECTURES");
}

void show(Draft& draft, Gpu shown) {
  std::set<int> architectures;
  for (const Gpu gpu : built_architectures(draft.call()))
    architectures.insert(std::min(gpu, shown).number * 10);
  draft.add(Meaning::define, cat(kShownMacro, shown.number * 10));
  list_architectures(draft, architectures);
  draft.change().era.architectures = std::move(architectures);
}

/// With no more than these, the largest block of that GPU always started.
void limit_registers(Draft& draft, Gpu shown) {
  if (shown > Gpu{30}) return;
  const int limit = shown.generation() == 1 ? 124 : 63;
  if (draft.command().is_for(kClang)) {
    const auto is_for_ptxas = [](const Argument& argument) { return argument.value == "-Xcuda-ptxas"; };
    return draft.put_before(is_for_ptxas,
                            {nullptr, "-Xcuda-ptxas", {"-Xcuda-ptxas", cat("-maxrregcount=", limit)}});
  }
  const Argument* own = draft.command().last("maxrregcount");
  if (const int count = own != nullptr ? parse_count(own->value).value_or(0) : 0; count > 0 && count <= limit)
    return;
  draft.change().set_single(draft.command(), make_argument("maxrregcount", cat(limit)));
  if (draft.command().has("ptx")) draft.edit_steps(cat(kLimitRegisters, limit));
}

}  // namespace

void show_named_architecture(Draft& draft) {
  const std::set<Gpu>& named = draft.call().named;
  const Gpu shown = named.empty() ? kDefaultOfCuda12 : *named.rbegin();
  if (shown >= kVolta) return;
  if (!shows_architecture(draft.command())) show(draft, shown);
  limit_registers(draft, shown);
}

void show_pascal(Draft& draft) { show(draft, kPascal); }

void keep_lock_step(Draft& draft) {
  const std::set<Gpu> built = built_architectures(draft.call());
  if (built.empty() || *built.rbegin() < kVolta) return;
  draft.edit_steps(draft.command().has("ptx") ? kLockStepWhereNeeded : kLockStep);
  if (shows_architecture(draft.command())) return;
  for (const Gpu gpu : built) draft.change().era.architectures.insert(gpu.number * 10);
}

void mask_warp_instructions(Draft& draft) {
  const std::set<Gpu> built = built_architectures(draft.call());
  if (built.empty() || *built.rbegin() < kVolta) return;
  draft.edit_steps(is_for_both_eras(draft.call()) ? kMasksAlone : kMasks);
}

void tell_architectures(Draft& draft) {
  const Call& call = draft.call();
  if (call.work.sources > call.work.cuda_sources && !call.era.architectures.empty() &&
      !shows_architecture(call.command))
    list_architectures(draft, call.era.architectures);
}

}  // namespace shim::cures
