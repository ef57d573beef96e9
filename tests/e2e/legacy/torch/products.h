// Checks routines of BLAS against plain loops. Small whole numbers make every result exact.
#pragma once

#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <vector>

#define EXPECT(condition) \
  if (!(condition)) std::exit(std::printf("%s:%d: %s\n", __FILE__, __LINE__, #condition) > 0)

using Values = std::vector<float>;

inline Values values(int count, int seed) {
  Values all(count);
  for (int i = 0; i < count; ++i) all[i] = (i * i + seed * i + seed) % 7 - 3;
  return all;
}

constexpr int kLeading = 6, kSize = kLeading * kLeading;

/// `gemm(transa, transb, m, n, k, alpha, a, lda, b, ldb, beta, c, ldc)`, with sizes of 1 among the others.
template <class Gemm>
void check_gemm(Gemm gemm) {
  for (int variant = 0; variant < 64; ++variant) {
    const bool ta = variant & 1, tb = variant & 2;
    const int m = variant & 4 ? 1 : 3, n = variant & 8 ? 1 : 4, k = variant & 16 ? 1 : 5;
    const float beta = variant & 32 ? 0 : 3;
    Values a = values(kSize, 1), b = values(kSize, 2), c = values(kSize, 3), expected = c;
    for (int i = 0; i < m; ++i) {
      for (int j = 0; j < n; ++j) {
        float& sum = expected[i + j * kLeading] *= beta;
        for (int l = 0; l < k; ++l)
          sum +=
              2 * a[ta ? l + i * kLeading : i + l * kLeading] * b[tb ? j + l * kLeading : l + j * kLeading];
        if (beta == 0) c[i + j * kLeading] = NAN;
      }
    }
    // The stride of a single column may be anything.
    const int lda = (ta ? m : k) == 1 ? 1 : kLeading, ldb = (tb ? k : n) == 1 ? 1 : kLeading;
    gemm(ta ? 't' : 'n', tb ? 'T' : 'N', m, n, k, 2, a, lda, b, ldb, beta, c, n == 1 ? 1 : kLeading);
    EXPECT(c == expected);
  }
}

/// `gemv(trans, m, n, alpha, a, lda, x, incx, beta, y, incy)`
template <class Gemv>
void check_gemv(Gemv gemv) {
  for (const char trans : {'n', 't'}) {
    Values a = values(kSize, 1), x = values(kSize, 2), y = values(kSize, 3), expected = y;
    for (int i = 0; i < (trans == 'n' ? 3 : 4); ++i) {
      expected[3 * i] *= 5;
      for (int j = 0; j < (trans == 'n' ? 4 : 3); ++j)
        expected[3 * i] += 2 * a[trans == 'n' ? i + j * kLeading : j + i * kLeading] * x[2 * j];
    }
    gemv(trans, 3, 4, 2, a, kLeading, x, 2, 5, y, 3);
    EXPECT(y == expected);
  }
}

/// `ger(m, n, alpha, x, incx, y, incy, a, lda)`, and `dot(n, x, incx, y, incy)`
template <class Ger, class Dot>
void check_ger_and_dot(Ger ger, Dot dot) {
  Values a = values(kSize, 1), x = values(kSize, 2), y = values(kSize, 3), expected = a;
  float sum = 0;
  for (int i = 0; i < 3; ++i) {
    sum += x[2 * i] * y[3 * i];
    for (int j = 0; j < 4; ++j) expected[i + j * kLeading] += 2 * x[2 * i] * y[3 * j];
  }
  ger(3, 4, 2, x, 2, y, 3, a, kLeading);
  EXPECT(a == expected);
  EXPECT(dot(3, x, 2, y, 3) == sum);
}

/// The message of the c10::Error that `action` throws.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const c10::Error& error) {
    return error.msg();
  }
  return "";
}
