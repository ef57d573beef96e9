// Rotary position embedding. A rotation's transpose is its inverse, so the backward pass is the same
// kernel with the sines negated.
#include "fused/rope.hpp"

#include <algorithm>

#include "common/launch.cuh"
#include "common/pack.cuh"

namespace fused {
namespace detail {
namespace {

constexpr int kRopeThreads = 256;
constexpr int kMaxBlockDepth = 64;  // CUDA's limit on blockDim.z.

// The tables are fp32, so a pack of 16-bit elements needs two loads of each.
template <int Lanes>
__device__ __forceinline__ Floats<Lanes> load_table(const float* address) {
  constexpr int kStep = kFloatsPerAccess<Lanes>;
  Floats<Lanes> values;
  for_float_accesses<Lanes>([&](int first) {
    const auto part = load_read_only<kStep>(address + first);
    for_lanes<kStep>([&](int i) { values[first + i] = part[i]; });
  });
  return values;
}

// A block's x runs along a head, its y across the heads, and its z across the tokens.
template <typename T, int Lanes>
__global__ void __launch_bounds__(kRopeThreads) rope_kernel(const Rope<T> args, const float direction) {
  const RopeShape& shape = args.shape;
  const std::int64_t token = std::int64_t{blockIdx.x} * blockDim.z + threadIdx.z;
  if (token >= shape.batch * shape.positions) return;
  const auto heads = static_cast<unsigned>(shape.heads);
  const auto head_dim = static_cast<unsigned>(shape.head_dim);
  const auto half = static_cast<unsigned>(shape.rotary_dim / 2);
  const std::int64_t angles = token % shape.positions * half;

#pragma unroll 1
  for (unsigned head = threadIdx.y; head < heads; head += blockDim.y) {
    const std::int64_t offset = (token * heads + head) * head_dim;
    const T* const input = args.input + offset;
    T* const output = args.output + offset;
#pragma unroll 1
    for (unsigned channel = threadIdx.x * Lanes; channel < half; channel += blockDim.x * Lanes) {
      const auto a = load<Lanes>(input + channel);
      const auto b = load<Lanes>(input + half + channel);
      const auto cos = load_table<Lanes>(args.cos + angles + channel);
      auto sin = load_table<Lanes>(args.sin + angles + channel);
      for_lanes<Lanes>([&](int i) { sin[i] *= direction; });
      store(output + channel, per_lane<Lanes>([&](int i) { return a[i] * cos[i] - b[i] * sin[i]; }));
      store(output + half + channel, per_lane<Lanes>([&](int i) { return b[i] * cos[i] + a[i] * sin[i]; }));
    }
#pragma unroll 1
    for (unsigned channel = 2 * half + threadIdx.x * Lanes; channel < head_dim;
         channel += blockDim.x * Lanes) {
      store(output + channel, load<Lanes>(input + channel));
    }
  }
}

template <int Lanes, typename T>
Status launch_rope(const Rope<T>& args, float direction, cudaStream_t stream) {
  const RopeShape& shape = args.shape;
  const auto at_most = [](std::int64_t wanted, unsigned limit) {
    return static_cast<unsigned>(std::clamp<std::int64_t>(wanted, 1, limit));
  };
  dim3 block;
  block.x = at_most(std::max(shape.rotary_dim / 2, shape.head_dim - shape.rotary_dim) / Lanes, kRopeThreads);
  block.y = at_most(shape.heads, kRopeThreads / block.x);
  block.z = at_most(kRopeThreads / (block.x * block.y), kMaxBlockDepth);
  return launch(rope_kernel<T, Lanes>, ceil_div(shape.batch * shape.positions, block.z), block, stream, args,
                direction);
}

template <typename T>
Status rope(const Rope<T>& args, float direction, cudaStream_t stream) {
  const RopeShape& shape = args.shape;
  FUSED_REQUIRE(is_valid_width(shape.head_dim), "head_dim must be from 1 to 2^30");
  FUSED_REQUIRE(
      is_valid_shape({shape.batch, shape.positions, shape.heads, shape.head_dim}) && shape.heads <= kMaxWidth,
      "batch, positions or heads is negative or too large");
  FUSED_REQUIRE(shape.rotary_dim >= 0 && shape.rotary_dim <= shape.head_dim && shape.rotary_dim % 2 == 0,
                "rotary_dim must be even, and from 0 to head_dim");
  if (shape.batch * shape.positions * shape.heads == 0) return {};
  FUSED_REQUIRE(args.input && args.output, "input and output must not be null");
  FUSED_REQUIRE((args.cos && args.sin) || shape.rotary_dim == 0, "cos and sin must not be null");

  constexpr int kLanes = kVectorLanes<T>;
  const bool vectorised = shape.head_dim % kLanes == 0 && shape.rotary_dim / 2 % kLanes == 0 &&
                          are_aligned<kLanes>(args.input, args.output) && are_aligned<4>(args.cos, args.sin);
  return vectorised ? launch_rope<kLanes>(args, direction, stream) : launch_rope<1>(args, direction, stream);
}

}  // namespace
}  // namespace detail

template <typename T>
Status rope_forward(const Rope<T>& args, cudaStream_t stream) {
  return detail::rope(args, 1.0F, stream);
}

template <typename T>
Status rope_backward(const Rope<T>& args, cudaStream_t stream) {
  return detail::rope(args, -1.0F, stream);
}

FUSED_INSTANTIATE(rope_forward, Rope);
FUSED_INSTANTIATE(rope_backward, Rope);

}  // namespace fused
