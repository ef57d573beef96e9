/* The old signatures of cuSPARSE, for each type of number. */
#pragma once
#pragma GCC system_header
#include "legacy_sparse_work.h"

#define NVCC_SHIM_ROUTINE(name, ...) \
  static __inline__ cusparseStatus_t cusparse##name(cusparseHandle_t handle, __VA_ARGS__)

#define NVCC_SHIM_VECTOR_PRODUCT(name, T, type)                                                              \
  NVCC_SHIM_ROUTINE(name, cusparseOperation_t operation, int m, int n, int nnz, const T* alpha,              \
                    cusparseMatDescr_t description, const T* values, const int* starts, const int* indices,  \
                    const T* x, const T* beta, T* y) {                                                       \
    const nvcc_shim_sparse a = {type, m, n, nvcc_shim_sparse_base(description), values, starts, indices, 0}; \
    return nnz < 0 ? CUSPARSE_STATUS_INVALID_VALUE                                                           \
                   : nvcc_shim_times_vector(handle, operation, alpha, &a, x, beta, y);                       \
  }

#define NVCC_SHIM_MATRIX_PRODUCTS(X, T, type)                                                                \
  NVCC_SHIM_ROUTINE(X##csrmm2, cusparseOperation_t on_a, cusparseOperation_t on_b, int m, int n, int k,      \
                    int nnz, const T* alpha, cusparseMatDescr_t description, const T* values,                \
                    const int* starts, const int* indices, const T* b, int ldb, const T* beta, T* c,         \
                    int ldc) {                                                                               \
    const nvcc_shim_sparse a = {type, m, k, nvcc_shim_sparse_base(description), values, starts, indices, 0}; \
    return nnz < 0 ? CUSPARSE_STATUS_INVALID_VALUE                                                           \
                   : nvcc_shim_times_matrix(handle, on_a, on_b, n, alpha, &a, b, ldb, beta, c, ldc);         \
  }                                                                                                          \
  NVCC_SHIM_ROUTINE(X##csrmm, cusparseOperation_t on_a, int m, int n, int k, int nnz, const T* alpha,        \
                    cusparseMatDescr_t description, const T* values, const int* starts, const int* indices,  \
                    const T* b, int ldb, const T* beta, T* c, int ldc) {                                     \
    return cusparse##X##csrmm2(handle, on_a, CUSPARSE_OPERATION_NON_TRANSPOSE, m, n, k, nnz, alpha,          \
                               description, values, starts, indices, b, ldb, beta, c, ldc);                  \
  }

/* Either format names its array for rows before that for columns. */
#define NVCC_SHIM_DENSE_CONVERSIONS(X, T, type, format, for_rows, for_columns, by_columns)            \
  NVCC_SHIM_ROUTINE(X##format##2dense, int m, int n, cusparseMatDescr_t description, const T* values, \
                    const int* for_rows, const int* for_columns, T* dense, int lda) {                 \
    const nvcc_shim_sparse a = {type,   m,      n,       nvcc_shim_sparse_base(description),          \
                                values, starts, indices, by_columns};                                 \
    return nvcc_shim_to_dense(handle, &a, dense, lda);                                                \
  }                                                                                                   \
  NVCC_SHIM_ROUTINE(X##dense2##format, int m, int n, cusparseMatDescr_t description, const T* dense,  \
                    int lda, const int* counts, T* values, int* for_rows, int* for_columns) {         \
    const nvcc_shim_sparse a = {type,   m,      n,       nvcc_shim_sparse_base(description),          \
                                values, starts, indices, by_columns};                                 \
    (void)counts;                                                                                     \
    return nvcc_shim_from_dense(handle, &a, sizeof(T), dense, lda);                                   \
  }

#define NVCC_SHIM_INDEXED_MOVES(X, T, type)                                                                  \
  NVCC_SHIM_ROUTINE(X##gthr, int nnz, const T* y, T* values, const int* indices, cusparseIndexBase_t base) { \
    return nvcc_shim_move_indexed(handle, type, nnz, values, indices, base, y, 1);                           \
  }                                                                                                          \
  NVCC_SHIM_ROUTINE(X##sctr, int nnz, const T* values, const int* indices, T* y, cusparseIndexBase_t base) { \
    return nvcc_shim_move_indexed(handle, type, nnz, values, indices, base, y, 0);                           \
  }

