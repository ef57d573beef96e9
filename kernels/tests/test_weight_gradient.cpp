#include <cmath>

#include "checks.hpp"
#include "fused/weight_gradient.hpp"

namespace fused::test {
namespace {

using Handle = std::unique_ptr<cublasContext, cublasStatus_t (*)(cublasHandle_t)>;

Handle make_handle() {
  cublasHandle_t handle = nullptr;
  REQUIRE(cublasCreate(&handle) == CUBLAS_STATUS_SUCCESS);
  return {handle, cublasDestroy};
}

template <typename T>
void check_accumulation(cublasHandle_t handle, int64_t rows, int64_t in, int64_t out, Placer placer = {}) {
  INFO(rows, " rows, ", in, " in, ", out, " out");
  const Values x_values = uniform(kFormat<T>, rows * in);
  const Values dy_values = uniform(kFormat<T>, rows * out);
  const Values before = uniform(kFormat<float>, out * in);
  const DeviceArray<T> x(x_values, placer.once()), dy(dy_values, placer.once());
  const DeviceArray<float> dweight(before, placer.once());
  throw_if_failed(accumulate_weight_gradient<T>({handle, rows, in, out, x.data(), dy.data(), dweight.data()},
                                                cudaStreamPerThread));
  check_close("dweight", kFormat<float>, dweight.read(),
              reference::accumulate_weight_gradient(before, x_values, dy_values, in), std::sqrt(rows + 1));
}

TEST_CASE_TEMPLATE("every width, zero rows and unaligned arrays", T, FUSED_TYPES) {
  const Handle handle = make_handle();
  for (const int64_t width : {1, 7, 1000, 4097, 65536}) {
    check_accumulation<T>(handle.get(), 9, width, 3);
    check_accumulation<T>(handle.get(), 9, 8, width);
  }
  check_accumulation<T>(handle.get(), 0, 16, 24);
  for (int array = -1; array < 3; ++array) {
    check_accumulation<T>(handle.get(), 200, 64, 40, Placer::misaligning(array));
  }
}

TEST_CASE("the handle's stream and pointer mode are left as they were") {
  const Handle handle = make_handle();
  REQUIRE(cublasSetPointerMode(handle.get(), CUBLAS_POINTER_MODE_DEVICE) == CUBLAS_STATUS_SUCCESS);
  check_accumulation<float>(handle.get(), 5, 4, 3);
  cudaStream_t stream = cudaStreamPerThread;
  cublasPointerMode_t mode = CUBLAS_POINTER_MODE_HOST;
  cublasGetStream(handle.get(), &stream);
  cublasGetPointerMode(handle.get(), &mode);
  CHECK((stream == nullptr));
  CHECK(mode == CUBLAS_POINTER_MODE_DEVICE);
}

TEST_CASE("more than 2^31 elements in the buffer" * doctest::test_suite("huge")) {
  using T = __nv_bfloat16;
  constexpr int64_t kIn = 8192;
  constexpr int64_t kPeriod = 24;  // Of dy's one row, and so of dweight's rows.
  const Placement repeated{0, huge_repeats(kIn * kPeriod)};
  const Values x_values = uniform(kFormat<T>, kIn);
  const Values dy_values = uniform(kFormat<T>, kPeriod);
  const Values before = uniform(kFormat<float>, kPeriod * kIn);
  const DeviceArray<T> x(x_values), dy(dy_values, repeated);
  const DeviceArray<float> dweight(before, repeated);
  const Handle handle = make_handle();
  const int64_t out = kPeriod * static_cast<int64_t>(repeated.repeats);
  throw_if_failed(accumulate_weight_gradient<T>(
      {handle.get(), 1, kIn, out, x.data(), dy.data(), dweight.data()}, nullptr));
  check_close("dweight", kFormat<float>, dweight.read(),
              reference::accumulate_weight_gradient(before, x_values, dy_values, kIn), 1);
}

}  // namespace
}  // namespace fused::test
