/* What the typed routines of cuSPARSE did, by their generic successors. This is C, for C and C++ alike. */
#pragma once
#pragma GCC system_header
#include <cuda_runtime_api.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Old callers seldom look at a status, so a call that the old routine would have served must not just fail.
 */
static __inline__ void nvcc_shim_sparse_require(int holds, const char* what) {
  if (holds) return;
  fprintf(stderr, "a cuSPARSE routine that nvcc-shim restored cannot go on: %s\n", what);
  abort();
}
#define NVCC_SHIM_MUST(call) nvcc_shim_sparse_require((call) == 0, #call " failed")

/* A matrix by rows, or by columns: then `starts` is for columns, and `indices` has rows. */
typedef struct {
  cudaDataType type;
  int rows, columns;
  cusparseIndexBase_t base;
  const void* values;
  const int *starts, *indices;
  int is_by_columns;
} nvcc_shim_sparse;

static __inline__ cusparseIndexBase_t nvcc_shim_sparse_base(cusparseMatDescr_t description) {
  nvcc_shim_sparse_require(cusparseGetMatType(description) == CUSPARSE_MATRIX_TYPE_GENERAL,
                           "the matrix is not of CUSPARSE_MATRIX_TYPE_GENERAL");
  return cusparseGetMatIndexBase(description);
}

/* The library's null stream is the legacy one, even if the caller's is that of its thread. */
static __inline__ cudaStream_t nvcc_shim_sparse_stream(cusparseHandle_t handle) {
  cudaStream_t stream;
  NVCC_SHIM_MUST(cusparseGetStream(handle, &stream));
  return stream ? stream : cudaStreamLegacy;
}

static __inline__ void* nvcc_shim_sparse_allocate(cusparseHandle_t handle, size_t bytes) {
  void* memory;
  NVCC_SHIM_MUST(cudaMallocAsync(&memory, bytes + 1, nvcc_shim_sparse_stream(handle)));
  return memory;
}

static __inline__ cusparseStatus_t nvcc_shim_sparse_finish(cusparseHandle_t handle, void* workspace) {
  NVCC_SHIM_MUST(cudaFreeAsync(workspace, nvcc_shim_sparse_stream(handle)));
  return CUSPARSE_STATUS_SUCCESS;
}

/* The old routines went by `starts` alone, and the new ones trust the count that they are given. */
static __inline__ int nvcc_shim_sparse_count(cusparseHandle_t handle, const nvcc_shim_sparse* a) {
  const cudaStream_t stream = nvcc_shim_sparse_stream(handle);
  const int* const end = a->starts + (a->is_by_columns ? a->columns : a->rows);
  int first, last;
  NVCC_SHIM_MUST(cudaMemcpyAsync(&first, a->starts, sizeof first, cudaMemcpyDefault, stream));
  NVCC_SHIM_MUST(cudaMemcpyAsync(&last, end, sizeof last, cudaMemcpyDefault, stream));
  NVCC_SHIM_MUST(cudaStreamSynchronize(stream));
  nvcc_shim_sparse_require(first == (int)a->base, "the matrix does not start at its first value");
  return last - first;
}

static __inline__ cusparseSpMatDescr_t nvcc_shim_sparse_matrix(const nvcc_shim_sparse* a, int count) {
  cusparseSpMatDescr_t matrix;
  NVCC_SHIM_MUST((a->is_by_columns ? cusparseCreateCsc : cusparseCreateCsr)(
      &matrix, a->rows, a->columns, count, (void*)a->starts, count ? (void*)a->indices : NULL,
      count ? (void*)a->values : NULL, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, a->base, a->type));
  return matrix;
}

static __inline__ cusparseDnMatDescr_t nvcc_shim_dense_matrix(cudaDataType type, int rows, int columns,
                                                              const void* values, int stride) {
  cusparseDnMatDescr_t matrix;
  NVCC_SHIM_MUST(
      cusparseCreateDnMat(&matrix, rows, columns, stride, (void*)values, type, CUSPARSE_ORDER_COL));
  return matrix;
}

static __inline__ cusparseDnVecDescr_t nvcc_shim_dense_vector(cudaDataType type, int size,
                                                              const void* values) {
  cusparseDnVecDescr_t vector;
  NVCC_SHIM_MUST(cusparseCreateDnVec(&vector, size, (void*)values, type));
  return vector;
}

/* The generic routines refuse to conjugate real numbers. */
static __inline__ cusparseOperation_t nvcc_shim_sparse_operation(cudaDataType type,
                                                                 cusparseOperation_t asked) {
  const int is_real = type == CUDA_R_32F || type == CUDA_R_64F;
  return is_real && asked == CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE ? CUSPARSE_OPERATION_TRANSPOSE : asked;
}

