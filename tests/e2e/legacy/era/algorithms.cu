// Thrust, CUB and a kernel in lock step, as a project for target 2.0 would use them.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>

#include <cub/cub.cuh>

#include "../gpu_check.h"

__global__ void report(int* out) {
#ifdef __CUDA_ARCH__
  *out = __CUDA_ARCH__;
#endif
}

/// The threads leave the loop at different times, and then sum with no barrier.
__global__ void sum(int* clocks, int* out) {
  __shared__ volatile int partial[64];
  const int lane = threadIdx.x;
  partial[lane] = partial[lane + 32] = 0;
  int rounds = 0;
  while (atomicAdd(clocks + lane, 1) < lane * 100) ++rounds;
  partial[lane] = rounds;
  for (int distance = 16; distance; distance /= 2) partial[lane] += partial[lane + distance];
  if (lane == 0) *out = partial[0];
}

struct Add {
  template <class T>
  __host__ __device__ T operator()(const T& a, const T& b) const {
    return a + b;
  }
};

static void check_cub() {
  const int count = 1 << 20;
  Buffer<int> values(Ints(count, 10000));
  Buffer<long long> total(1), sums(count);
  Buffer<char> scratch(1 << 22);
  size_t bytes = scratch.bytes();
  SUCCEEDS(cub::DeviceReduce::Reduce(scratch.data, bytes, values.data, total.data, count, Add(), 0));
  CHECK(total.holds({10000LL * count}));
  SUCCEEDS(cub::DeviceScan::InclusiveSum(scratch.data, bytes, values.data, sums.data, count, 0));
  CHECK(sums.read().back() == 10000LL * count);

  Buffer<float> halves(Floats(1000, 1.5f));
  Buffer<int> whole(1), ends(Ints{0, 1000});
  SUCCEEDS(cub::DeviceSegmentedReduce::Sum(scratch.data, bytes, halves.data, whole.data, 1, ends.data,
                                           ends.data + 1));
  CHECK(whole.holds({1000}));
}

int main() {
  Buffer<int> clocks(32), out(1);
  cudaFuncAttributes attributes;
  report<<<1, 1>>>(out.data);
  SUCCEEDS(cudaFuncGetAttributes(&attributes, report));
  CHECK(out.holds({200}) && attributes.ptxVersion == 20);
  sum<<<1, 32>>>(clocks.data, out.data);
  CHECK(out.holds({49600}));

  thrust::device_vector<int> keys(100000);
  thrust::sequence(keys.begin(), keys.end(), 99999, -1);
  thrust::sort(keys.begin(), keys.end());
  CHECK(keys[77] == 77 && thrust::reduce(keys.begin(), keys.end(), 0LL) == 4999950000LL);
  check_cub();
  return finish();
}
