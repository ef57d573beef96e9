// The typed routines of cuSPARSE, against the same sums on the host. All values are small whole numbers.
#include <cusparse_v2.h>

#include <cmath>

#include "../gpu_check.h"

#define WORKS(...) CHECK((__VA_ARGS__) == CUSPARSE_STATUS_SUCCESS)

typedef std::vector<double> Doubles;

static const cusparseOperation_t kPlain = CUSPARSE_OPERATION_NON_TRANSPOSE;
static const cusparseOperation_t kConjugate = CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE;
static const cusparseOperation_t kOperations[] = {kPlain, CUSPARSE_OPERATION_TRANSPOSE, kConjugate};
static const float kPadding = 99;
static cusparseHandle_t handle;

/// By columns, each of which ends in one place of padding.
struct Dense {
  int rows, columns;
  Floats values;

  Dense(int height, int width) : rows(height), columns(width), values(stride() * width, kPadding) {}
  int stride() const { return rows + 1; }
  float& at(int row, int column) { return values[column * stride() + row]; }

  Dense after(cusparseOperation_t operation) {
    if (operation == kPlain) return *this;
    Dense turned(columns, rows);
    for (int i = 0; i < rows; ++i)
      for (int j = 0; j < columns; ++j) turned.at(j, i) = at(i, j);
    return turned;
  }
};

/// Every fourth row is empty.
static Dense pattern(int rows, int columns, int scale = 1) {
  Dense matrix(rows, columns);
  for (int i = 0; i < rows; ++i)
    for (int j = 0; j < columns; ++j)
      matrix.at(i, j) = i % 4 == 1 || (i + j) % 3 == 1 ? 0 : scale * ((i * 7 + j) % 5);
  return matrix;
}

static Dense product(float alpha, Dense a, Dense b, float beta, Dense c) {
  for (int i = 0; i < c.rows; ++i) {
    for (int j = 0; j < c.columns; ++j) {
      c.at(i, j) = beta == 0 ? 0 : beta * c.at(i, j);
      for (int k = 0; k < a.columns; ++k) c.at(i, j) += alpha * a.at(i, k) * b.at(k, j);
    }
  }
  return c;
}

struct Rows {
  Floats values;
  Ints starts, indices;

  Rows(Dense matrix, int base) : starts(1, base) {
    for (int i = 0; i < matrix.rows; ++i) {
      for (int j = 0; j < matrix.columns; ++j) {
        if (matrix.at(i, j) == 0) continue;
        values.push_back(matrix.at(i, j));
        indices.push_back(j + base);
      }
      starts.push_back(int(values.size()) + base);
    }
  }
};

struct OnDevice {
  Buffer<float> values;
  Buffer<int> starts, indices;

  explicit OnDevice(const Rows& rows) : values(rows.values), starts(rows.starts), indices(rows.indices) {}
  void clear() {
    SUCCEEDS(cudaMemset(values.data, 0xff, values.bytes()));
    SUCCEEDS(cudaMemset(starts.data, 0xff, starts.bytes()));
    SUCCEEDS(cudaMemset(indices.data, 0xff, indices.bytes()));
  }
  bool holds(const Rows& rows) const {
    return values.holds(rows.values) && starts.holds(rows.starts) && indices.holds(rows.indices);
  }
};

