// PyTorch's own headers take a minute to compile, so tensors come by address.

#include <cuda_runtime_api.h>
#include <pybind11/pybind11.h>

#ifndef GLOG_USE_GLOG_EXPORT
#error "the policy's define did not reach the host compiler"
#endif

cudaError_t double_in_place(std::uintptr_t address, int count);

PYBIND11_MODULE(TORCH_EXTENSION_NAME, module) {
  module.def("double_in_place", [](std::uintptr_t address, int count) {
    return cudaGetErrorName(double_in_place(address, count));
  });
}
