#pragma once
#pragma GCC system_header
#include_next <cub/device/device_scan.cuh>

#if defined(__CUDACC__) && CUB_VERSION >= 200000
#include <legacy_accumulators.cuh>

// Only the scans that widen are taken over, and a pointer makes these the better match.
#define NVCC_SHIM_WIDENING_SCAN(Name, ...)                                                                  \
  using DeviceScan::Name;                                                                                   \
  template <class Input, class To, class Count, ##__VA_ARGS__, class Output = To*,                          \
            class =                                                                                         \
                typename std::enable_if<::nvcc_shim::Widens<To, ::nvcc_shim::ValueOf<Input>>::value>::type> \
  CUB_RUNTIME_FUNCTION static cudaError_t Name

CUB_NAMESPACE_BEGIN
struct DeviceScanInOutput : DeviceScan {
  NVCC_SHIM_WIDENING_SCAN(InclusiveSum)
  (void* scratch, size_t& bytes, Input input, To* output, Count count, cudaStream_t stream = 0) {
    return DeviceScan::InclusiveSum(scratch, bytes, NVCC_SHIM_INPUT_IF(Widens), output, count, stream);
  }

  NVCC_SHIM_WIDENING_SCAN(ExclusiveSum)
  (void* scratch, size_t& bytes, Input input, To* output, Count count, cudaStream_t stream = 0) {
    return DeviceScan::ExclusiveSum(scratch, bytes, NVCC_SHIM_INPUT_IF(Widens), output, count, stream);
  }

  NVCC_SHIM_WIDENING_SCAN(InclusiveScan, class Operator)
  (void* scratch, size_t& bytes, Input input, To* output, Operator combine, Count count,
   cudaStream_t stream = 0) {
    return DeviceScan::InclusiveScan(scratch, bytes, NVCC_SHIM_INPUT_IF(Widens), output, combine, count,
                                     stream);
  }

  NVCC_SHIM_WIDENING_SCAN(ExclusiveScan, class Operator, class Start)
  (void* scratch, size_t& bytes, Input input, To* output, Operator combine, Start start, Count count,
   cudaStream_t stream = 0) {
    return DeviceScan::ExclusiveScan(scratch, bytes, NVCC_SHIM_INPUT_IF(Widens), output, combine, start,
                                     count, stream);
  }
};
CUB_NAMESPACE_END

#undef NVCC_SHIM_WIDENING_SCAN
#undef DeviceScan
#define DeviceScan DeviceScanInOutput
#endif
