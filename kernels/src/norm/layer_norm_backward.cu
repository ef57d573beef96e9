#include "norm/backward.cuh"

namespace fused {

template <typename T>
Status layer_norm_backward(const LayerNormBackward<T>& args, cudaStream_t stream) {
  return detail::norm_backward</*Centred=*/true>(args, stream);
}

FUSED_INSTANTIATE(layer_norm_backward, LayerNormBackward);

}  // namespace fused
