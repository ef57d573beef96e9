// The second stage of the multi-tensor reductions.
//
// This is the corpus's separately compiled part: block_sum is defined in partial_sums.cu, and reaches
// the kernels of l2_norm.cu and lamb.cu at the device link.
#pragma once

#include "multi_tensor/apply.cuh"

namespace fused::detail {

// Where a workspace holds one value for each tensor, and then the chunks' partial sums.
struct PartialSums {
  float* of_tensor;
  float* of_chunk;  // Room for two to a chunk.

  PartialSums(const Workspace& workspace, std::size_t tensors)
      : of_tensor(static_cast<float*>(workspace.data)), of_chunk(of_tensor + tensors) {}
};

// terms[0] + terms[stride] + ... in a fixed order. The whole block calls it, and all get the result.
__device__ float block_sum(const float* terms, std::int64_t count, int stride);

}  // namespace fused::detail
