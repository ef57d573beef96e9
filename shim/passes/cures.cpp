// compat: the cures that the policy lists, that failures have called for, that the project's era has by
// default, or that the objects of a link ask for.

#include "cures/apply.hpp"
#include "cures/linked_files.hpp"
#include "facts/conditions.hpp"
#include "facts/evidence.hpp"
#include "passes/passes.hpp"
#include "passes/rewrite.hpp"

namespace shim::passes {
namespace {

/// Those by which the files of a link ask for a cure.
Strings markers_of_link(const Call& call) {
  const cures::LinkedFiles linked(call);
  Strings markers = linked.exports(cures::kMarkerPrefix);
  if (const auto sign = cures::sign_of_marked_objects(*call.facts); sign && call.facts->status_of(*sign))
    std::ranges::move(linked.symbols(cures::kMarkerPrefix), std::back_inserter(markers));
  return markers;
}

Change label_of(const cures::Cure& cure, const Policy& policy) {
  const auto& [compat, place] = policy.compat;
  return {"compat", contains(compat.listed, cure.name) ? place : cure.place,
          cat(cure.name, " cures ", replace_all(cure.summary, "`", ""))};
}

bool comes_with_era(const cures::Cure& cure, const Call& call) {
  if (call.era.empty() || call.is_probe() || !holds(cure.when, call)) return false;
  return (cure.by_default && holds(*cure.by_default, call)) ||
         (call.era.cures.contains(cure.name) && call.work.sources > 0 && cure.whole_link &&
          holds(*cure.whole_link, call));
}

}  // namespace

Change weigh_cures(const Call& call) {
  if (call.cures.empty() || call.is_probe()) return {};
  const auto table = cures::table_of(call.policy(), call.facts->document_reader());
  const bool takes_evidence =
      has_era(call) && call.policy().written_for.value.mode == Choice<Version>::automatic;
  Change change;
  for (const WantedCure& wanted : call.cures) {
    const cures::Cure* cure = table->find(wanted.name);
    if (cure == nullptr || !holds(cure->when, call)) continue;
    // One that is listed reaches every file anyway.
    if (!wanted.met.empty() && cure->whole_link && holds(*cure->whole_link, call))
      change.era.cures.insert(cure->name);
    if (!cure->last_in || !takes_evidence) continue;
    const bool has_lock_step = cure->shows_lock_step && !is_for_both_eras(call);
    change.era.merge({cure->last_in, has_lock_step ? Era::LockStep::by_source : Era::LockStep::no,
                      cat("it needs the cure ", cure->name)});
  }
  return change;
}

Change apply_cures(const Call& call) {
  const bool may_be_marked = call.policy().compat.value.on_failure && call.work.includes(Phase::link);
  const Strings markers = may_be_marked ? markers_of_link(call) : Strings();
  if (call.cures.empty() && markers.empty() && call.era.empty()) return {};
  const bool has_only_defaults =
      call.cures.empty() && markers.empty() && call.era.cures.empty() && call.policy().cures.empty();
  const auto table = has_only_defaults ? cures::table_of_defaults(call.facts->document_reader())
                                       : cures::table_of(call.policy(), call.facts->document_reader());
  if (call.role == Role::identification) return {};  // CMake would take a cure's directories for nvcc's own

  Strings names;
  for (const cures::Cure& cure : table->cures) {
    const auto is_its_own = [&cure](const std::string& found) { return found.starts_with(cure.link.marker); };
    if (call.cure(cure.name) != nullptr || comes_with_era(cure, call) ||
        (!cure.link.marker.empty() && std::ranges::any_of(markers, is_its_own)))
      names.push_back(cure.name);
  }
  Rewrite cured{call};
  cured.notes.clear();
  for (const cures::Cure* cure : table->with_needs(names)) {
    if (!holds(cure->when, cured)) continue;
    const Change label = label_of(*cure, call.policy());
    Change by_rules = call.command.is_for(kNvcc) ? follow_rules(cure->rules, cured) : Change();
    for (AppliedChange& part : by_rules.parts)
      std::tie(part.rule, part.place, part.reason) = std::tie(label.rule, label.place, label.reason);
    cured.take(std::move(by_rules));
    cured.take(cures::apply_cure(*cure, cured, label));
  }
  return {.rule = "compat",
          .place = {},
          .warning = std::string(text_after(join(cured.notes, "; "), "warning: ", "")),
          .files = std::move(cured.files),
          .step_edits = std::move(cured.step_edits),
          .era = std::move(cured.era),
          .stand_ins = std::move(cured.stand_ins),
          .parts = std::move(cured.changes),
          .result = std::move(cured.command.arguments)};
}

}  // namespace shim::passes