static void check_products(Dense a, cusparseMatDescr_t description, float beta) {
  const OnDevice sparse(Rows(a, cusparseGetMatIndexBase(description)));
  const int count = int(sparse.values.count), n = 3;
  const float alpha = 2;
  for (const cusparseOperation_t on_a : kOperations) {
    const Dense left = a.after(on_a);
    Dense x = pattern(left.columns, 1), y = pattern(left.rows, 1), b = pattern(left.columns, n),
          c = pattern(left.rows, n);
    if (beta == 0) y.at(0, 0) = c.at(0, 0) = NAN;  // which is then not read

    const Buffer<float> in(x.values), out(y.values);
    WORKS(cusparseScsrmv(handle, on_a, a.rows, a.columns, count + 5 /* as the size of a buffer */, &alpha,
                         description, sparse.values.data, sparse.starts.data, sparse.indices.data, in.data,
                         &beta, out.data));
    CHECK(out.holds(product(alpha, left, x, beta, y).values));

    const Buffer<float> result(c.values);
    WORKS(cusparseScsrmm(handle, on_a, a.rows, n, a.columns, count, &alpha, description, sparse.values.data,
                         sparse.starts.data, sparse.indices.data, Buffer<float>(b.values).data, b.stride(),
                         &beta, result.data, c.stride()));
    CHECK(result.holds(product(alpha, left, b, beta, c).values));
    if (on_a != kPlain) continue;

    const Dense turned = b.after(CUSPARSE_OPERATION_TRANSPOSE);
    const Buffer<float> other(c.values);
    WORKS(cusparseScsrmm2(handle, on_a, CUSPARSE_OPERATION_TRANSPOSE, a.rows, n, a.columns, count, &alpha,
                          description, sparse.values.data, sparse.starts.data, sparse.indices.data,
                          Buffer<float>(turned.values).data, turned.stride(), &beta, other.data, c.stride()));
    CHECK(other.holds(product(alpha, left, b, beta, c).values));
  }
}

static void check_hybrid(Dense a, cusparseMatDescr_t description) {
  OnDevice sparse(Rows(a, cusparseGetMatIndexBase(description)));
  const Dense x = pattern(a.columns, 1), y = pattern(a.rows, 1);
  const Buffer<float> out(y.values), factors(Floats{2, 3});
  cusparseHybMat_t hybrid;
  WORKS(cusparseCreateHybMat(&hybrid));
  WORKS(cusparseScsr2hyb(handle, a.rows, a.columns, description, sparse.values.data, sparse.starts.data,
                         sparse.indices.data, hybrid, 0, CUSPARSE_HYB_PARTITION_AUTO));
  sparse.clear();
  WORKS(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_DEVICE));
  WORKS(cusparseShybmv(handle, kPlain, factors.data, description, hybrid, Buffer<float>(x.values).data,
                       factors.data + 1, out.data));
  WORKS(cusparseSetPointerMode(handle, CUSPARSE_POINTER_MODE_HOST));
  CHECK(out.holds(product(2, a, x, 3, y).values));
  WORKS(cusparseDestroyHybMat(hybrid));
}

/// From the dense matrix into a format, by rows or by columns, and back.
static void check_round_trip(Dense a, cusparseMatDescr_t description, cusparseDirection_t direction,
                             const Rows& expected) {
  const bool is_by_rows = direction == CUSPARSE_DIRECTION_ROW;
  const int m = a.rows, n = a.columns;
  const Buffer<float> dense(a.values), restored(Dense(m, n).values);
  const Buffer<int> counts(m + n);
  OnDevice sparse(expected);
  int* const for_rows = (is_by_rows ? sparse.starts : sparse.indices).data;
  int* const for_columns = (is_by_rows ? sparse.indices : sparse.starts).data;
  int count;

  sparse.clear();
  WORKS(cusparseSnnz(handle, direction, m, n, description, dense.data, a.stride(), counts.data, &count));
  WORKS((is_by_rows ? cusparseSdense2csr : cusparseSdense2csc)(handle, m, n, description, dense.data,
                                                               a.stride(), counts.data, sparse.values.data,
                                                               for_rows, for_columns));
  CHECK(sparse.holds(expected));
  WORKS((is_by_rows ? cusparseScsr2dense : cusparseScsc2dense)(
      handle, m, n, description, sparse.values.data, for_rows, for_columns, restored.data, a.stride()));
  CHECK(restored.holds(a.values));
}

static void check_conversions(Dense a, cusparseMatDescr_t description) {
  const cusparseIndexBase_t base = cusparseGetMatIndexBase(description);
  const Rows rows(a, base), columns(a.after(CUSPARSE_OPERATION_TRANSPOSE), base);
  check_round_trip(a, description, CUSPARSE_DIRECTION_ROW, rows);
  check_round_trip(a, description, CUSPARSE_DIRECTION_COLUMN, columns);

  OnDevice csr(rows), csc(columns);
  csc.clear();
  WORKS(cusparseScsr2csc(handle, a.rows, a.columns, int(csr.values.count), csr.values.data, csr.starts.data,
                         csr.indices.data, csc.values.data, csc.indices.data, csc.starts.data,
                         CUSPARSE_ACTION_NUMERIC, base));
  CHECK(csc.holds(columns));
}

