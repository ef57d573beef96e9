// Reductions across a team: the threads of a block that share a threadIdx.y. A team is either the whole
// block, or a power of two of a warp's threads; then all the warp's teams that have not returned must
// reduce together. The order of operations is fixed, so the same input gives the same bits.
#pragma once

#include "common/pack.cuh"

namespace fused::detail {

struct Sum {
  static __device__ float identity() { return 0.0F; }
  static __device__ float combine(float a, float b) { return a + b; }
};

struct Max {
  static __device__ float identity() { return -INFINITY; }
  static __device__ float combine(float a, float b) { return fmaxf(a, b); }
};

template <typename Op>
__device__ __forceinline__ float warp_reduce(float value) {
#pragma unroll
  for (int distance = kWarpSize / 2; distance > 0; distance /= 2) {
    const bool in_team = distance < kMinTeamThreads || distance < static_cast<int>(blockDim.x);
    if (in_team) value = Op::combine(value, __shfl_xor_sync(0xffffffffU, value, distance));
  }
  return value;
}

// Reduces Count values at the price of one pair of barriers. Every thread gets the results.
template <typename Op, int Count>
__device__ __forceinline__ Floats<Count> team_reduce(Floats<Count> values) {
  values = per_lane<Count>([&](int i) { return warp_reduce<Op>(values[i]); });
  if (blockDim.x <= kWarpSize) return values;

  __shared__ float of_warp[Count][kMaxBlockThreads / kWarpSize];
  const unsigned lane = threadIdx.x % kWarpSize;
  if (lane == 0) for_lanes<Count>([&](int i) { of_warp[i][threadIdx.x / kWarpSize] = values[i]; });
  __syncthreads();
  const bool has_warp = lane < blockDim.x / kWarpSize;
  values = per_lane<Count>([&](int i) { return has_warp ? of_warp[i][lane] : Op::identity(); });
  __syncthreads();  // The next reduction writes of_warp again.
  return per_lane<Count>([&](int i) { return warp_reduce<Op>(values[i]); });
}

template <typename Op>
__device__ __forceinline__ float team_reduce(float value) {
  return team_reduce<Op>(Floats<1>{{value}})[0];
}

}  // namespace fused::detail