#define NVCC_SHIM_OTHER_FORMATS(X, T, type)                                                                  \
  NVCC_SHIM_ROUTINE(X##csr2csc, int m, int n, int nnz, const T* values, const int* starts,                   \
                    const int* indices, T* new_values, int* new_indices, int* new_starts,                    \
                    cusparseAction_t action, cusparseIndexBase_t base) {                                     \
    const nvcc_shim_sparse a = {type, m, n, base, values, starts, indices, 0};                               \
    return nnz < 0 ? CUSPARSE_STATUS_INVALID_VALUE                                                           \
                   : nvcc_shim_to_columns(handle, &a, new_values, new_indices, new_starts, action);          \
  }                                                                                                          \
  NVCC_SHIM_ROUTINE(X##csr2hyb, int m, int n, cusparseMatDescr_t description, const T* values,               \
                    const int* starts, const int* indices, cusparseHybMat_t hybrid, int width,               \
                    cusparseHybPartition_t partition) {                                                      \
    const nvcc_shim_sparse a = {type, m, n, nvcc_shim_sparse_base(description), values, starts, indices, 0}; \
    (void)width, (void)partition;                                                                            \
    return nvcc_shim_to_hybrid(handle, &a, sizeof(T), hybrid);                                               \
  }                                                                                                          \
  NVCC_SHIM_ROUTINE(X##hybmv, cusparseOperation_t operation, const T* alpha, cusparseMatDescr_t description, \
                    cusparseHybMat_t hybrid, const T* x, const T* beta, T* y) {                              \
    nvcc_shim_sparse_base(description);                                                                      \
    return nvcc_shim_times_vector(handle, operation, alpha, &hybrid->copy, x, beta, y);                      \
  }

/* The successors take the same arguments, and a workspace. */
#define NVCC_SHIM_WITH_WORKSPACE(successor, ...)                                                    \
  size_t bytes;                                                                                     \
  const cusparseStatus_t status = cusparse##successor##_bufferSizeExt(handle, __VA_ARGS__, &bytes); \
  if (status != CUSPARSE_STATUS_SUCCESS) return status;                                             \
  void* const workspace = nvcc_shim_sparse_allocate(handle, bytes);                                 \
  NVCC_SHIM_MUST(cusparse##successor(handle, __VA_ARGS__, workspace));                              \
  return nvcc_shim_sparse_finish(handle, workspace)

#define NVCC_SHIM_TRIDIAGONAL_SOLVERS(X, T)                                                                 \
  NVCC_SHIM_ROUTINE(X##gtsv, int m, int n, const T* lower, const T* diagonal, const T* upper, T* b,         \
                    int ldb) {                                                                              \
    NVCC_SHIM_WITH_WORKSPACE(X##gtsv2, m, n, lower, diagonal, upper, b, ldb);                               \
  }                                                                                                         \
  NVCC_SHIM_ROUTINE(X##gtsv_nopivot, int m, int n, const T* lower, const T* diagonal, const T* upper, T* b, \
                    int ldb) {                                                                              \
    NVCC_SHIM_WITH_WORKSPACE(X##gtsv2_nopivot, m, n, lower, diagonal, upper, b, ldb);                       \
  }                                                                                                         \
  NVCC_SHIM_ROUTINE(X##gtsvStridedBatch, int m, const T* lower, const T* diagonal, const T* upper, T* x,    \
                    int count, int stride) {                                                                \
    NVCC_SHIM_WITH_WORKSPACE(X##gtsv2StridedBatch, m, lower, diagonal, upper, x, count, stride);            \
  }

#define NVCC_SHIM_ROUTINES(X, T, type)                             \
  NVCC_SHIM_VECTOR_PRODUCT(X##csrmv, T, type)                      \
  NVCC_SHIM_VECTOR_PRODUCT(X##csrmv_mp, T, type)                   \
  NVCC_SHIM_MATRIX_PRODUCTS(X, T, type)                            \
  NVCC_SHIM_DENSE_CONVERSIONS(X, T, type, csr, starts, indices, 0) \
  NVCC_SHIM_DENSE_CONVERSIONS(X, T, type, csc, indices, starts, 1) \
  NVCC_SHIM_INDEXED_MOVES(X, T, type)                              \
  NVCC_SHIM_OTHER_FORMATS(X, T, type)                              \
  NVCC_SHIM_TRIDIAGONAL_SOLVERS(X, T)

NVCC_SHIM_ROUTINES(S, float, CUDA_R_32F)
NVCC_SHIM_ROUTINES(D, double, CUDA_R_64F)
NVCC_SHIM_ROUTINES(C, cuComplex, CUDA_C_32F)
NVCC_SHIM_ROUTINES(Z, cuDoubleComplex, CUDA_C_64F)

/* No successor multiplies by a matrix of which one triangle is stored, so a file that has one does not
 * compile. */
#define CUSPARSE_MATRIX_TYPE_SYMMETRIC nvcc_shim_has_no_product_with_half_a_matrix
#define CUSPARSE_MATRIX_TYPE_HERMITIAN nvcc_shim_has_no_product_with_half_a_matrix
