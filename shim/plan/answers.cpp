#include "plan/answers.hpp"

#include <set>

#include "base/error.hpp"

namespace shim::plan {
namespace {

Version reported_version(const Call& call) {
  const auto& [wish, place] = call.policy().report_version;
  if (!wish.follows_torch) return wish.fixed.value_or(call.toolkit().version);
  if (const auto torch = call.facts->torch()) return torch->cuda;
  throw Error(cat(place, ": report_version is 'torch', but no PyTorch for CUDA is installed in this Python ",
                  "environment; activate the one that has it, or write the release, such as \"13.0\""));
}

void show_own_targets(OutputEdit& edit, const Images& images) {
  std::set<Gpu> gpus;
  for (const Image& image : images) gpus.insert(image.arch.gpu);
  edit.first_error_line = cat("nvcc-shim: the build asked for ",
                              join(gpus, " ", [](Gpu gpu) { return cat("-arch compute_", gpu.number); }));
  // With a second space the log stays true, and CMake's pattern passes over it.
  edit.substitutions.push_back({"-arch compute_", "-arch  compute_"});
}

/// The program that links under a -ccbin, as nvcc's log spells it.
std::string spell_linker(const fs::path& ccbin, const Facts& facts) {
  const bool is_directory =
      ccbin.has_parent_path() && !facts.status_of(ccbin).value_or(FileStatus{true, {}}).is_plain;
  const fs::path directory = is_directory ? ccbin : ccbin.parent_path();
  const std::string name = is_directory || ccbin.filename() == "gcc" ? "g++" : ccbin.filename();
  return directory.empty() ? name : cat('"', directory, "\"/", name);
}

void show_newer_linker(OutputEdit& edit, const AppliedChange& swap, const Call& call) {
  const std::string own_name = host_compiler_name({swap.removed}, call.toolkit());
  const std::string& used_name = swap.added.back().value;
  const auto own = call.facts->compiler(own_name);
  const auto used = call.facts->compiler(used_name);
  if (!own || !used || own->family != used->family || own->major <= used->major) return;
  edit.substitutions.push_back({"#$ " + spell_linker(used_name, *call.facts),
                                "#$ " + spell_linker(own_name, *call.facts), "-Wl,--start-group"});
}

}  // namespace

std::optional<OutputEdit> edit_version_answer(const Call& call) {
  const auto& [wish, place] = call.policy().report_version;
  const bool asks = call.command.has(Meaning::version);
  if (wish.follows_torch && !asks) return std::nullopt;
  const Version real = call.toolkit().version;
  const Version reported = reported_version(call);
  if (reported.major != real.major) {
    throw Error(cat(place, ": report_version is ", reported, ", but the toolkit is CUDA ", real,
                    "; only the minor version may differ. Use a CUDA ", reported.major,
                    " toolkit, or remove the setting"));
  }
  if (reported == real || !asks) return std::nullopt;
  OutputEdit edit{cat("the answer says ", reported, " for ", real, " (report_version, ", place, ')')};
  for (const char* before : {"release ", ", V", "cuda_", ".r"})
    edit.substitutions.push_back({cat(before, real), cat(before, reported)});
  return edit;
}

std::optional<OutputEdit> edit_cmake_identification(const passes::Rewrite& rewrite) {
  const auto is_source = [](const std::string& input) { return input.ends_with("CMakeCUDACompilerId.cu"); };
  if (rewrite.role != Role::identification || !rewrite.command.has(Meaning::verbose) ||
      std::ranges::none_of(rewrite.work.inputs, is_source))
    return std::nullopt;
  OutputEdit edit{"CMake is shown the targets and the linker that it asked for"};
  if (!rewrite.images_before.empty() && rewrite.images_before != rewrite.images_after)
    show_own_targets(edit, rewrite.images_before);
  for (const AppliedChange& change : rewrite.changes) {
    if (change.added.size() == 1 && change.added[0].is("compiler-bindir"))
      show_newer_linker(edit, change, rewrite);
  }
  return edit.substitutions.empty() ? std::nullopt : std::optional(edit);
}

}  // namespace shim::plan
