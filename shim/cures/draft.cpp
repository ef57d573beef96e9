#include "cures/draft.hpp"

#include "base/error.hpp"
#include "cures/overlay.hpp"

namespace shim::cures {

void Draft::edit_steps(const std::string& edit) {
  if (call_.work.cuda_sources == 0) return;
  change_.step_edits.push_back(edit);
  // A compiler cache cannot see an edit, so the command must differ.
  add(Meaning::define, "NVCC_SHIM_EDIT_" + replace_all(edit, "-", "_"));
}

void Draft::put_before(const std::function<bool(const Argument&)>& is_rival, Argument argument) {
  const auto rival = std::ranges::find_if(command().arguments, is_rival);
  if (rival == command().arguments.end()) return change_.additions.push_back(std::move(argument));
  Arguments& replacement = replacement_of(static_cast<std::size_t>(rival - command().arguments.begin()));
  replacement.insert(replacement.begin(), std::move(argument));
}

void Draft::put_first(Meaning meaning, const std::string& text) {
  put_before([meaning](const Argument& argument) { return argument.is(meaning); },
             command().spell(meaning, text));
}

Arguments& Draft::replacement_of(std::size_t index) {
  return replacements_.try_emplace(index, Arguments{command().arguments[index]}).first->second;
}

fs::path Draft::lay_out(PlannedFiles files) {
  const auto root = call_.facts->directory(Area::overlays);
  if (!root)
    throw Error(cat("the cure '", cure_,
                    "' needs a directory for its files; set XDG_STATE_HOME to one that you can write to"));
  Overlay overlay = plan_overlay(*root, std::move(files));
  std::ranges::move(overlay.files, std::back_inserter(change_.files));
  return overlay.directory;
}

Change Draft::finish() && {
  for (auto& [index, replacement] : replacements_) change_.edits.push_back({index, std::move(replacement)});
  return std::move(change_);
}

}  // namespace shim::cures
