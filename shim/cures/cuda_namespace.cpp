#include "cures/cuda_namespace.hpp"

#include "base/path.hpp"
#include "base/text.hpp"
#include "base/tokens.hpp"

namespace shim::cures {
namespace {

/// A wrong answer leaves a name undeclared, so the compile fails.
bool is_header_over_libcudacxx(const fs::path& file) {
  constexpr const char* kPatterns[] = {"*/cuda/std/*",       "*/cuda/__*",        "*/thrust/*.h",
                                       "*/thrust/*.inl",     "*/cub/*.cuh",       "*/cooperative_groups*.h",
                                       "*/legacy_thrust*.h", "*/legacy_cub*.cuh", "*/cuda_pipeline.h",
                                       "*/cuda_tf32.h",      "*/curand_kernel.h"};
  return (file.parent_path().filename() == "cuda" && !file.has_extension()) ||
         std::ranges::any_of(kPatterns, [&](const char* pattern) { return matches_glob(pattern, file); });
}

}  // namespace

std::string rename_cuda_namespace(std::string_view source) {
  Tokens tokens(source);
  std::vector<Insertion> insertions;
  std::string_view file;
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    file = file_in_line_marker(token).value_or(file);
    if (token == "cuda" && is_header_over_libcudacxx(file))
      insertions.push_back({tokens.offset_of(token), "nvcc_shim_"});
  }
  return with_insertions(source, insertions);
}

}  // namespace shim::cures
