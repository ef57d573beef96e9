// The source that build_speed.py compiles. Time and memory grow with WEIGHT, from 1 to 3.

#include <cub/block/block_scan.cuh>

constexpr int kThreads = 128;

__global__ void prefix_sums(float* data) {
  using Scan = cub::BlockScan<float, kThreads>;
  __shared__ Scan::TempStorage storage;
  Scan(storage).InclusiveSum(data[threadIdx.x], data[threadIdx.x]);
}

#if WEIGHT >= 2
#include <cub/device/device_scan.cuh>

cudaError_t scan(void* scratch, size_t& size, const float* in, float* out, int count) {
  return cub::DeviceScan::InclusiveSum(scratch, size, in, out, count);
}
#endif

#if WEIGHT >= 3
#include <cub/device/device_radix_sort.cuh>

template <class Key>
cudaError_t sort(void* scratch, size_t& size, const Key* in, Key* out, int count) {
  return cub::DeviceRadixSort::SortKeys(scratch, size, in, out, count);
}

template cudaError_t sort(void*, size_t&, const short*, short*, int);
template cudaError_t sort(void*, size_t&, const float*, float*, int);
template cudaError_t sort(void*, size_t&, const double*, double*, int);
#endif
