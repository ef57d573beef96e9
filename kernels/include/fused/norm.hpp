// LayerNorm and RMSNorm over the rows of a [rows, width] matrix, with 1 <= width <= 2^30.
//
// Given a `residual`, the forward pass writes `sum = x + residual` and normalises that sum as it was
// rounded to T. The backward pass then takes the sum as its `x`, and its `dx` is the gradient of both
// terms.
#pragma once

#include "fused/core.hpp"

namespace fused {

// y = (x - mean) * rstd * weight + bias, where rstd = 1 / sqrt(variance + epsilon).
template <typename T>
struct LayerNormForward {
  std::int64_t rows = 0;
  std::int64_t width = 0;
  const T* x = nullptr;
  const T* weight = nullptr;    // [width]
  const T* bias = nullptr;      // [width], optional
  T* y = nullptr;               // May be x.
  float* mean = nullptr;        // [rows], optional: for the backward pass
  float* rstd = nullptr;        // [rows], optional: for the backward pass
  const T* residual = nullptr;  // Optional.
  T* sum = nullptr;             // Given exactly when residual is; may be residual.
  double epsilon = 1e-5;
};

template <typename T>
struct LayerNormBackward {
  std::int64_t rows = 0;
  std::int64_t width = 0;
  const T* dy = nullptr;
  const T* x = nullptr;
  const T* weight = nullptr;
  const float* mean = nullptr;
  const float* rstd = nullptr;
  T* dx = nullptr;          // May be dy.
  T* dweight = nullptr;     // [width], overwritten
  T* dbias = nullptr;       // [width], overwritten, optional
  const T* dsum = nullptr;  // Optional: the gradient that reaches `sum` directly; added to dx.
  Workspace workspace;      // See norm_backward_workspace_bytes.
};

// y = x * rstd * weight, where rstd = 1 / sqrt(mean(x^2) + epsilon). Members as for LayerNorm.
template <typename T>
struct RmsNormForward {
  std::int64_t rows = 0;
  std::int64_t width = 0;
  const T* x = nullptr;
  const T* weight = nullptr;
  T* y = nullptr;
  float* rstd = nullptr;
  const T* residual = nullptr;
  T* sum = nullptr;
  double epsilon = 1e-5;
};

template <typename T>
struct RmsNormBackward {
  std::int64_t rows = 0;
  std::int64_t width = 0;
  const T* dy = nullptr;
  const T* x = nullptr;
  const T* weight = nullptr;
  const float* rstd = nullptr;
  T* dx = nullptr;
  T* dweight = nullptr;
  const T* dsum = nullptr;
  Workspace workspace;
};

template <typename T>
Status layer_norm_forward(const LayerNormForward<T>& args, cudaStream_t stream);

template <typename T>
Status layer_norm_backward(const LayerNormBackward<T>& args, cudaStream_t stream);

template <typename T>
Status rms_norm_forward(const RmsNormForward<T>& args, cudaStream_t stream);

template <typename T>
Status rms_norm_backward(const RmsNormBackward<T>& args, cudaStream_t stream);

// Enough for either backward pass, in any type and on any GPU.
std::size_t norm_backward_workspace_bytes(std::int64_t rows, std::int64_t width);

}  // namespace fused
