// A derived struct hides the sorts that take plain pointers, and a macro gives it the old one's name.
#pragma once
#pragma GCC system_header
#include_next <cub/device/device_radix_sort.cuh>

#if defined(__CUDACC__) && CUB_VERSION >= 200000
namespace nvcc_shim {

/// Gives a sort copies of those inputs that it would write to.
class SortInputs {
 public:
  CUB_RUNTIME_FUNCTION SortInputs(const void* scratch, size_t count, cudaStream_t stream)
      : count_(scratch ? count : 0), stream_(stream) {}
  SortInputs(const SortInputs&) = delete;

  template <class T, class... Outputs>
  CUB_RUNTIME_FUNCTION void keep_apart(const T*& input, const Outputs*... outputs) {
    bool is_shared = false;
    for (const bool overlaps :
         {(address(input) < address(outputs + count_) && address(outputs) < address(input + count_))...})
      is_shared |= overlaps;
    if (!is_shared || status != cudaSuccess) return;
#ifdef __CUDA_ARCH__
    status = cudaErrorInvalidValue;
#else
    void*& copy = copies_[copies_[0] != nullptr];
    status = cudaMallocAsync(&copy, count_ * sizeof(T), stream_);
    if (status == cudaSuccess)
      status = cudaMemcpyAsync(copy, input, count_ * sizeof(T), cudaMemcpyDefault, stream_);
    input = static_cast<const T*>(copy);
#endif
  }

  CUB_RUNTIME_FUNCTION ~SortInputs() {
#ifndef __CUDA_ARCH__
    for (void* copy : copies_)
      if (copy) cudaFreeAsync(copy, stream_);
#endif
  }

  cudaError_t status = cudaSuccess;

 private:
  CUB_RUNTIME_FUNCTION static size_t address(const void* pointer) {
    return reinterpret_cast<size_t>(pointer);
  }

  size_t count_;
  cudaStream_t stream_;
  void* copies_[2] = {};
};

}  // namespace nvcc_shim

#define NVCC_SHIM_SORTS_IN_PLACE(Keys, Pairs)                                                             \
  using DeviceRadixSort::Keys;                                                                            \
  template <class Key, class Count>                                                                       \
  CUB_RUNTIME_FUNCTION static cudaError_t Keys(void* scratch, size_t& bytes, const Key* keys_in,          \
                                               Key* keys_out, Count count, int begin_bit = 0,             \
                                               int end_bit = sizeof(Key) * 8, cudaStream_t stream = 0) {  \
    ::nvcc_shim::SortInputs inputs(scratch, count, stream);                                               \
    inputs.keep_apart(keys_in, keys_out);                                                                 \
    if (inputs.status != cudaSuccess) return inputs.status;                                               \
    return DeviceRadixSort::Keys(scratch, bytes, keys_in, keys_out, count, begin_bit, end_bit, stream);   \
  }                                                                                                       \
  using DeviceRadixSort::Pairs;                                                                           \
  template <class Key, class Value, class Count>                                                          \
  CUB_RUNTIME_FUNCTION static cudaError_t Pairs(void* scratch, size_t& bytes, const Key* keys_in,         \
                                                Key* keys_out, const Value* values_in, Value* values_out, \
                                                Count count, int begin_bit = 0,                           \
                                                int end_bit = sizeof(Key) * 8, cudaStream_t stream = 0) { \
    ::nvcc_shim::SortInputs inputs(scratch, count, stream);                                               \
    inputs.keep_apart(keys_in, keys_out, values_out);                                                     \
    inputs.keep_apart(values_in, keys_out, values_out);                                                   \
    if (inputs.status != cudaSuccess) return inputs.status;                                               \
    return DeviceRadixSort::Pairs(scratch, bytes, keys_in, keys_out, values_in, values_out, count,        \
                                  begin_bit, end_bit, stream);                                            \
  }

CUB_NAMESPACE_BEGIN
struct DeviceRadixSortInPlace : DeviceRadixSort {
  NVCC_SHIM_SORTS_IN_PLACE(SortKeys, SortPairs)
  NVCC_SHIM_SORTS_IN_PLACE(SortKeysDescending, SortPairsDescending)
};
CUB_NAMESPACE_END

#undef DeviceRadixSort
#define DeviceRadixSort DeviceRadixSortInPlace
#endif
