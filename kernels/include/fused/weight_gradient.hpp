// The weight gradient of a linear layer, added to an fp32 buffer. In the library fused::blas.
#pragma once

#include <cublas_v2.h>

#include "fused/core.hpp"

namespace fused {

// dweight += transpose(dy) * x, with no rounding to T in between.
template <typename T>
struct WeightGradient {
  cublasHandle_t handle = nullptr;  // Its math mode applies. Its stream and pointer mode are restored.
  std::int64_t rows = 0;
  std::int64_t in_features = 0;
  std::int64_t out_features = 0;
  const T* x = nullptr;      // [rows, in_features]
  const T* dy = nullptr;     // [rows, out_features]
  float* dweight = nullptr;  // [out_features, in_features]
};

template <typename T>
Status accumulate_weight_gradient(const WeightGradient<T>& args, cudaStream_t stream);

}  // namespace fused
