#include "cures/cuda_namespace.hpp"

#include "testing.hpp"

namespace shim {
namespace {

std::string text_in(std::string_view file, std::string_view prefix) {
  return cat("# 3 \"", file, "\" 1 3\n#pragma cuda\nnamespace ", prefix, "cuda { ::", prefix,
             "cuda::std::size_t cuda_cub = sizeof \"cuda\"; }\n");
}

TEST_CASE("cuda namespace: it is renamed in the toolkit's headers, once") {
  for (const char* file :
       {"/i/cuda/std/__utility/pair.h", "/i/cuda/atomic", "/i/cuda/__cmath/ceil_div.h",
        "/i/thrust/detail/sort.inl", "/i/cub/cub.cuh", "/i/cooperative_groups/details/info.h"}) {
    CAPTURE(file);
    const std::string renamed = cures::rename_cuda_namespace(text_in(file, "") + text_in("a.cu", ""));
    CHECK(renamed == text_in(file, "nvcc_shim_") + text_in("a.cu", ""));
    CHECK(cures::rename_cuda_namespace(renamed) == renamed);
  }
}

TEST_CASE("cuda namespace: other files keep the name, whatever their directories are called") {
  for (const char* file : {"/usr/include/opencv2/core/cuda/common.hpp", "/src/cuda/a.h", "/src/thrust/a.cu"})
    CHECK(cures::rename_cuda_namespace(text_in(file, "")) == text_in(file, ""));
}

}  // namespace
}  // namespace shim
