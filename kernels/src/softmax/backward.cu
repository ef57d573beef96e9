#include <cmath>

#include "softmax/scores.cuh"

namespace fused {
namespace detail {
namespace {

using SoftmaxBackwardTeams = Teams<16, 1024>;

template <typename T, typename Row>
__global__ void __launch_bounds__(SoftmaxBackwardTeams::kMaxThreads)
    softmax_backward_kernel(const SoftmaxBackward<T> args, const Row row, const float scale) {
  constexpr int kLanes = Row::kLanes;
  const std::int64_t index = team_index();
  if (index >= row_count(args.shape)) return;
  const std::int64_t offset = index * row.width;
  const int visible = visible_keys(args.shape, args.causal, index);

  const auto y = row.load(args.y + offset, visible);
  const auto dy = row.load(args.dy + offset, visible);

  float expected = 0.0F;  // The mean of dy under the distribution y.
  row.for_each([&](Place at) {
    const auto p = y(at);
    const auto g = dy(at);
    for_lanes<kLanes>([&](int i) { expected += p[i] * g[i]; });
  });
  expected = team_reduce<Sum>(expected);

  row.for_each([&](Place at) {
    const auto p = y(at);
    const auto g = dy(at);
    store(args.dx + offset + at.column,
          per_lane<kLanes>([&](int i) { return scale * p[i] * (g[i] - expected); }));
  });
}

}  // namespace
}  // namespace detail

template <typename T>
Status softmax_backward(const SoftmaxBackward<T>& args, cudaStream_t stream) {
  using namespace detail;
  FUSED_TRY(check_shape(args.shape));
  FUSED_REQUIRE(std::isfinite(args.scale), "scale must be finite");
  const std::int64_t rows = row_count(args.shape);
  if (rows == 0) return {};
  FUSED_REQUIRE(args.dy && args.y && args.dx, "dy, y and dx must not be null");

  const dim3 block = SoftmaxBackwardTeams::block(args.shape.keys);
  const auto run = [&](auto row) {
    return launch(softmax_backward_kernel<T, decltype(row)>, ceil_div(rows, block.y), block, stream, args,
                  row, static_cast<float>(args.scale));
  };
  return SoftmaxBackwardTeams::with_row<T>(args.shape.keys, run, args.dy, args.y, args.dx);
}

FUSED_INSTANTIATE(softmax_backward, SoftmaxBackward);

}  // namespace fused
