// TH's column-major BLAS, by PyTorch's operators on views of the caller's memory.
#pragma once
#pragma GCC system_header
#line 5 "TH/THBlas.h"  // so that no message holds the path of this copy
#include <ATen/core/Tensor.h>
#include <ATen/ops/from_blob.h>
#include <TH/THGeneral.h>

namespace legacy_th {

inline bool transposes(char operation) { return operation != 'n' && operation != 'N'; }

template <class T>
at::Tensor view(const T* data, at::IntArrayRef sizes, at::IntArrayRef strides) {
  return at::from_blob(const_cast<T*>(data), sizes, strides, c10::CppTypeToScalarType<T>::value);
}

// As in TH, the stride of a single element or column is not looked at.
template <class T>
at::Tensor vector(const T* data, int64_t size, int64_t step) {
  return view(data, {size}, {size > 1 ? step : 1});
}

/// `rows` and `columns` are those after the operation.
template <class T>
at::Tensor matrix(const T* data, int64_t rows, int64_t columns, int64_t leading, char operation = 'n') {
  if (transposes(operation)) return matrix(data, columns, rows, leading).t();
  if (columns <= 1) leading = THMax(rows, 1);
  TORCH_CHECK(leading >= rows, "a leading dimension should be at least ", rows, ", but is ", leading);
  return view(data, {rows, columns}, {1, leading});
}

}  // namespace legacy_th

#define LEGACY_TH_BLAS(Name, T)                                                                         \
  inline void TH##Name##Blas_swap(int64_t n, T* x, int64_t incx, T* y, int64_t incy) {                  \
    for (int64_t i = 0; i < n; ++i) std::swap(x[i * incx], y[i * incy]);                                \
  }                                                                                                     \
  inline void TH##Name##Blas_scal(int64_t n, T a, T* x, int64_t incx) {                                 \
    for (int64_t i = 0; i < n; ++i) x[i * incx] = a == 0 ? 0 : a * x[i * incx];                         \
  }                                                                                                     \
  inline void TH##Name##Blas_copy(int64_t n, const T* x, int64_t incx, T* y, int64_t incy) {            \
    for (int64_t i = 0; i < n; ++i) y[i * incy] = x[i * incx];                                          \
  }                                                                                                     \
  inline void TH##Name##Blas_axpy(int64_t n, T a, const T* x, int64_t incx, T* y, int64_t incy) {       \
    legacy_th::vector(y, n, incy).add_(legacy_th::vector(x, n, incx), a);                               \
  }                                                                                                     \
  inline T TH##Name##Blas_dot(int64_t n, const T* x, int64_t incx, const T* y, int64_t incy) {          \
    return legacy_th::vector(x, n, incx).dot(legacy_th::vector(y, n, incy)).item<T>();                  \
  }                                                                                                     \
  inline void TH##Name##Blas_gemv(char trans, int64_t m, int64_t n, T alpha, const T* a, int64_t lda,   \
                                  const T* x, int64_t incx, T beta, T* y, int64_t incy) {               \
    if (legacy_th::transposes(trans)) std::swap(m, n);                                                  \
    legacy_th::vector(y, m, incy)                                                                       \
        .addmv_(legacy_th::matrix(a, m, n, lda, trans), legacy_th::vector(x, n, incx), beta, alpha);    \
  }                                                                                                     \
  inline void TH##Name##Blas_ger(int64_t m, int64_t n, T alpha, const T* x, int64_t incx, const T* y,   \
                                 int64_t incy, T* a, int64_t lda) {                                     \
    legacy_th::matrix(a, m, n, lda)                                                                     \
        .addr_(legacy_th::vector(x, m, incx), legacy_th::vector(y, n, incy), 1, alpha);                 \
  }                                                                                                     \
  inline void TH##Name##Blas_gemm(char transa, char transb, int64_t m, int64_t n, int64_t k, T alpha,   \
                                  const T* a, int64_t lda, const T* b, int64_t ldb, T beta, T* c,       \
                                  int64_t ldc) {                                                        \
    legacy_th::matrix(c, m, n, ldc)                                                                     \
        .addmm_(legacy_th::matrix(a, m, k, lda, transa), legacy_th::matrix(b, k, n, ldb, transb), beta, \
                alpha);                                                                                 \
  }

LEGACY_TH_BLAS(Float, float)
LEGACY_TH_BLAS(Double, double)
#undef LEGACY_TH_BLAS
