// Arithmetic under one spelling for every scalar type.
#pragma once
#pragma GCC system_header
#include <ATen/ATen.h>
#include <TH/THHalf.h>

#include <ATen/cuda/NumericLimits.cuh>

template <class T>
struct THCNumerics {
 private:
  /// Halves are computed as floats.
  using Wide = std::conditional_t<std::is_arithmetic<T>::value, T, float>;

 public:
  static __host__ __device__ T min() { return at::numeric_limits<T>::lowest(); }
  static __host__ __device__ T max() { return at::numeric_limits<T>::max(); }
  static __host__ __device__ T lower_bound() { return at::numeric_limits<T>::lower_bound(); }
  static __host__ __device__ T upper_bound() { return at::numeric_limits<T>::upper_bound(); }

#define LEGACY_THC_OPERATOR(Result, name, sign) \
  static __host__ __device__ Result name(T a, T b) { return static_cast<Result>(Wide(a) sign Wide(b)); }
  LEGACY_THC_OPERATOR(bool, lt, <)
  LEGACY_THC_OPERATOR(bool, le, <=)
  LEGACY_THC_OPERATOR(bool, gt, >)
  LEGACY_THC_OPERATOR(bool, ge, >=)
  LEGACY_THC_OPERATOR(bool, eq, ==)
  LEGACY_THC_OPERATOR(bool, ne, !=)
  LEGACY_THC_OPERATOR(T, add, +)
  LEGACY_THC_OPERATOR(T, sub, -)
  LEGACY_THC_OPERATOR(T, mul, *)
  LEGACY_THC_OPERATOR(T, div, /)
#undef LEGACY_THC_OPERATOR

#define LEGACY_THC_FUNCTION(name) \
  static __host__ __device__ T name(T a) { return static_cast<T>(::name(Wide(a))); }
  LEGACY_THC_FUNCTION(abs)
  LEGACY_THC_FUNCTION(acos)
  LEGACY_THC_FUNCTION(asin)
  LEGACY_THC_FUNCTION(atan)
  LEGACY_THC_FUNCTION(ceil)
  LEGACY_THC_FUNCTION(cos)
  LEGACY_THC_FUNCTION(cosh)
  LEGACY_THC_FUNCTION(erf)
  LEGACY_THC_FUNCTION(erfc)
  LEGACY_THC_FUNCTION(exp)
  LEGACY_THC_FUNCTION(exp10)
  LEGACY_THC_FUNCTION(expm1)
  LEGACY_THC_FUNCTION(floor)
  LEGACY_THC_FUNCTION(log)
  LEGACY_THC_FUNCTION(log10)
  LEGACY_THC_FUNCTION(log1p)
  LEGACY_THC_FUNCTION(log2)
  LEGACY_THC_FUNCTION(rsqrt)
  LEGACY_THC_FUNCTION(sin)
  LEGACY_THC_FUNCTION(sinh)
  LEGACY_THC_FUNCTION(sqrt)
  LEGACY_THC_FUNCTION(tan)
  LEGACY_THC_FUNCTION(tanh)
  LEGACY_THC_FUNCTION(trunc)
#undef LEGACY_THC_FUNCTION

  static __host__ __device__ T neg(T a) { return static_cast<T>(-Wide(a)); }
  static __host__ __device__ T cinv(T a) { return static_cast<T>(1 / Wide(a)); }
  static __host__ __device__ bool isnan(T a) { return ne(a, a); }
  static __host__ __device__ bool isinf(T a) { return !isnan(a) && isnan(sub(a, a)); }

  static __host__ __device__ T pow(T base, T exponent) {
    if constexpr (std::is_integral<T>::value) {
      T power = 1;
      for (; exponent > 0; exponent /= 2, base *= base) power *= exponent % 2 != 0 ? base : 1;
      return power;
    } else {
      return static_cast<T>(::pow(Wide(base), Wide(exponent)));
    }
  }
};

template <class From, class To>
struct ScalarConvert {
  static __host__ __device__ To to(From value) { return static_cast<To>(value); }
};

template <class To, class From>
__host__ __device__ To scalar_cast(From value) {
  return static_cast<To>(value);
}
