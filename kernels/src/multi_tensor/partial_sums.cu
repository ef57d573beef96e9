#include "multi_tensor/partial_sums.cuh"

#include "common/reduce.cuh"

namespace fused {

__device__ float detail::block_sum(const float* terms, std::int64_t count, int stride) {
  double sum = 0;  // A thread may add thousands of terms of one sign, whose roundings would pile up.
#pragma unroll 4
  for (std::int64_t i = threadIdx.x; i < count; i += blockDim.x) sum += terms[i * stride];
  return team_reduce<Sum>(static_cast<float>(sum));
}

std::size_t multi_tensor_workspace_bytes(std::size_t tensors, std::int64_t elements) {
  if (elements < 0) return 0;
  const std::size_t most_chunks = tensors + static_cast<std::size_t>(elements / detail::kSmallestChunk);
  return (tensors + 2 * most_chunks) * sizeof(float);
}

}  // namespace fused
