// LAMB in three stages, since no value can move until the norm of its tensor's whole update is known.
// The last stage derives the update again from the moments, which leaves the gradients intact and
// needs no buffer the size of the model.
#include "common/reduce.cuh"
#include "multi_tensor/moments.cuh"
#include "multi_tensor/partial_sums.cuh"

namespace fused {
namespace detail {
namespace {

struct LambStep {
  MomentRule rule;
  float weight_decay;
  const int* skip;
  PartialSums sums;  // For a chunk, the squares of its values and of its updates; for a tensor, its ratio.

  __device__ bool is_skipped() const { return skip && *skip != 0; }

  __device__ float update(float value, float first, float second) const {
    return rule.direction(first, second) + weight_decay * value;
  }
};

template <typename T>
struct AdvanceMoments {
  LambStep step;
  const float* grad_norm;
  float max_grad_norm;

  __device__ void operator()(const Parameter<T>& parameter, const Chunk& chunk) const {
    if (step.is_skipped()) return;
    const float clip = grad_norm && *grad_norm > max_grad_norm ? max_grad_norm / *grad_norm : 1.0F;
    Floats<2> squares{};
    for_each_pack(parameter, chunk, [&](auto lanes, std::int64_t at) {
      constexpr int kLanes = decltype(lanes)::value;
      const auto value = load<kLanes>(parameter.value + at);
      const auto grad = load<kLanes>(parameter.grad + at);
      const auto moments =
          step.rule.advance(parameter, at, per_lane<kLanes>([&](int i) { return grad[i] * clip; }));
      for_lanes<kLanes>([&](int i) {
        const float update = step.update(value[i], moments.first[i], moments.second[i]);
        squares[0] += value[i] * value[i];
        squares[1] += update * update;
      });
    });
    squares = team_reduce<Sum>(squares);
    if (threadIdx.x != 0) return;
    step.sums.of_chunk[2 * chunk.index] = squares[0];
    step.sums.of_chunk[2 * chunk.index + 1] = squares[1];
  }
};

struct FindTrustRatio {
  LambStep step;

  __device__ void operator()(const ChunkRange& chunks) const {
    if (step.is_skipped()) return;
    const float* const squares = step.sums.of_chunk + 2 * chunks.first;
    const float value_norm = sqrtf(block_sum(squares, chunks.count, 2));
    const float update_norm = sqrtf(block_sum(squares + 1, chunks.count, 2));
    if (threadIdx.x != 0) return;
    step.sums.of_tensor[chunks.tensor_index] =
        value_norm == 0.0F || update_norm == 0.0F ? 1.0F : value_norm / update_norm;
  }
};

template <typename T>
struct MoveValues {
  LambStep step;
  float learning_rate;

  __device__ void operator()(const Parameter<T>& parameter, const Chunk& chunk) const {
    if (step.is_skipped()) return;
    const float rate = learning_rate * step.sums.of_tensor[chunk.tensor_index];
    for_each_pack(parameter, chunk, [&](auto lanes, std::int64_t at) {
      constexpr int kLanes = decltype(lanes)::value;
      const auto value = load<kLanes>(parameter.value + at);
      const auto first = load<kLanes>(parameter.exp_avg + at);
      const auto second = load<kLanes>(parameter.exp_avg_sq + at);
      const auto moved = [&](int i) { return value[i] - rate * step.update(value[i], first[i], second[i]); };
      store(parameter.value + at, per_lane<kLanes>(moved));
    });
  }
};

}  // namespace
}  // namespace detail

template <typename T>
Status lamb(const Lamb<T>& args, cudaStream_t stream) {
  using namespace detail;
  FUSED_TRY(check_step(args.parameters, args.hyper));
  FUSED_REQUIRE(args.max_grad_norm > 0, "max_grad_norm must be positive");
  FUSED_TRY(check_workspace(args.workspace, args.parameters));

  const LambStep step{MomentRule(args.hyper), static_cast<float>(args.hyper.weight_decay), args.skip,
                      PartialSums(args.workspace, args.parameters.count)};
  const AdvanceMoments<T> advance{step, args.grad_norm, static_cast<float>(args.max_grad_norm)};
  const MoveValues<T> move{step, static_cast<float>(args.hyper.learning_rate)};
  FUSED_TRY(apply_to_chunks(args.parameters, advance, stream));
  FUSED_TRY(apply_to_tensors(args.parameters, FindTrustRatio{step}, stream));
  return apply_to_chunks(args.parameters, move, stream);
}

FUSED_INSTANTIATE(lamb, Lamb);

}  // namespace fused
