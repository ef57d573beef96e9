// The backward pass of both norms.
//
// dx needs sums along each row, and dweight and dbias need sums down each column. To read x and dy only
// once, one kernel does both: as many teams as the GPU runs at a time each take every n-th row and
// keep their own column sums. A second kernel adds those up in a fixed order, where atomics would give
// other bits on each run.
#pragma once

#include "common/launch.cuh"
#include "common/reduce.cuh"
#include "common/row.cuh"
#include "fused/norm.hpp"

namespace fused::detail {

// The column sums and the next row take registers too, so 512 threads fill a multiprocessor.
using NormBackwardTeams = Teams<16, 512>;

// Bounds the workspace without asking a device.
constexpr int kMaxMultiprocessors = 192;

inline std::int64_t norm_backward_teams(std::int64_t rows, std::int64_t width, int multiprocessors) {
  const std::int64_t per_multiprocessor = NormBackwardTeams::kMaxThreads / NormBackwardTeams::block(width).x;
  return std::min(rows, per_multiprocessor * std::min(multiprocessors, kMaxMultiprocessors));
}

// Each team's column sums, as two [teams, width] matrices.
struct TeamSums {
  int teams;
  float* dweight;
  float* dbias;
};

template <bool Centred, typename T, typename Row>
__global__ void __launch_bounds__(NormBackwardTeams::kMaxThreads, 1)
    norm_backward_kernel(const LayerNormBackward<T> args, const Row row, const TeamSums sums) {
  constexpr int kLanes = Row::kLanes;
  const std::int64_t team = team_index();
  if (team >= sums.teams) return;
  const float per_column = 1.0F / static_cast<float>(row.width);

  const auto weight = row.load(args.weight, row.width);
  typename Row::ColumnSums dweight(row, sums.dweight + team * row.width);
  typename Row::ColumnSums dbias(Row{Centred ? row.width : 0}, sums.dbias + team * row.width);

  struct Inputs {
    std::remove_const_t<decltype(weight)> x, dy;
    float mean, rstd;
  };
  const auto fetch = [&](std::int64_t index) {
    const bool exists = index < args.rows;
    const int end = exists ? row.width : 0;
    return Inputs{row.load(args.x + index * row.width, end), row.load(args.dy + index * row.width, end),
                  Centred && exists ? args.mean[index] : 0.0F, exists ? args.rstd[index] : 0.0F};
  };

  // So few threads keep memory busy only if the next row is on its way while this one is worked on.
  Inputs next = fetch(team);
  // Teams that share a warp must reduce together, so each goes on as long as its block's first one does.
  for (std::int64_t index = team; index - threadIdx.y < args.rows; index += sums.teams) {
    const Inputs in = next;
    next = fetch(index + sums.teams);
    const std::int64_t offset = index * row.width;
    const auto normalised = [&](Place at) {
      const auto x = in.x(at);
      return per_lane<kLanes>([&](int i) { return (x[i] - in.mean) * in.rstd; });
    };

    // With g = dy * weight: dx = rstd * (g - x_hat * mean(g * x_hat) - mean(g)).
    Floats<Centred ? 2 : 1> row_sums{};
    row.for_each([&](Place at) {
      const auto x_hat = normalised(at);
      const auto dy = in.dy(at);
      const auto w = weight(at);
      for_lanes<kLanes>([&](int i) {
        row_sums[0] += dy[i] * w[i] * x_hat[i];
        if constexpr (Centred) row_sums[1] += dy[i] * w[i];
      });
      dweight.add(at, per_lane<kLanes>([&](int i) { return dy[i] * x_hat[i]; }));
      if constexpr (Centred) dbias.add(at, per_lane<kLanes>([&](int i) { return dy[i]; }));
    });
    const auto dsum = row.load(args.dsum + offset, args.dsum && index < args.rows ? row.width : 0);
    row_sums = team_reduce<Sum>(row_sums);
    if (index >= args.rows) break;
    const float slope = row_sums[0] * per_column;
    float shift = 0.0F;
    if constexpr (Centred) shift = row_sums[1] * per_column;

    row.for_each([&](Place at) {
      const auto x_hat = normalised(at);
      const auto dy = in.dy(at);
      const auto w = weight(at);
      auto dx = per_lane<kLanes>([&](int i) { return in.rstd * (dy[i] * w[i] - x_hat[i] * slope - shift); });
      if (args.dsum) {
        const auto direct = dsum(at);
        for_lanes<kLanes>([&](int i) { dx[i] += direct[i]; });
      }
      store(args.dx + offset + at.column, dx);
    });
  }
  dweight.finish();
  dbias.finish();
}

// Writes dweight, and dbias unless it is null.
template <typename T>
Status add_up_team_sums(const TeamSums& sums, std::int64_t width, T* dweight, T* dbias, cudaStream_t stream);

template <bool Centred, typename T>
Status norm_backward(const LayerNormBackward<T>& args, cudaStream_t stream) {
  FUSED_REQUIRE(is_valid_width(args.width), "width must be from 1 to 2^30");
  FUSED_REQUIRE(is_valid_shape({args.rows, args.width}), "rows is negative or too large");
  FUSED_REQUIRE(args.dweight, "dweight must not be null");
  if (args.rows == 0) return add_up_team_sums(TeamSums{}, args.width, args.dweight, args.dbias, stream);
  FUSED_REQUIRE(args.dy && args.x && args.weight && args.dx, "dy, x, weight and dx must not be null");
  FUSED_REQUIRE(args.rstd && (args.mean || !Centred), "the forward pass's statistics must not be null");
  FUSED_TRY(check_workspace(args.workspace, norm_backward_workspace_bytes(args.rows, args.width)));

  int device = 0;
  int multiprocessors = 0;
  FUSED_TRY(to_status(cudaGetDevice(&device)));
  FUSED_TRY(to_status(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device)));
  const std::int64_t teams = norm_backward_teams(args.rows, args.width, multiprocessors);
  auto* const scratch = static_cast<float*>(args.workspace.data);
  const TeamSums sums{static_cast<int>(teams), scratch, scratch + teams * args.width};

  const dim3 block = NormBackwardTeams::block(args.width);
  const auto run = [&](auto row) {
    return launch(norm_backward_kernel<Centred, T, decltype(row)>, ceil_div(teams, block.y), block, stream,
                  args, row, sums);
  };
  FUSED_TRY(
      NormBackwardTeams::with_row<T>(args.width, run, args.dy, args.x, args.weight, args.dx, args.dsum));
  return add_up_team_sums(sums, args.width, args.dweight, args.dbias, stream);
}

}  // namespace fused::detail
