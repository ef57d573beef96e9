#include "norm/backward.cuh"

namespace fused {

template <typename T>
Status rms_norm_backward(const RmsNormBackward<T>& args, cudaStream_t stream) {
  const LayerNormBackward<T> general{args.rows,    args.width,        args.dy,   args.x,
                                     args.weight,  /*mean=*/nullptr,  args.rstd, args.dx,
                                     args.dweight, /*dbias=*/nullptr, args.dsum, args.workspace};
  return detail::norm_backward</*Centred=*/false>(general, stream);
}

FUSED_INSTANTIATE(rms_norm_backward, RmsNormBackward);

}  // namespace fused
