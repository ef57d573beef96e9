#include "norm/forward.cuh"

namespace fused {

template <typename T>
Status layer_norm_forward(const LayerNormForward<T>& args, cudaStream_t stream) {
  return detail::norm_forward</*Centred=*/true>(args, stream);
}

FUSED_INSTANTIATE(layer_norm_forward, LayerNormForward);

}  // namespace fused
