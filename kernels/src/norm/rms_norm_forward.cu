#include "norm/forward.cuh"

namespace fused {

template <typename T>
Status rms_norm_forward(const RmsNormForward<T>& args, cudaStream_t stream) {
  const LayerNormForward<T> general{
      args.rows,        args.width, args.x,        args.weight, /*bias=*/nullptr, args.y,
      /*mean=*/nullptr, args.rstd,  args.residual, args.sum,    args.epsilon};
  return detail::norm_forward</*Centred=*/false>(general, stream);
}

FUSED_INSTANTIATE(rms_norm_forward, RmsNormForward);

}  // namespace fused
