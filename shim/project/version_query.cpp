#include "project/version_query.hpp"

#include "base/error.hpp"

namespace shim::project {

std::optional<OutputEdit> edit_version_answer(const passes::Rewrite& rewrite, const gather::Setup& setup) {
  const auto& [wish, place] = setup.policy.report_version;
  if (wish.follows_torch && !rewrite.command.has("version")) return std::nullopt;
  const Version real = setup.toolkit.version;
  const Version reported = gather::reported_version(setup);
  if (reported == real) return std::nullopt;
  if (reported.major != real.major) {
    throw Error(cat(place, ": report_version is ", reported, ", but the toolkit is CUDA ", real,
                    "; only the minor version may differ. Use a CUDA ", reported.major,
                    " toolkit, or remove the setting"));
  }
  if (!rewrite.command.has("version")) return std::nullopt;

  OutputEdit edit{cat("the answer says ", reported, " for ", real, " (report_version, ", place, ')')};
  for (const char* before : {"release ", ", V", "cuda_", ".r"})
    edit.substitutions.push_back({cat(before, real), cat(before, reported)});
  return edit;
}

}  // namespace shim::project