#define NVCC_SHIM_RETURN_UNLESS_WORK(a, is_valid)                                             \
  if (!handle) return CUSPARSE_STATUS_NOT_INITIALIZED;                                        \
  if ((a)->rows < 0 || (a)->columns < 0 || !(is_valid)) return CUSPARSE_STATUS_INVALID_VALUE; \
  if ((a)->rows == 0 || (a)->columns == 0) return CUSPARSE_STATUS_SUCCESS

static __inline__ cusparseStatus_t nvcc_shim_times_vector(cusparseHandle_t handle,
                                                          cusparseOperation_t operation, const void* alpha,
                                                          const nvcc_shim_sparse* a, const void* x,
                                                          const void* beta, void* y) {
  NVCC_SHIM_RETURN_UNLESS_WORK(a, 1);
  const int is_plain = operation == CUSPARSE_OPERATION_NON_TRANSPOSE;
  const cusparseSpMatDescr_t matrix = nvcc_shim_sparse_matrix(a, nvcc_shim_sparse_count(handle, a));
  const cusparseDnVecDescr_t in = nvcc_shim_dense_vector(a->type, is_plain ? a->columns : a->rows, x);
  const cusparseDnVecDescr_t out = nvcc_shim_dense_vector(a->type, is_plain ? a->rows : a->columns, y);
  size_t bytes;
  operation = nvcc_shim_sparse_operation(a->type, operation);
  NVCC_SHIM_MUST(cusparseSpMV_bufferSize(handle, operation, alpha, matrix, in, beta, out, a->type,
                                         CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
  void* const workspace = nvcc_shim_sparse_allocate(handle, bytes);
  NVCC_SHIM_MUST(cusparseSpMV(handle, operation, alpha, matrix, in, beta, out, a->type,
                              CUSPARSE_SPMV_ALG_DEFAULT, workspace));
  cusparseDestroySpMat(matrix);
  cusparseDestroyDnVec(in);
  cusparseDestroyDnVec(out);
  return nvcc_shim_sparse_finish(handle, workspace);
}

static __inline__ cusparseStatus_t nvcc_shim_times_matrix(cusparseHandle_t handle, cusparseOperation_t on_a,
                                                          cusparseOperation_t on_b, int n, const void* alpha,
                                                          const nvcc_shim_sparse* a, const void* b, int ldb,
                                                          const void* beta, void* c, int ldc) {
  const int outer = on_a == CUSPARSE_OPERATION_NON_TRANSPOSE ? a->rows : a->columns;
  const int inner = on_a == CUSPARSE_OPERATION_NON_TRANSPOSE ? a->columns : a->rows;
  const int rows_of_b = on_b == CUSPARSE_OPERATION_NON_TRANSPOSE ? inner : n;
  const int columns_of_b = on_b == CUSPARSE_OPERATION_NON_TRANSPOSE ? n : inner;
  NVCC_SHIM_RETURN_UNLESS_WORK(a, n >= 0 && ldb >= rows_of_b && ldc >= outer);
  if (n == 0) return CUSPARSE_STATUS_SUCCESS;
  const cusparseSpMatDescr_t matrix = nvcc_shim_sparse_matrix(a, nvcc_shim_sparse_count(handle, a));
  const cusparseDnMatDescr_t in = nvcc_shim_dense_matrix(a->type, rows_of_b, columns_of_b, b, ldb);
  const cusparseDnMatDescr_t out = nvcc_shim_dense_matrix(a->type, outer, n, c, ldc);
  size_t bytes;
  on_a = nvcc_shim_sparse_operation(a->type, on_a);
  on_b = nvcc_shim_sparse_operation(a->type, on_b);
  NVCC_SHIM_MUST(cusparseSpMM_bufferSize(handle, on_a, on_b, alpha, matrix, in, beta, out, a->type,
                                         CUSPARSE_SPMM_ALG_DEFAULT, &bytes));
  void* const workspace = nvcc_shim_sparse_allocate(handle, bytes);
  NVCC_SHIM_MUST(cusparseSpMM(handle, on_a, on_b, alpha, matrix, in, beta, out, a->type,
                              CUSPARSE_SPMM_ALG_DEFAULT, workspace));
  cusparseDestroySpMat(matrix);
  cusparseDestroyDnMat(in);
  cusparseDestroyDnMat(out);
  return nvcc_shim_sparse_finish(handle, workspace);
}

static __inline__ cusparseStatus_t nvcc_shim_to_dense(cusparseHandle_t handle, const nvcc_shim_sparse* a,
                                                      void* values, int stride) {
  NVCC_SHIM_RETURN_UNLESS_WORK(a, stride >= a->rows);
  const cusparseSpMatDescr_t sparse = nvcc_shim_sparse_matrix(a, nvcc_shim_sparse_count(handle, a));
  const cusparseDnMatDescr_t dense = nvcc_shim_dense_matrix(a->type, a->rows, a->columns, values, stride);
  size_t bytes;
  NVCC_SHIM_MUST(
      cusparseSparseToDense_bufferSize(handle, sparse, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, &bytes));
  void* const workspace = nvcc_shim_sparse_allocate(handle, bytes);
  NVCC_SHIM_MUST(cusparseSparseToDense(handle, sparse, dense, CUSPARSE_SPARSETODENSE_ALG_DEFAULT, workspace));
  cusparseDestroySpMat(sparse);
  cusparseDestroyDnMat(dense);
  return nvcc_shim_sparse_finish(handle, workspace);
}

static __inline__ int nvcc_shim_is_zero(cudaDataType type, const void* number) {
  const float* const floats = (const float*)number;
  const double* const doubles = (const double*)number;
  if (type == CUDA_R_32F || type == CUDA_C_32F) return floats[0] == 0 && floats[type == CUDA_C_32F] == 0;
  return doubles[0] == 0 && doubles[type == CUDA_C_64F] == 0;
}

static __inline__ void* nvcc_shim_host_allocate(size_t bytes) {
  void* const memory = malloc(bytes + 1);
  nvcc_shim_sparse_require(memory != NULL, "the host is out of memory");
  return memory;
}

/* On the host, because the successor leaves the indices in any order, and old callers count on rising ones.
 */
static __inline__ cusparseStatus_t nvcc_shim_from_dense(cusparseHandle_t handle, const nvcc_shim_sparse* a,
                                                        size_t value_bytes, const void* dense, int stride) {
  NVCC_SHIM_RETURN_UNLESS_WORK(a, stride >= a->rows);
  const cudaStream_t stream = nvcc_shim_sparse_stream(handle);
  const size_t rows = a->rows, columns = a->columns, places = rows * columns;
  char* const copy = (char*)nvcc_shim_host_allocate(places * value_bytes);
  NVCC_SHIM_MUST(cudaMemcpy2DAsync(copy, rows * value_bytes, dense, stride * value_bytes, rows * value_bytes,
                                   columns, cudaMemcpyDefault, stream));
  NVCC_SHIM_MUST(cudaStreamSynchronize(stream));

  const size_t lines = a->is_by_columns ? columns : rows, length = places / lines;
  char* const values = (char*)nvcc_shim_host_allocate(places * value_bytes);
  int* const indices = (int*)nvcc_shim_host_allocate(places * sizeof(int));
  int* const starts = (int*)nvcc_shim_host_allocate((lines + 1) * sizeof(int));
  size_t count = 0, line, index;
  starts[0] = a->base;
  for (line = 0; line < lines; ++line) {
    for (index = 0; index < length; ++index) {
      const char* const number =
          copy + (a->is_by_columns ? line * rows + index : index * rows + line) * value_bytes;
      if (nvcc_shim_is_zero(a->type, number)) continue;
      memcpy(values + count * value_bytes, number, value_bytes);
      indices[count++] = (int)index + a->base;
    }
    starts[line + 1] = (int)count + a->base;
  }

  NVCC_SHIM_MUST(
      cudaMemcpyAsync((void*)a->starts, starts, (lines + 1) * sizeof(int), cudaMemcpyDefault, stream));
  if (count > 0) {
    NVCC_SHIM_MUST(cudaMemcpyAsync((void*)a->values, values, count * value_bytes, cudaMemcpyDefault, stream));
    NVCC_SHIM_MUST(
        cudaMemcpyAsync((void*)a->indices, indices, count * sizeof(int), cudaMemcpyDefault, stream));
  }
  NVCC_SHIM_MUST(cudaStreamSynchronize(stream));
  free(starts);
  free(indices);
  free(values);
  free(copy);
  return CUSPARSE_STATUS_SUCCESS;
}

static __inline__ cusparseStatus_t nvcc_shim_to_columns(cusparseHandle_t handle, const nvcc_shim_sparse* a,
                                                        void* values, int* indices, int* starts,
                                                        cusparseAction_t action) {
  NVCC_SHIM_RETURN_UNLESS_WORK(a, 1);
  const int count = nvcc_shim_sparse_count(handle, a);
  size_t bytes;
  NVCC_SHIM_MUST(cusparseCsr2cscEx2_bufferSize(handle, a->rows, a->columns, count, a->values, a->starts,
                                               a->indices, values, starts, indices, a->type, action, a->base,
                                               CUSPARSE_CSR2CSC_ALG1, &bytes));
  void* const workspace = nvcc_shim_sparse_allocate(handle, bytes);
  NVCC_SHIM_MUST(cusparseCsr2cscEx2(handle, a->rows, a->columns, count, a->values, a->starts, a->indices,
                                    values, starts, indices, a->type, action, a->base, CUSPARSE_CSR2CSC_ALG1,
                                    workspace));
  return nvcc_shim_sparse_finish(handle, workspace);
}

/* The old calls do not say how long the dense vector is, and only the indexed places are touched. */
static __inline__ cusparseStatus_t nvcc_shim_move_indexed(cusparseHandle_t handle, cudaDataType type,
                                                          int count, const void* values, const int* indices,
                                                          cusparseIndexBase_t base, const void* y,
                                                          int gathers) {
  if (!handle) return CUSPARSE_STATUS_NOT_INITIALIZED;
  if (count <= 0) return count < 0 ? CUSPARSE_STATUS_INVALID_VALUE : CUSPARSE_STATUS_SUCCESS;
  const int longest = INT_MAX - base;
  const cusparseDnVecDescr_t dense = nvcc_shim_dense_vector(type, longest, y);
  cusparseSpVecDescr_t sparse;
  NVCC_SHIM_MUST(cusparseCreateSpVec(&sparse, longest, count, (void*)indices, (void*)values,
                                     CUSPARSE_INDEX_32I, base, type));
  NVCC_SHIM_MUST(gathers ? cusparseGather(handle, dense, sparse) : cusparseScatter(handle, sparse, dense));
  cusparseDestroySpVec(sparse);
  return cusparseDestroyDnVec(dense);
}

/* The HYB format was opaque, so a copy of the rows can stand for it. */
typedef struct cusparseHybMat {
  nvcc_shim_sparse copy;
} * cusparseHybMat_t;

typedef enum {
  CUSPARSE_HYB_PARTITION_AUTO,
  CUSPARSE_HYB_PARTITION_USER,
  CUSPARSE_HYB_PARTITION_MAX
} cusparseHybPartition_t;

static __inline__ cusparseStatus_t cusparseCreateHybMat(cusparseHybMat_t* hybrid) {
  *hybrid = (cusparseHybMat_t)calloc(1, sizeof **hybrid);
  return *hybrid ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

static __inline__ void nvcc_shim_free_copy(const nvcc_shim_sparse* copy) {
  cudaFree((void*)copy->values);
  cudaFree((void*)copy->starts);
  cudaFree((void*)copy->indices);
}

static __inline__ cusparseStatus_t cusparseDestroyHybMat(cusparseHybMat_t hybrid) {
  if (hybrid) nvcc_shim_free_copy(&hybrid->copy);
  free(hybrid);
  return CUSPARSE_STATUS_SUCCESS;
}

static __inline__ void* nvcc_shim_sparse_copy(cusparseHandle_t handle, const void* original, size_t bytes) {
  void* copy;
  NVCC_SHIM_MUST(cudaMalloc(&copy, bytes + 1));
  NVCC_SHIM_MUST(cudaMemcpyAsync(copy, original, bytes, cudaMemcpyDefault, nvcc_shim_sparse_stream(handle)));
  return copy;
}

static __inline__ cusparseStatus_t nvcc_shim_to_hybrid(cusparseHandle_t handle, const nvcc_shim_sparse* a,
                                                       size_t value_bytes, cusparseHybMat_t hybrid) {
  NVCC_SHIM_RETURN_UNLESS_WORK(a, hybrid);
  const int count = nvcc_shim_sparse_count(handle, a);
  nvcc_shim_free_copy(&hybrid->copy);
  hybrid->copy = *a;
  hybrid->copy.values = nvcc_shim_sparse_copy(handle, a->values, value_bytes * count);
  hybrid->copy.starts = (int*)nvcc_shim_sparse_copy(handle, a->starts, sizeof(int) * (a->rows + (size_t)1));
  hybrid->copy.indices = (int*)nvcc_shim_sparse_copy(handle, a->indices, sizeof(int) * count);
  NVCC_SHIM_MUST(cudaStreamSynchronize(nvcc_shim_sparse_stream(handle)));
  return CUSPARSE_STATUS_SUCCESS;
}
