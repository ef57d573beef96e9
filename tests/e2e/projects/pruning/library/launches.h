// Kernels that only a library's host code instantiates. Each has its own number.
#pragma once

namespace runtime {

template <int N>
void defined_later();
inline void before_the_kernel() { defined_later<1>(); }

template <int N>
__global__ void numbered(int* out) {
  *out = N;
}
template <int N>
__device__ int device_variable = N;

template <int N>
void defined_later() {
  numbered<N><<<1, 1>>>(nullptr);
}

inline void directly() { numbered<2><<<1, 1>>>(nullptr); }
inline const void* by_address() { return reinterpret_cast<const void*>(&numbered<3>); }

template <int N>
struct OnDestruction {
  ~OnDestruction() { numbered<N><<<1, 1>>>(nullptr); }
};
using Guard = OnDestruction<4>;
inline void through_an_alias() { [[maybe_unused]] const Guard guard; }

OnDestruction<5> make_guard();
inline void through_a_return_type() { (void)make_guard(); }

struct Members {
  template <int N>
  void launch() {
    numbered<N><<<1, 1>>>(nullptr);
  }
  void inside() { launch<6>(); }
  void outside();
};
inline void Members::outside() { launch<7>(); }

inline auto generic() {
  return [](auto tag) { numbered<sizeof(tag) + 4><<<1, 1>>>(nullptr); };
}
inline void through_a_generic_lambda() { generic()(0); }

inline void variable() { cudaMemcpyToSymbol(device_variable<9>, "four", 4); }

template <class Function>
void call(Function function) {
  function('c');
}

#ifdef WITH_OPERATOR
template <int N>
struct Tag {};
template <int N>
void operator!(Tag<N> /*tag*/) {
  numbered<N><<<1, 1>>>(nullptr);
}
inline void through_an_operator() { !Tag<11>(); }
#endif

}  // namespace runtime
