#include "base/error.hpp"
#include "base/format.hpp"
#include "cures/overlay.hpp"
#include "facts/call.hpp"
#include "facts/change.hpp"

namespace shim::passes {

Change warn_through_sccache(const Call& call) {
  if (!call.command.has(Meaning::dry_run) ||
      !has_substring(call.facts->ancestor(1).value_or(Ancestor()).program, "sccache"))
    return {};
  if (!call.step_edits.empty()) {
    throw Error(
        "a cure has to edit nvcc's intermediate files, but sccache runs nvcc's steps itself; take it away "
        "from before nvcc, and set 'launcher: sccache'");
  }
  std::string messages;
  for (const std::string& note : call.notes) {
    if (note.starts_with("warning:"))
      messages +=
          cat("#pragma message(\"nvcc-shim: ", backslash_escape(without_controls(note), "\\\""), "\")\n");
  }
  const auto root = call.facts->directory(Area::overlays);
  if (messages.empty() || !root || call.is_under_run()) return {};
  cures::Overlay overlay =
      cures::plan_overlay(*root, {{"warnings.h", cat("#ifndef __CUDA_ARCH__\n", messages, "#endif\n")}});
  return {.rule = "sccache",
          .place = {"the build"},
          .reason = "sccache drops the shim's warnings, so the host compiler prints them",
          .additions = {call.command.spell(Meaning::forced_include, overlay.files[0].path)},
          .affects_output = false,
          .files = std::move(overlay.files)};
}

}  // namespace shim::passes
