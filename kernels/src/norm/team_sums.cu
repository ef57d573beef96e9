// The second half of the norms' backward pass: from each team's column sums to dweight and dbias.
#include "norm/backward.cuh"

namespace fused {
namespace detail {
namespace {

// A block takes a strip of columns, and its threads split each column into shares. The strip is narrow
// so that a width of 1024 still gives most multiprocessors a block.
constexpr int kStripColumns = 16;
constexpr int kShares = 32;

template <typename T>
__global__ void __launch_bounds__(kStripColumns* kShares)
    add_up_kernel(const TeamSums sums, const int width, const unsigned strips, T* dweight, T* dbias) {
  const bool is_bias = blockIdx.x >= strips;
  const float* const terms = is_bias ? sums.dbias : sums.dweight;
  const int column = static_cast<int>(blockIdx.x % strips * kStripColumns + threadIdx.x);

  float sum = 0.0F;
  if (column < width) {
#pragma unroll 8
    for (int team = static_cast<int>(threadIdx.y); team < sums.teams; team += kShares) {
      sum += terms[std::int64_t{team} * width + column];
    }
  }
  __shared__ float shares[kShares][kStripColumns];
  shares[threadIdx.y][threadIdx.x] = sum;
  __syncthreads();
  if (threadIdx.y != 0 || column >= width) return;
  for (int share = 1; share < kShares; ++share) sum += shares[share][threadIdx.x];
  (is_bias ? dbias : dweight)[column] = static_cast<T>(sum);
}

}  // namespace

template <typename T>
Status add_up_team_sums(const TeamSums& sums, std::int64_t width, T* dweight, T* dbias, cudaStream_t stream) {
  const std::int64_t strips = ceil_div(width, kStripColumns);
  return launch(add_up_kernel<T>, dbias ? 2 * strips : strips, dim3(kStripColumns, kShares), stream, sums,
                static_cast<int>(width), static_cast<unsigned>(strips), dweight, dbias);
}

template Status add_up_team_sums(const TeamSums&, std::int64_t, float*, float*, cudaStream_t);
template Status add_up_team_sums(const TeamSums&, std::int64_t, __half*, __half*, cudaStream_t);
template Status add_up_team_sums(const TeamSums&, std::int64_t, __nv_bfloat16*, __nv_bfloat16*, cudaStream_t);

}  // namespace detail

std::size_t norm_backward_workspace_bytes(std::int64_t rows, std::int64_t width) {
  if (rows < 0 || !detail::is_valid_width(width)) return 0;
  const std::int64_t teams = detail::norm_backward_teams(rows, width, detail::kMaxMultiprocessors);
  return static_cast<std::size_t>(2 * teams * width) * sizeof(float);
}

}  // namespace fused
