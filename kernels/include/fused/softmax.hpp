// Softmax over the keys of attention scores [batch, heads, queries, keys], with 1 <= keys <= 2^30.
#pragma once

#include "fused/core.hpp"

namespace fused {

struct ScoresShape {
  std::int64_t batch = 0;
  std::int64_t heads = 0;
  std::int64_t queries = 0;
  std::int64_t keys = 0;
};

// y = softmax(scale * x) over the visible keys, and 0 at the hidden ones. A row with no visible key is
// all zeros. `mask` and `causal` can be combined.
template <typename T>
struct SoftmaxForward {
  ScoresShape shape;
  const T* x = nullptr;
  T* y = nullptr;  // May be x.
  double scale = 1;
  bool causal = false;                 // Query q sees the keys up to q + keys - queries.
  const std::uint8_t* mask = nullptr;  // [mask_batch, queries, keys], optional: non-zero hides a key
  std::int64_t mask_batch = 1;         // 1 or shape.batch
};

// dx = scale * y * (dy - sum(y * dy)). It needs no mask, because y is 0 at the hidden keys.
template <typename T>
struct SoftmaxBackward {
  ScoresShape shape;
  const T* dy = nullptr;
  const T* y = nullptr;
  T* dx = nullptr;  // May be dy.
  double scale = 1;
  bool causal = false;  // Saves reading the keys that a causal forward pass hid.
};

template <typename T>
Status softmax_forward(const SoftmaxForward<T>& args, cudaStream_t stream);

template <typename T>
Status softmax_backward(const SoftmaxBackward<T>& args, cudaStream_t stream);

}  // namespace fused
