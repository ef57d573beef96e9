// The forward pass of both norms. RMSNorm is LayerNorm without the centring and the bias.
#pragma once

#include "common/launch.cuh"
#include "common/reduce.cuh"
#include "common/row.cuh"
#include "fused/norm.hpp"

namespace fused::detail {

using NormForwardTeams = Teams<16, 1024>;

template <bool Centred, typename T, typename Row>
__global__ void __launch_bounds__(NormForwardTeams::kMaxThreads)
    norm_forward_kernel(const LayerNormForward<T> args, const Row row, const float epsilon) {
  constexpr int kLanes = Row::kLanes;
  const std::int64_t index = team_index();
  if (index >= args.rows) return;
  const std::int64_t offset = index * row.width;
  const float per_column = 1.0F / static_cast<float>(row.width);

  const auto input = row.load(args.x + offset, row.width);
  const auto residual = row.load(args.residual + offset, args.residual ? row.width : 0);
  const auto x = row.keep([&](Place at) {
    const auto a = input(at);
    if (!args.residual) return a;
    const auto b = residual(at);
    return round_to<T>(per_lane<kLanes>([&](int i) { return a[i] + b[i]; }));
  });

  float centre = 0.0F;
  if constexpr (Centred) {
    row.for_each([&](Place at) {
      const auto values = x(at);
      for_lanes<kLanes>([&](int i) { centre += values[i]; });
    });
    centre = team_reduce<Sum>(centre) * per_column;
  }

  // `centre` is the mean only to fp32's precision, which may be coarse beside the spread of the row.
  // What it misses is the mean of the deviations, so that is summed along with their squares.
  Floats<Centred ? 2 : 1> sums{};
  row.for_each([&](Place at) {
    const auto values = x(at);
    for_lanes<kLanes>([&](int i) {
      const float deviation = values[i] - centre;
      sums[0] += deviation * deviation;
      if constexpr (Centred) sums[1] += deviation;
    });
  });
  sums = team_reduce<Sum>(sums);
  float missed = 0.0F;
  if constexpr (Centred) missed = sums[1] * per_column;
  const float variance = sums[0] * per_column - missed * missed;
  const float rstd = rsqrtf((variance < 0.0F ? 0.0F : variance) + epsilon);  // fmaxf would hide a NaN.

  if (threadIdx.x == 0) {
    if (args.mean) args.mean[index] = centre + missed;
    if (args.rstd) args.rstd[index] = rstd;
  }
  row.for_each([&](Place at) {
    const auto values = x(at);
    const auto weight = load_read_only<kLanes>(args.weight + at.column);
    auto y = per_lane<kLanes>([&](int i) { return (values[i] - centre - missed) * rstd * weight[i]; });
    if constexpr (Centred) {
      const auto bias = args.bias ? load_read_only<kLanes>(args.bias + at.column) : Pack<T, kLanes>{};
      for_lanes<kLanes>([&](int i) { y[i] += bias[i]; });
    }
    if (args.sum) store(args.sum + offset + at.column, values);
    store(args.y + offset + at.column, y);
  });
}

template <bool Centred, typename T>
Status norm_forward(const LayerNormForward<T>& args, cudaStream_t stream) {
  FUSED_REQUIRE(is_valid_width(args.width), "width must be from 1 to 2^30");
  FUSED_REQUIRE(is_valid_shape({args.rows, args.width}), "rows is negative or too large");
  FUSED_REQUIRE(args.epsilon >= 0, "epsilon must not be negative");
  if (args.rows == 0) return {};
  FUSED_REQUIRE(args.x && args.weight && args.y, "x, weight and y must not be null");
  FUSED_REQUIRE(!args.residual == !args.sum, "residual and sum must be given together");

  const dim3 block = NormForwardTeams::block(args.width);
  const auto run = [&](auto row) {
    return launch(norm_forward_kernel<Centred, T, decltype(row)>, ceil_div(args.rows, block.y), block, stream,
                  args, row, static_cast<float>(args.epsilon));
  };
  return NormForwardTeams::with_row<T>(args.width, run, args.x, args.weight, args.bias, args.y, args.residual,
                                       args.sum);
}

}  // namespace fused::detail
