// The source that build_speed.py compiles. HEAVY makes it two to three times as costly.

#include <cuda/std/tuple>

// Without one such definition nvcc puts its process ID into symbols, and no two builds are alike.
int anchor = 0;

template <int kItems>
__global__ void rotate(cuda::std::tuple<float, float>* points) {
#pragma unroll
  for (int i = 0; i < kItems; ++i) {
    auto& [x, y] = points[threadIdx.x * kItems + i];
    y = sinf(x);
  }
}

template __global__ void rotate<2>(cuda::std::tuple<float, float>*);

#if HEAVY
#include <cub/block/block_scan.cuh>

template __global__ void rotate<80>(cuda::std::tuple<float, float>*);

__global__ void prefix_sums(float* data) {
  using Scan = cub::BlockScan<float, 128>;
  __shared__ Scan::TempStorage storage;
  Scan(storage).InclusiveSum(data[threadIdx.x], data[threadIdx.x]);
}
#endif
