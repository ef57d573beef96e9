// THC's column-major BLAS, by PyTorch's cuBLAS handle, which works on the current stream.
#pragma once
#pragma GCC system_header
#line 5 "THC/THCBlas.h"  // so that no message holds the path of this copy
#include <ATen/cuda/CUDAContext.h>
#include <THC/THCGeneral.h>
#include <cublas_v2.h>

namespace legacy_th {

inline cublasHandle_t blas_handle() {
  start_cuda();
  return at::cuda::getCurrentCUDABlasHandle();
}

inline cublasOperation_t operation(char letter) {
  if (letter == 'n' || letter == 'N') return CUBLAS_OP_N;
  if (letter == 't' || letter == 'T') return CUBLAS_OP_T;
  TORCH_CHECK(letter == 'c' || letter == 'C', "trans must be one of: t, n, c");
  return CUBLAS_OP_C;
}

inline int narrow(int64_t value) {
  TORCH_CHECK(value >= INT_MIN && value <= INT_MAX, "cuBLAS takes no size or stride as large as ", value);
  return static_cast<int>(value);
}

/// cuBLAS checks the stride of a single column too, which THC let be anything.
inline int leading(int64_t given, int64_t rows, int64_t columns, char trans = 'n') {
  if (operation(trans) != CUBLAS_OP_N) std::swap(rows, columns);
  return narrow(columns <= 1 ? THMax(rows, 1) : given);
}

/// Halves are summed as floats.
template <class T>
struct Blas {
  using Sum = std::conditional_t<std::is_same<T, double>::value, double, float>;
  static constexpr bool kIsDouble = std::is_same<T, double>::value;
  static constexpr cudaDataType kSum = kIsDouble ? CUDA_R_64F : CUDA_R_32F;
  static constexpr cudaDataType kData = std::is_same<T, at::Half>::value ? CUDA_R_16F : kSum;
  static constexpr cublasComputeType_t kCompute = kIsDouble ? CUBLAS_COMPUTE_64F : CUBLAS_COMPUTE_32F;

  static T dot(int64_t n, const T* x, int64_t incx, const T* y, int64_t incy) {
    if (n == 1) incx = incy = 1;
    T result = 0;
    THCublasCheck(cublasDotEx(blas_handle(), narrow(n), x, kData, narrow(incx), y, kData, narrow(incy),
                              &result, kData, kSum));
    return result;
  }

  template <class Routine>
  static void gemv(Routine routine, char trans, int64_t m, int64_t n, T alpha, const T* a, int64_t lda,
                   const T* x, int64_t incx, T beta, T* y, int64_t incy) {
    THCublasCheck(routine(blas_handle(), operation(trans), narrow(m), narrow(n), &alpha, a,
                          leading(lda, m, n), x, narrow(incx), &beta, y, narrow(incy)));
  }

  template <class Routine>
  static void ger(Routine routine, int64_t m, int64_t n, T alpha, const T* x, int64_t incx, const T* y,
                  int64_t incy, T* a, int64_t lda) {
    THCublasCheck(routine(blas_handle(), narrow(m), narrow(n), &alpha, x, narrow(incx), y, narrow(incy), a,
                          leading(lda, m, n)));
  }

  static void gemm(char transa, char transb, int64_t m, int64_t n, int64_t k, Sum alpha, const T* a,
                   int64_t lda, const T* b, int64_t ldb, Sum beta, T* c, int64_t ldc) {
    THCublasCheck(cublasGemmEx(blas_handle(), operation(transa), operation(transb), narrow(m), narrow(n),
                               narrow(k), &alpha, a, kData, leading(lda, m, k, transa), b, kData,
                               leading(ldb, k, n, transb), &beta, c, kData, leading(ldc, m, n), kCompute,
                               CUBLAS_GEMM_DEFAULT));
  }

  static void batched(char transa, char transb, int64_t m, int64_t n, int64_t k, Sum alpha, const T* const* a,
                      int64_t lda, const T* const* b, int64_t ldb, Sum beta, T* const* c, int64_t ldc,
                      int64_t count) {
    THCublasCheck(
        cublasGemmBatchedEx(blas_handle(), operation(transa), operation(transb), narrow(m), narrow(n),
                            narrow(k), &alpha, reinterpret_cast<const void* const*>(a), kData,
                            leading(lda, m, k, transa), reinterpret_cast<const void* const*>(b), kData,
                            leading(ldb, k, n, transb), &beta, reinterpret_cast<void* const*>(c), kData,
                            leading(ldc, m, n), narrow(count), kCompute, CUBLAS_GEMM_DEFAULT));
  }

  static void strided(char transa, char transb, int64_t m, int64_t n, int64_t k, Sum alpha, const T* a,
                      int64_t lda, int64_t stride_a, const T* b, int64_t ldb, int64_t stride_b, Sum beta,
                      T* c, int64_t ldc, int64_t stride_c, int64_t count) {
    THCublasCheck(cublasGemmStridedBatchedEx(
        blas_handle(), operation(transa), operation(transb), narrow(m), narrow(n), narrow(k), &alpha, a,
        kData, leading(lda, m, k, transa), stride_a, b, kData, leading(ldb, k, n, transb), stride_b, &beta, c,
        kData, leading(ldc, m, n), stride_c, narrow(count), kCompute, CUBLAS_GEMM_DEFAULT));
  }
};

}  // namespace legacy_th

#define LEGACY_THC_BLAS(state, T, routine, ...) \
  LEGACY_THC_CALL(state, ::legacy_th::Blas<T>::routine(__VA_ARGS__))

#define THCudaBlas_Sdot(state, ...) LEGACY_THC_BLAS(state, float, dot, __VA_ARGS__)
#define THCudaBlas_Sgemm(state, ...) LEGACY_THC_BLAS(state, float, gemm, __VA_ARGS__)
#define THCudaBlas_SgemmBatched(state, ...) LEGACY_THC_BLAS(state, float, batched, __VA_ARGS__)
#define THCudaBlas_SgemmStridedBatched(state, ...) LEGACY_THC_BLAS(state, float, strided, __VA_ARGS__)
#define THCudaBlas_Sgemv(state, ...) LEGACY_THC_BLAS(state, float, gemv, cublasSgemv, __VA_ARGS__)
#define THCudaBlas_Sger(state, ...) LEGACY_THC_BLAS(state, float, ger, cublasSger, __VA_ARGS__)
#define THCudaBlas_Ddot(state, ...) LEGACY_THC_BLAS(state, double, dot, __VA_ARGS__)
#define THCudaBlas_Dgemm(state, ...) LEGACY_THC_BLAS(state, double, gemm, __VA_ARGS__)
#define THCudaBlas_DgemmBatched(state, ...) LEGACY_THC_BLAS(state, double, batched, __VA_ARGS__)
#define THCudaBlas_DgemmStridedBatched(state, ...) LEGACY_THC_BLAS(state, double, strided, __VA_ARGS__)
#define THCudaBlas_Dgemv(state, ...) LEGACY_THC_BLAS(state, double, gemv, cublasDgemv, __VA_ARGS__)
#define THCudaBlas_Dger(state, ...) LEGACY_THC_BLAS(state, double, ger, cublasDger, __VA_ARGS__)
#define THCudaBlas_Hdot(state, ...) LEGACY_THC_BLAS(state, at::Half, dot, __VA_ARGS__)
#define THCudaBlas_Hgemm(state, ...) LEGACY_THC_BLAS(state, at::Half, gemm, __VA_ARGS__)
#define THCudaBlas_HgemmStridedBatched(state, ...) LEGACY_THC_BLAS(state, at::Half, strided, __VA_ARGS__)