static void check_complex_numbers(cusparseMatDescr_t description) {
  typedef cuDoubleComplex Complex;
  const Buffer<double> values(Doubles{1, 2}), x(Doubles{3, 4}), y(2);
  const Complex one = {1, 0}, zero = {0, 0};
  WORKS(cusparseZcsrmv(handle, kConjugate, 1, 1, 1, &one, description, (Complex*)values.data,
                       Buffer<int>(Ints{1, 2}).data, Buffer<int>(Ints(1, 1)).data, (Complex*)x.data, &zero,
                       (Complex*)y.data));
  CHECK(y.holds({11, -2}));
}

static void check_indexed_moves() {
  const Buffer<double> y(Doubles{5, 6, 7, 8}), some(2);
  const Buffer<int> places(Ints{3, 1});
  WORKS(cusparseDgthr(handle, 2, y.data, some.data, places.data, CUSPARSE_INDEX_BASE_ZERO));
  CHECK(some.holds({8, 6}));
  WORKS(cusparseDsctr(handle, 2, some.data, places.data, y.data, CUSPARSE_INDEX_BASE_ONE));
  CHECK(y.holds({6, 6, 8, 8}));
}

static void check_tridiagonal_solvers() {
  const Buffer<double> lower(Doubles{0, 1, 1, 1}), diagonal(Doubles(4, 4)), upper(Doubles{2, 2, 2, 0});
  const Doubles sums = {8, 15, 22, 19};
  const Buffer<double> x[] = {Buffer<double>(sums), Buffer<double>(sums), Buffer<double>(sums)};
  WORKS(cusparseDgtsv(handle, 4, 1, lower.data, diagonal.data, upper.data, x[0].data, 4));
  WORKS(cusparseDgtsv_nopivot(handle, 4, 1, lower.data, diagonal.data, upper.data, x[1].data, 4));
  WORKS(cusparseDgtsvStridedBatch(handle, 4, lower.data, diagonal.data, upper.data, x[2].data, 1, 4));
  for (const Buffer<double>& solution : x)
    for (int i = 0; i < 4; ++i) CHECK(std::fabs(solution.read()[i] - (i + 1)) < 1e-12);
}

static void multiply_slice_of_rows(cusparseMatDescr_t description) {
  const OnDevice sparse(Rows(pattern(7, 5), 0));
  const Buffer<float> x(5), y(4);
  const float one = 1;
  cusparseScsrmv(handle, kPlain, 4, 5, 6, &one, description, sparse.values.data, sparse.starts.data + 3,
                 sparse.indices.data, x.data, &one, y.data);
}

/// With an argument, it makes a call that no successor can serve.
int main(int count, char**) {
  cusparseMatDescr_t description;
  cudaStream_t stream;
  WORKS(cusparseCreate(&handle));
  WORKS(cusparseCreateMatDescr(&description));
  SUCCEEDS(cudaStreamCreate(&stream));
  if (count > 1) multiply_slice_of_rows(description);
  for (const Dense& a : {pattern(7, 5), pattern(300, 411), pattern(3, 4, 0)}) {
    for (const cusparseIndexBase_t base : {CUSPARSE_INDEX_BASE_ZERO, CUSPARSE_INDEX_BASE_ONE}) {
      WORKS(cusparseSetMatIndexBase(description, base));
      WORKS(cusparseSetStream(handle, base == CUSPARSE_INDEX_BASE_ONE ? stream : nullptr));
      check_products(a, description, 0);
      check_products(a, description, 3);
      check_hybrid(a, description);
      check_conversions(a, description);
    }
  }
  check_complex_numbers(description);
  check_indexed_moves();
  check_tridiagonal_solvers();
  return finish();
}
