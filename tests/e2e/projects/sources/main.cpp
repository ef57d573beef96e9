// The host compiler gets this file directly. The program needs no GPU.

#include <cuda_runtime_api.h>

#include <cstdio>

const char* compiled_targets();

int main() {
  std::printf("targets %s\n", compiled_targets());
  std::printf("runtime %s\n", cudaGetErrorName(cudaSuccess));
#ifdef GLOG_USE_GLOG_EXPORT
  std::puts("host define");
#endif
}
