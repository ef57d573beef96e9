#pragma once
#pragma GCC system_header
#include_next <cub/device/device_segmented_reduce.cuh>

#if defined(__CUDACC__) && CUB_VERSION >= 200000
#include <legacy_accumulators.cuh>

#define NVCC_SHIM_REDUCTION(Name)                                                                            \
  template <class Input, class Output, class Begins, class Ends>                                             \
  CUB_RUNTIME_FUNCTION static cudaError_t Name(void* scratch, size_t& bytes, Input input, Output output,     \
                                               int count, Begins begins, Ends ends, cudaStream_t stream = 0, \
                                               bool = false) {                                               \
    return DeviceSegmentedReduce::Name(scratch, bytes, NVCC_SHIM_INPUT_IF(Converts), output, count, begins,  \
                                       ends, stream);                                                        \
  }

CUB_NAMESPACE_BEGIN
struct DeviceSegmentedReduceInOutput : DeviceSegmentedReduce {
  NVCC_SHIM_REDUCTION(Sum)
  NVCC_SHIM_REDUCTION(Min)
  NVCC_SHIM_REDUCTION(Max)

  template <class Input, class Output, class Begins, class Ends, class Operator, class Start>
  CUB_RUNTIME_FUNCTION static cudaError_t Reduce(void* scratch, size_t& bytes, Input input, Output output,
                                                 int count, Begins begins, Ends ends, Operator combine,
                                                 Start start, cudaStream_t stream = 0, bool = false) {
    return DeviceSegmentedReduce::Reduce(scratch, bytes, NVCC_SHIM_INPUT_IF(Converts), output, count, begins,
                                         ends, combine, NVCC_SHIM_START(start), stream);
  }
};
CUB_NAMESPACE_END

#undef NVCC_SHIM_REDUCTION
#undef DeviceSegmentedReduce
#define DeviceSegmentedReduce DeviceSegmentedReduceInOutput
#endif
