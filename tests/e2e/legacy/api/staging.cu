// Pinned vectors, kinds of pointers, tuples and CUB's debug flag, beside a namespace that is also `cuda`.
#include <cublas.h>
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/host_vector.h>
#include <thrust/iterator/zip_iterator.h>
#include <thrust/system/cuda/experimental/pinned_allocator.h>
#include <thrust/transform.h>

#include <cub/device/device_scan.cuh>

#include "../gpu_check.h"

namespace vision {
namespace cuda {
const int kScale = 10;
}
}  // namespace vision
using namespace vision;

struct Digits {
  __host__ __device__ float operator()(thrust::tuple<int, int> both) const {
    return both.get<0>() * cuda::kScale + both.get<1>();
  }
};

static int kind_of(const void* pointer) {
  cudaPointerAttributes attributes;
  if (cudaPointerGetAttributes(&attributes, pointer) != cudaSuccess) return -cudaGetLastError();
  return attributes.memoryType + 10 * attributes.isManaged;
}

int main() {
  const Ints plain = {1, 2, 3};
  const thrust::host_vector<int, thrust::cuda::experimental::pinned_allocator<int>> pinned(plain.begin(),
                                                                                           plain.end());
  const thrust::device_vector<int> tens = pinned, ones(3, 4);
  const Buffer<float> numbers(3), sums(3);
  void* managed;
  SUCCEEDS(cudaMallocManaged(&managed, 1));
  CHECK(kind_of(plain.data()) == -cudaErrorInvalidValue);
  CHECK(kind_of(&pinned[0]) == cudaMemoryTypeHost);
  CHECK(kind_of(numbers.data) == cudaMemoryTypeDevice);
  CHECK(kind_of(managed) == cudaMemoryTypeDevice + 10);

  const auto pairs = thrust::make_zip_iterator(thrust::make_tuple(tens.begin(), ones.begin()));
  thrust::transform(pairs, pairs + 3, thrust::device_pointer_cast(numbers.data), Digits());
  size_t bytes = 0;
  SUCCEEDS(cub::DeviceScan::InclusiveSum(NULL, bytes, numbers.data, sums.data, 3, 0, true));
  SUCCEEDS(
      cub::DeviceScan::InclusiveSum(Buffer<char>(bytes).data, bytes, numbers.data, sums.data, 3, 0, true));
  CHECK(sums.holds({14, 38, 72}));

  cublasHandle_t handle;
  float total = 0;
  CHECK(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  CHECK(cublasSasum(handle, 3, sums.data, 1, &total) == CUBLAS_STATUS_SUCCESS && total == 124);
  return finish();
}
