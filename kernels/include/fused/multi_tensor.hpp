// Operations on a whole list of tensors, dozens of them to a launch. A tensor may be empty.
#pragma once

#include "fused/core.hpp"

namespace fused {

template <typename In, typename Out>
struct ScaleTensor {
  std::int64_t size = 0;
  const In* input = nullptr;
  Out* output = nullptr;  // May be input, if the types are the same.
};

// output = factor * input. In and Out are the same type, or one of them is float.
template <typename In, typename Out = In>
struct Scale {
  List<ScaleTensor<In, Out>> tensors;
  double factor = 1;
  int* overflow = nullptr;  // On the device, optional: set to 1 if an output is not finite; never cleared.
};

template <typename T>
struct NormTensor {
  std::int64_t size = 0;
  const T* data = nullptr;
};

template <typename T>
struct L2Norm {
  List<NormTensor<T>> tensors;
  float* total = nullptr;       // On the device: the norm of all the elements together.
  float* per_tensor = nullptr;  // On the device, [tensors.count], optional
  Workspace workspace;          // See multi_tensor_workspace_bytes.
};

template <typename T>
struct Parameter {
  std::int64_t size = 0;
  T* value = nullptr;
  const T* grad = nullptr;
  float* exp_avg = nullptr;     // Zeros before the first step.
  float* exp_avg_sq = nullptr;  // Zeros before the first step.
};

struct Hyperparameters {
  std::int64_t step = 1;  // Counts from 1.
  double learning_rate = 1e-3;
  double beta1 = 0.9;
  double beta2 = 0.999;
  double epsilon = 1e-8;
  double weight_decay = 0;
};

template <typename T>
struct Adam {
  List<Parameter<T>> parameters;
  Hyperparameters hyper;
  const int* skip = nullptr;  // On the device, optional: if non-zero nothing changes. See Scale::overflow.
};

// AdamW's update, with each tensor's step multiplied by the trust ratio |value| / |update|, or by 1
// where either norm is 0.
template <typename T>
struct Lamb {
  List<Parameter<T>> parameters;
  Hyperparameters hyper;
  const int* skip = nullptr;
  const float* grad_norm = nullptr;  // On the device, optional: the model's gradient norm, for clipping.
  double max_grad_norm = 1;          // Gradients count as scaled down to this, if grad_norm is above it.
  Workspace workspace;               // See multi_tensor_workspace_bytes.
};

template <typename In, typename Out>
Status scale(const Scale<In, Out>& args, cudaStream_t stream);

template <typename T>
Status l2_norm(const L2Norm<T>& args, cudaStream_t stream);

// Weight decay is added to the gradient.
template <typename T>
Status adam(const Adam<T>& args, cudaStream_t stream);

// Weight decay shrinks the value directly.
template <typename T>
Status adamw(const Adam<T>& args, cudaStream_t stream);

template <typename T>
Status lamb(const Lamb<T>& args, cudaStream_t stream);

// Enough for l2_norm or lamb on this many tensors with this many elements in all.
std::size_t multi_tensor_workspace_bytes(std::size_t tensors, std::int64_t elements);

}  // namespace fused
