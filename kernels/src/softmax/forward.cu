#include <cmath>

#include "softmax/scores.cuh"

namespace fused {
namespace detail {
namespace {

using SoftmaxForwardTeams = Teams<32, 1024>;

// Where a row's mask starts: all heads share one, and so may the whole batch.
template <typename T>
__device__ __forceinline__ std::int64_t mask_offset(const SoftmaxForward<T>& args, std::int64_t row) {
  const ScoresShape& shape = args.shape;
  const std::int64_t sample = args.mask_batch == 1 ? 0 : row / (shape.heads * shape.queries);
  return (sample * shape.queries + row % shape.queries) * shape.keys;
}

// __expf with subnormal results flushed to zero, which takes two instructions in place of five. In 16
// bits this kernel is as short of instructions as of bandwidth.
__device__ __forceinline__ float fast_exp(float x) {
  constexpr float kLog2E = 1.4426950408889634F;
  float result = 0.0F;
  asm("ex2.approx.ftz.f32 %0, %1;" : "=f"(result) : "f"(x * kLog2E));
  return result;
}

template <bool Masked, typename T, typename Row>
__global__ void __launch_bounds__(SoftmaxForwardTeams::kMaxThreads)
    softmax_forward_kernel(const SoftmaxForward<T> args, const Row row, const float scale) {
  constexpr int kLanes = Row::kLanes;
  const std::int64_t index = team_index();
  if (index >= row_count(args.shape)) return;
  const std::int64_t offset = index * row.width;
  const int visible = visible_keys(args.shape, args.causal, index);

  const auto x = row.load(args.x + offset, visible);
  const auto mask = row.load(Masked ? args.mask + mask_offset(args, index) : nullptr, Masked ? visible : 0);
  const auto scores = row.keep([&](Place at) {
    const auto values = x(at);
    const auto hidden = mask(at);
    // Fused into the subtraction below, the product would round differently from the maximum.
    return per_lane<kLanes>([&](int i) {
      return i >= visible - at.column || hidden.is_set(i) ? -INFINITY : __fmul_rn(values[i], scale);
    });
  });

  float peak = -INFINITY;
  row.for_each([&](Place at) {
    const auto values = scores(at);
    for_lanes<kLanes>([&](int i) { peak = fmaxf(peak, values[i]); });
  });
  peak = team_reduce<Max>(peak);
  if (peak == -INFINITY) peak = 0.0F;  // Nothing is visible: avoid inf - inf.

  const auto weights = row.keep([&](Place at) {
    const auto values = scores(at);
    return per_lane<kLanes>([&](int i) { return fast_exp(values[i] - peak); });
  });
  float total = 0.0F;
  row.for_each([&](Place at) {
    const auto values = weights(at);
    for_lanes<kLanes>([&](int i) { total += values[i]; });
  });
  total = team_reduce<Sum>(total);

  const float normaliser = total == 0.0F ? 0.0F : 1.0F / total;
  row.for_each([&](Place at) {
    const auto values = weights(at);
    store(args.y + offset + at.column, per_lane<kLanes>([&](int i) { return values[i] * normaliser; }));
  });
}

}  // namespace
}  // namespace detail

template <typename T>
Status softmax_forward(const SoftmaxForward<T>& args, cudaStream_t stream) {
  using namespace detail;
  FUSED_TRY(check_shape(args.shape));
  FUSED_REQUIRE(std::isfinite(args.scale), "scale must be finite");
  FUSED_REQUIRE(args.mask_batch == 1 || args.mask_batch == args.shape.batch, "mask_batch must be 1 or batch");
  const std::int64_t rows = row_count(args.shape);
  if (rows == 0) return {};
  FUSED_REQUIRE(args.x && args.y, "x and y must not be null");

  const dim3 block = SoftmaxForwardTeams::block(args.shape.keys);
  const auto run = [&](auto row) {
    using Row = decltype(row);
    return launch(args.mask ? softmax_forward_kernel<true, T, Row> : softmax_forward_kernel<false, T, Row>,
                  ceil_div(rows, block.y), block, stream, args, row, static_cast<float>(args.scale));
  };
  return SoftmaxForwardTeams::with_row<T>(args.shape.keys, run, args.x, args.y, args.mask);
}

FUSED_INSTANTIATE(softmax_forward, SoftmaxForward);

}  // namespace fused
