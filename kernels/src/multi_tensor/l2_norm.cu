// Squares are summed by chunk, then by tensor, then over the list.
#include "common/reduce.cuh"
#include "multi_tensor/partial_sums.cuh"

namespace fused {
namespace detail {
namespace {

template <typename T>
struct SumChunkSquares {
  PartialSums sums;

  __device__ void operator()(const NormTensor<T>& tensor, const Chunk& chunk) const {
    float squares = 0.0F;
    const auto add_pack = [&](auto lanes, std::int64_t at) {
      constexpr int kLanes = decltype(lanes)::value;
      const auto values = load<kLanes>(tensor.data + at);
      for_lanes<kLanes>([&](int i) { squares += values[i] * values[i]; });
    };
    chunk.for_each<kVectorLanes<T>>(add_pack, tensor.data);
    squares = team_reduce<Sum>(squares);
    if (threadIdx.x == 0) sums.of_chunk[chunk.index] = squares;
  }
};

struct SumTensorSquares {
  PartialSums sums;
  float* norms;

  __device__ void operator()(const ChunkRange& chunks) const {
    const float squares = block_sum(sums.of_chunk + chunks.first, chunks.count, 1);
    if (threadIdx.x != 0) return;
    sums.of_tensor[chunks.tensor_index] = squares;
    if (norms) norms[chunks.tensor_index] = sqrtf(squares);
  }
};

__global__ void total_norm_kernel(const PartialSums sums, const std::int64_t tensors, float* total) {
  const float squares = block_sum(sums.of_tensor, tensors, 1);
  if (threadIdx.x == 0) *total = sqrtf(squares);
}

}  // namespace
}  // namespace detail

template <typename T>
Status l2_norm(const L2Norm<T>& args, cudaStream_t stream) {
  using namespace detail;
  FUSED_TRY(check_tensors(args.tensors, [](const auto& tensor) { return tensor.data != nullptr; }));
  FUSED_REQUIRE(args.total, "total must not be null");
  FUSED_TRY(check_workspace(args.workspace, args.tensors));

  const PartialSums sums(args.workspace, args.tensors.count);
  FUSED_TRY(apply_to_chunks(args.tensors, SumChunkSquares<T>{sums}, stream));
  FUSED_TRY(apply_to_tensors(args.tensors, SumTensorSquares{sums, args.per_tensor}, stream));
  return launch(total_norm_kernel, 1, kChunkThreads, stream, sums,
                static_cast<std::int64_t>(args.tensors.count), args.total);
}

FUSED_INSTANTIATE(l2_norm, L2Norm);

}  // namespace fused
