#include <cstdint>

__global__ void double_all(float* x) { x[threadIdx.x] *= 2; }

cudaError_t double_in_place(std::uintptr_t address, int count) {
  double_all<<<1, count>>>(reinterpret_cast<float*>(address));
  return cudaGetLastError();
}
