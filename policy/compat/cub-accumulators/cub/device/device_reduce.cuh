// A derived struct hides the reductions, and a macro gives it the old one's name.
#pragma once
#pragma GCC system_header
#include_next <cub/device/device_reduce.cuh>

#if defined(__CUDACC__) && CUB_VERSION >= 200000
#include <legacy_accumulators.cuh>

#define NVCC_SHIM_REDUCTION(Name)                                                                        \
  template <class Input, class Output, class Count>                                                      \
  CUB_RUNTIME_FUNCTION static cudaError_t Name(void* scratch, size_t& bytes, Input input, Output output, \
                                               Count count, cudaStream_t stream = 0, bool = false) {     \
    return DeviceReduce::Name(scratch, bytes, NVCC_SHIM_INPUT_IF(Converts), output, count, stream);      \
  }

CUB_NAMESPACE_BEGIN
struct DeviceReduceInOutput : DeviceReduce {
  NVCC_SHIM_REDUCTION(Sum)
  NVCC_SHIM_REDUCTION(Min)
  NVCC_SHIM_REDUCTION(Max)

  template <class Input, class Output, class Operator, class Start, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t Reduce(void* scratch, size_t& bytes, Input input, Output output,
                                                 Count count, Operator combine, Start start,
                                                 cudaStream_t stream = 0, bool = false) {
    return DeviceReduce::Reduce(scratch, bytes, NVCC_SHIM_INPUT_IF(Converts), output, count, combine,
                                NVCC_SHIM_START(start), stream);
  }

  template <class Keys, class Unique, class Input, class Output, class Runs, class Operator, class Count>
  CUB_RUNTIME_FUNCTION static cudaError_t ReduceByKey(void* scratch, size_t& bytes, Keys keys, Unique unique,
                                                      Input input, Output output, Runs runs, Operator combine,
                                                      Count count, cudaStream_t stream = 0, bool = false) {
    return DeviceReduce::ReduceByKey(scratch, bytes, keys, unique, NVCC_SHIM_INPUT_IF(Converts), output, runs,
                                     combine, count, stream);
  }
};
CUB_NAMESPACE_END

#undef NVCC_SHIM_REDUCTION
#undef DeviceReduce
#define DeviceReduce DeviceReduceInOutput
#endif
