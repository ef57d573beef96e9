// Prints the median microseconds of a kernel in lock step and of Thrust's algorithms. Each is checked first.
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sort.h>
#include <thrust/tabulate.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <vector>

const int kCount = 1 << 26;  // of ints, and so far more than the L2 cache holds

struct Scramble {
  __host__ __device__ unsigned operator()(unsigned i) const { return i * 2654435761u; }
};

__global__ void block_sums(const int* values, int* sums) {
  __shared__ volatile int partial[256];
  const int t = threadIdx.x;
  int sum = 0;
  for (int i = blockIdx.x * 256 + t; i < kCount; i += gridDim.x * 256) sum += values[i];
  partial[t] = sum;
  for (int distance = 128; distance > 32; distance /= 2) {
    __syncthreads();
    if (t < distance) partial[t] += partial[t + distance];
  }
  __syncthreads();
  if (t < 32)
    for (int distance = 32; distance; distance /= 2) partial[t] += partial[t + distance];
  if (t == 0) sums[blockIdx.x] = partial[0];
}

template <class Prepare, class Work, class Check>
void measure(const char* name, Prepare prepare, Work work, Check is_right) {
  cudaEvent_t start, end;
  cudaEventCreate(&start);
  cudaEventCreate(&end);
  std::vector<float> times(21);
  for (float& time : times) {
    prepare();
    cudaEventRecord(start);
    work();
    cudaEventRecord(end);
    if (cudaEventSynchronize(end) != cudaSuccess || !is_right()) {
      std::fprintf(stderr, "%s is wrong\n", name);
      std::exit(1);
    }
    cudaEventElapsedTime(&time, start, end);
  }
  std::sort(times.begin(), times.end());
  std::printf("%s %f\n", name, times[times.size() / 2] * 1000);
}

int main() {
  thrust::device_vector<int> ones(kCount, 1), out(kCount), sums(4096);
  thrust::device_vector<unsigned> keys(kCount);
  const auto nothing = [] {};
  int total = 0;
  measure(
      "kernel", nothing, [&] { block_sums<<<4096, 256>>>(ones.data().get(), sums.data().get()); },
      [&] { return thrust::reduce(sums.begin(), sums.end()) == kCount; });
  measure(
      "sort", [&] { thrust::tabulate(keys.begin(), keys.end(), Scramble()); },
      [&] { thrust::sort(keys.begin(), keys.end()); },
      [&] { return thrust::is_sorted(keys.begin(), keys.end()); });
  measure(
      "scan", nothing, [&] { thrust::inclusive_scan(ones.begin(), ones.end(), out.begin()); },
      [&] { return out.back() == kCount; });
  measure(
      "reduce", nothing, [&] { total = thrust::reduce(ones.begin(), ones.end()); },
      [&] { return total == kCount; });
}
