// Prints 123 045 if work on the default stream keeps its place among that of PyTorch's current stream.
#include <ATen/core/TensorBody.h>
#include <c10/cuda/CUDAStream.h>

#include <cstdio>

void append(int* number, int digit, int milliseconds, cudaStream_t stream);

static int value_of(const int* number) {
  int value = 0;
  AT_CHECK(cudaMemcpy(&value, number, sizeof(int), cudaMemcpyDeviceToHost) == cudaSuccess);
  return value;
}

int main() {
  int* number = nullptr;
  if (const cudaError_t status = cudaMalloc(&number, sizeof(int)); status != cudaSuccess) {
    std::puts(cudaMemset(number, 0, sizeof(int)) == status ? "no GPU" : "another error");
    return 0;
  }
  append(number, 0, 0, nullptr);  // loading a kernel waits for all streams
  cudaMemset(number, 0, sizeof(int));
  cudaDeviceSynchronize();

  const c10::cuda::CUDAStream stream = c10::cuda::getStreamFromPool();
  c10::cuda::setCurrentCUDAStream(stream);
  append(number, 1, 90, stream);
  append(number, 2, 60, nullptr);
  append(number, 3, 30, stream);
  const int first = value_of(number);

  append(number, 9, 60, stream);
  cudaMemsetAsync(number, 0, sizeof(int));
  append(number, 4, 30, stream);
  append(number, 5, 0, nullptr);
  std::printf("%03d %03d\n", first, value_of(number));
}
