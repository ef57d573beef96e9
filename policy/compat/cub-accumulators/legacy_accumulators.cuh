// CUB 1 reduced in the type of the output. Its successors take the type that the operator returns, so they
// are given the input in the output's type.
#pragma once
#pragma GCC system_header

#include <cstddef>
#include <iterator>
#include <type_traits>

namespace nvcc_shim {

template <class To, class Iterator>
struct Converting {
  using value_type = To;
  using reference = To;
  using pointer = void;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::random_access_iterator_tag;

  Iterator at;

  __host__ __device__ To operator[](difference_type index) const {
    const typename std::iterator_traits<Iterator>::value_type value = *(at + index);
    return static_cast<To>(value);
  }
  __host__ __device__ To operator*() const { return (*this)[0]; }
  __host__ __device__ Converting operator+(difference_type count) const { return {at + count}; }
  __host__ __device__ Converting& operator+=(difference_type count) { return *this = *this + count; }
  __host__ __device__ Converting& operator++() { return *this += 1; }
};

template <class Iterator>
using ValueOf = typename std::remove_cv<typename std::iterator_traits<Iterator>::value_type>::type;

template <class To, class From>
using Converts =
    std::integral_constant<bool, !std::is_same<To, From>::value && std::is_constructible<To, From>::value>;

/// A scan summed in the output's type until CUB 1.12, and then in the input's. A wider integer serves both.
template <class To, class From>
struct Widens : std::false_type {};
#define NVCC_SHIM_WIDENS_TO(To) \
  template <class From>         \
  struct Widens<To, From>       \
      : std::integral_constant<bool, std::is_integral<From>::value && sizeof(From) < sizeof(To)> {};
NVCC_SHIM_WIDENS_TO(int)
NVCC_SHIM_WIDENS_TO(unsigned)
NVCC_SHIM_WIDENS_TO(long)
NVCC_SHIM_WIDENS_TO(unsigned long)
NVCC_SHIM_WIDENS_TO(long long)
NVCC_SHIM_WIDENS_TO(unsigned long long)
#undef NVCC_SHIM_WIDENS_TO

template <class To, class Iterator>
__host__ __device__ Converting<To, Iterator> read_as(Iterator input, std::true_type) {
  return {input};
}
template <class To, class Iterator>
__host__ __device__ Iterator read_as(Iterator input, std::false_type) {
  return input;
}

template <class To, class From>
using StartOf = typename std::conditional<Converts<To, From>::value, To, From>::type;

}  // namespace nvcc_shim

// These expect `Input input` and `Output output`.
#define NVCC_SHIM_INPUT_IF(Test)                      \
  ::nvcc_shim::read_as<::nvcc_shim::ValueOf<Output>>( \
      input, ::nvcc_shim::Test<::nvcc_shim::ValueOf<Output>, ::nvcc_shim::ValueOf<Input>>())
#define NVCC_SHIM_START(value) \
  static_cast<::nvcc_shim::StartOf<::nvcc_shim::ValueOf<Output>, decltype(value)>>(value)
