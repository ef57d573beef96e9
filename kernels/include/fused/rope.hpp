// Rotary position embedding of [batch, positions, heads, head_dim], in the rotate-half convention.
// For a [positions, batch, heads, head_dim] tensor, pass a batch of 1 and batch * heads heads.
#pragma once

#include "fused/core.hpp"

namespace fused {

struct RopeShape {
  std::int64_t batch = 0;
  std::int64_t positions = 0;
  std::int64_t heads = 0;       // At most 2^30.
  std::int64_t head_dim = 0;    // 1 to 2^30.
  std::int64_t rotary_dim = 0;  // Even, at most head_dim. The channels after it are copied.
};

// Channels i and i + rotary_dim / 2 of each head turn by the angle of (position, i).
template <typename T>
struct Rope {
  RopeShape shape;
  const T* input = nullptr;
  const float* cos = nullptr;  // [positions, rotary_dim / 2]
  const float* sin = nullptr;  // [positions, rotary_dim / 2]
  T* output = nullptr;         // May be input.
};

template <typename T>
Status rope_forward(const Rope<T>& args, cudaStream_t stream);

// Takes dy as the input and gives dx, from the same tables.
template <typename T>
Status rope_backward(const Rope<T>& args, cudaStream_t stream);

}  // namespace fused
