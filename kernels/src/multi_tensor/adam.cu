// Adam and AdamW, which differ only in where the weight decay enters.
#include "multi_tensor/moments.cuh"

namespace fused {
namespace detail {
namespace {

template <typename T>
struct AdamChunk {
  MomentRule rule;
  float learning_rate;
  float gradient_decay;  // Adam's
  float value_decay;     // AdamW's
  const int* skip;

  __device__ void operator()(const Parameter<T>& parameter, const Chunk& chunk) const {
    if (skip && *skip != 0) return;
    for_each_pack(parameter, chunk, [&](auto lanes, std::int64_t at) {
      constexpr int kLanes = decltype(lanes)::value;
      const auto value = load<kLanes>(parameter.value + at);
      const auto grad = load<kLanes>(parameter.grad + at);
      const auto moments = rule.advance(
          parameter, at, per_lane<kLanes>([&](int i) { return grad[i] + gradient_decay * value[i]; }));
      const auto stepped = per_lane<kLanes>([&](int i) {
        const float update = rule.direction(moments.first[i], moments.second[i]) + value_decay * value[i];
        return value[i] - learning_rate * update;
      });
      store(parameter.value + at, stepped);
    });
  }
};

template <typename T>
Status adam_step(const Adam<T>& args, double gradient_decay, double value_decay, cudaStream_t stream) {
  FUSED_TRY(check_step(args.parameters, args.hyper));
  const AdamChunk<T> op{MomentRule(args.hyper), static_cast<float>(args.hyper.learning_rate),
                        static_cast<float>(gradient_decay), static_cast<float>(value_decay), args.skip};
  return apply_to_chunks(args.parameters, op, stream);
}

}  // namespace
}  // namespace detail

template <typename T>
Status adam(const Adam<T>& args, cudaStream_t stream) {
  return detail::adam_step(args, args.hyper.weight_decay, 0, stream);
}

template <typename T>
Status adamw(const Adam<T>& args, cudaStream_t stream) {
  return detail::adam_step(args, 0, args.hyper.weight_decay, stream);
}

FUSED_INSTANTIATE(adam, Adam);
FUSED_INSTANTIATE(adamw, Adam);

}  // namespace fused
