#include "fused/weight_gradient.hpp"

#include <type_traits>

#include "common/arguments.hpp"

namespace fused {
namespace {

template <typename T>
constexpr cudaDataType kDataType = std::is_same_v<T, float>    ? CUDA_R_32F
                                   : std::is_same_v<T, __half> ? CUDA_R_16F
                                                               : CUDA_R_16BF;

Status to_status(cublasStatus_t status) {
  return status == CUBLAS_STATUS_SUCCESS ? Status{} : Status{Error::cublas, cublasGetStatusString(status)};
}

// The two settings of the caller's handle that the product needs changed.
struct HandleSettings {
  cudaStream_t stream = nullptr;
  cublasPointerMode_t pointer_mode = CUBLAS_POINTER_MODE_HOST;

  Status read(cublasHandle_t handle) {
    FUSED_TRY(to_status(cublasGetStream(handle, &stream)));
    return to_status(cublasGetPointerMode(handle, &pointer_mode));
  }

  Status write(cublasHandle_t handle) const {
    HandleSettings current;
    FUSED_TRY(current.read(handle));
    // Setting the stream also drops a workspace that the caller gave the handle.
    if (current.stream != stream) FUSED_TRY(to_status(cublasSetStream(handle, stream)));
    return to_status(cublasSetPointerMode(handle, pointer_mode));
  }
};

// cuBLAS is column-major, so it sees each matrix transposed and computes dweight^T += x^T * dy.
template <typename T>
Status multiply(const WeightGradient<T>& args, cudaStream_t stream) {
  FUSED_TRY((HandleSettings{stream, CUBLAS_POINTER_MODE_HOST}.write(args.handle)));
  const float one = 1.0F;
  return to_status(cublasGemmEx_64(args.handle, CUBLAS_OP_N, CUBLAS_OP_T, args.in_features, args.out_features,
                                   args.rows, &one, args.x, kDataType<T>, args.in_features, args.dy,
                                   kDataType<T>, args.out_features, &one, args.dweight, CUDA_R_32F,
                                   args.in_features, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT));
}

}  // namespace

template <typename T>
Status accumulate_weight_gradient(const WeightGradient<T>& args, cudaStream_t stream) {
  using namespace detail;
  FUSED_REQUIRE(is_valid_width(args.in_features) && is_valid_width(args.out_features),
                "in_features and out_features must be from 1 to 2^30");
  FUSED_REQUIRE(
      is_valid_shape({args.rows, args.in_features}) && is_valid_shape({args.rows, args.out_features}),
      "rows is negative or too large");
  FUSED_REQUIRE(args.handle && args.dweight, "handle and dweight must not be null");
  if (args.rows == 0) return {};
  FUSED_REQUIRE(args.x && args.dy, "x and dy must not be null");

  HandleSettings callers;
  FUSED_TRY(callers.read(args.handle));
  const Status multiplied = multiply(args, stream);
  const Status restored = callers.write(args.handle);
  return multiplied.ok() ? restored : multiplied;
}

FUSED_INSTANTIATE(accumulate_weight_gradient, WeightGradient);

}  // namespace fused
