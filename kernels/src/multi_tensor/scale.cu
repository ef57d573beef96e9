#include <algorithm>

#include "multi_tensor/apply.cuh"

namespace fused {
namespace detail {
namespace {

template <typename In, typename Out>
struct ScaleChunk {
  static constexpr int kWidest = std::min(kVectorLanes<In>, kVectorLanes<Out>);
  float factor;
  int* overflow;

  __device__ void operator()(const ScaleTensor<In, Out>& tensor, const Chunk& chunk) const {
    bool finite = true;
    const auto scale_pack = [&](auto lanes, std::int64_t at) {
      constexpr int kLanes = decltype(lanes)::value;
      const auto input = load<kLanes>(tensor.input + at);
      // Judged after rounding, since a finite float can be too large for Out.
      const auto output = round_to<Out>(per_lane<kLanes>([&](int i) { return input[i] * factor; }));
      for_lanes<kLanes>([&](int i) { finite = finite && isfinite(output[i]); });
      store(tensor.output + at, output);
    };
    chunk.for_each<kWidest>(scale_pack, tensor.input, tensor.output);
    if (!finite && overflow) *overflow = 1;
  }
};

}  // namespace
}  // namespace detail

template <typename In, typename Out>
Status scale(const Scale<In, Out>& args, cudaStream_t stream) {
  using namespace detail;
  FUSED_TRY(check_tensors(args.tensors, [](const auto& tensor) { return tensor.input && tensor.output; }));
  return apply_to_chunks(args.tensors, ScaleChunk<In, Out>{static_cast<float>(args.factor), args.overflow},
                         stream);
}

FUSED_INSTANTIATE(scale, Scale);
template Status scale(const Scale<float, __half>&, cudaStream_t);
template Status scale(const Scale<float, __nv_bfloat16>&, cudaStream_t);
template Status scale(const Scale<__half, float>&, cudaStream_t);
template Status scale(const Scale<__nv_bfloat16, float>&, cudaStream_t);

}  // namespace fused
