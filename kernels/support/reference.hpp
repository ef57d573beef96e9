// Every operation in double precision on the CPU, written for clarity. The GPU is judged against these.
#pragma once

#include <cstdint>
#include <vector>

#include "fused/multi_tensor.hpp"
#include "fused/rope.hpp"
#include "fused/softmax.hpp"

namespace fused::reference {

using Values = std::vector<double>;

enum class Norm { layer, rms };

struct Normalised {
  Values y;
  Values mean;  // Zeros for RMSNorm.
  Values rstd;
};

struct NormGradients {
  Values dx;
  Values dweight;
  Values dbias;
};

// The width is that of `weight`. An empty bias counts as zeros.
Normalised norm_forward(Norm norm, const Values& x, const Values& weight, const Values& bias, double epsilon);
NormGradients norm_backward(Norm norm, const Values& dy, const Values& x, const Values& weight,
                            const Values& mean, const Values& rstd);

// The mask is empty, [queries, keys] or [batch, queries, keys].
Values softmax_forward(const ScoresShape& shape, const Values& x, double scale, bool causal,
                       const std::vector<std::uint8_t>& mask);
Values softmax_backward(std::size_t keys, const Values& dy, const Values& y, double scale);

Values rope_forward(const RopeShape& shape, const Values& x, const Values& cos, const Values& sin);
Values rope_backward(const RopeShape& shape, const Values& dy, const Values& cos, const Values& sin);

double l2_norm(const Values& values);

struct ParameterState {
  Values value;
  Values exp_avg;
  Values exp_avg_sq;
};

enum class Optimizer { adam, adamw, lamb };

ParameterState step(Optimizer optimizer, ParameterState state, const Values& grad,
                    const Hyperparameters& hyper);

Values accumulate_weight_gradient(Values dweight, const Values& x, const Values& dy, std::size_t in_features);

}  // namespace fused::reference
