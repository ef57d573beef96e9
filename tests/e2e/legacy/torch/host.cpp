#include <TH/TH.h>

#include "products.h"

int main() {
  check_gemm([](char ta, char tb, int m, int n, int k, float alpha, Values& a, int lda, Values& b, int ldb,
                float beta, Values& c, int ldc) {
    THFloatBlas_gemm(ta, tb, m, n, k, alpha, a.data(), lda, b.data(), ldb, beta, c.data(), ldc);
  });
  check_gemv([](char trans, int m, int n, float alpha, Values& a, int lda, Values& x, int incx, float beta,
                Values& y, int incy) {
    THFloatBlas_gemv(trans, m, n, alpha, a.data(), lda, x.data(), incx, beta, y.data(), incy);
  });
  check_ger_and_dot(
      [](int m, int n, float alpha, Values& x, int incx, Values& y, int incy, Values& a, int lda) {
        THFloatBlas_ger(m, n, alpha, x.data(), incx, y.data(), incy, a.data(), lda);
      },
      [](int n, Values& x, int incx, Values& y, int incy) {
        return THFloatBlas_dot(n, x.data(), incx, y.data(), incy);
      });

  double x[] = {1, 2, 3, 4}, y[] = {10, 20};
  THDoubleBlas_axpy(2, 2, x, 2, y, 1);
  THDoubleBlas_scal(2, 3, y, 1);
  THDoubleBlas_swap(2, x, 1, y, 1);
  THDoubleBlas_copy(2, y, 1, x + 2, 1);
  EXPECT(x[0] == 36 && x[1] == 78 && x[2] == 1 && x[3] == 2);

  EXPECT(error_of([] { THArgCheck(1 > 2, 3, "got %d", 7); }).find("invalid argument 3: got 7 at ") == 0);
  EXPECT(error_of([] { THAssert(5 % 2 == 0); }).find("5 % 2 == 0") != std::string::npos);
  EXPECT(error_of([] { THArgCheck(true, 1, "none"); }).empty());
  EXPECT(error_of([] { AT_CHECK(false, "got ", 7); }) == "got 7");
}
