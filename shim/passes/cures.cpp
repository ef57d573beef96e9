// compat: the cures that the policy lists, that failures have called for, or that the objects of a link ask
// for.

#include "cures/apply.hpp"
#include "cures/linked_files.hpp"
#include "facts/conditions.hpp"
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

}  // namespace

Change apply_cures(const Call& call) {
  const bool may_be_marked = call.policy().compat.value.on_failure && call.work.includes(Phase::link);
  const Strings markers = may_be_marked ? markers_of_link(call) : Strings();
  if (call.cures.empty() && markers.empty()) return {};
  const cures::Table table = cures::table_of(call.policy(), call.facts->document_reader());
  if (call.role == Role::identification) return {};  // CMake would take a cure's directories for nvcc's own

  Strings names;
  for (const cures::Cure& cure : table.cures) {
    const auto is_its_own = [&cure](const std::string& found) { return found.starts_with(cure.link.marker); };
    if (call.cure(cure.name) != nullptr ||
        (!cure.link.marker.empty() && std::ranges::any_of(markers, is_its_own)))
      names.push_back(cure.name);
  }
  Rewrite cured{call};
  cured.notes.clear();
  for (const cures::Cure* cure : table.with_needs(names)) {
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
          .stand_ins = std::move(cured.stand_ins),
          .parts = std::move(cured.changes),
          .result = std::move(cured.command.arguments)};
}

}  // namespace shim::passes
