#include "support/reference.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace fused::reference {

using std::size_t;

Normalised norm_forward(Norm norm, const Values& x, const Values& weight, const Values& bias,
                        double epsilon) {
  const size_t width = weight.size();
  const auto count = static_cast<double>(width);
  Normalised result;
  for (size_t start = 0; start < x.size(); start += width) {
    const double* const row = &x[start];
    const double mean = norm == Norm::layer ? std::accumulate(row, row + width, 0.0) / count : 0.0;
    double variance = 0;
    for (size_t i = 0; i < width; ++i) variance += (row[i] - mean) * (row[i] - mean) / count;
    const double rstd = 1 / std::sqrt(variance + epsilon);
    for (size_t i = 0; i < width; ++i) {
      result.y.push_back((row[i] - mean) * rstd * weight[i] + (bias.empty() ? 0.0 : bias[i]));
    }
    result.mean.push_back(mean);
    result.rstd.push_back(rstd);
  }
  return result;
}

NormGradients norm_backward(Norm norm, const Values& dy, const Values& x, const Values& weight,
                            const Values& mean, const Values& rstd) {
  const size_t width = weight.size();
  const auto count = static_cast<double>(width);
  NormGradients result{{}, Values(width), Values(width)};
  for (size_t row = 0; row < rstd.size(); ++row) {
    const double* const grad = &dy[row * width];
    const auto x_hat = [&](size_t i) { return (x[row * width + i] - mean[row]) * rstd[row]; };
    double through_rstd = 0;
    double through_mean = 0;
    for (size_t i = 0; i < width; ++i) {
      through_rstd += grad[i] * weight[i] * x_hat(i) / count;
      if (norm == Norm::layer) through_mean += grad[i] * weight[i] / count;
      result.dweight[i] += grad[i] * x_hat(i);
      result.dbias[i] += grad[i];
    }
    for (size_t i = 0; i < width; ++i) {
      result.dx.push_back(rstd[row] * (grad[i] * weight[i] - x_hat(i) * through_rstd - through_mean));
    }
  }
  return result;
}

Values softmax_forward(const ScoresShape& shape, const Values& x, double scale, bool causal,
                       const std::vector<std::uint8_t>& mask) {
  Values y(x.size());
  for (std::int64_t row = 0; row < shape.batch * shape.heads * shape.queries; ++row) {
    const std::int64_t query = row % shape.queries;
    const std::int64_t sample = row / (shape.heads * shape.queries);
    std::vector<size_t> visible;
    for (std::int64_t key = 0; key < shape.keys; ++key) {
      const bool is_future = causal && shape.keys - key < shape.queries - query;
      const size_t in_mask = (sample * shape.queries + query) * shape.keys + key;
      const bool is_masked = !mask.empty() && mask[in_mask % mask.size()] != 0;
      if (!is_future && !is_masked) visible.push_back(row * shape.keys + key);
    }
    double peak = -HUGE_VAL;
    for (const size_t i : visible) peak = std::max(peak, scale * x[i]);
    double total = 0;
    for (const size_t i : visible) total += y[i] = std::exp(scale * x[i] - peak);
    for (const size_t i : visible) y[i] /= total;
  }
  return y;
}

Values softmax_backward(size_t keys, const Values& dy, const Values& y, double scale) {
  Values dx(y.size());
  for (size_t start = 0; start < y.size(); start += keys) {
    const double expected = std::inner_product(&y[start], &y[start] + keys, &dy[start], 0.0);
    for (size_t i = start; i < start + keys; ++i) dx[i] = scale * y[i] * (dy[i] - expected);
  }
  return dx;
}

Values rope_forward(const RopeShape& shape, const Values& x, const Values& cos, const Values& sin) {
  const std::int64_t half = shape.rotary_dim / 2;
  Values y = x;
  for (std::int64_t head = 0; head < shape.batch * shape.positions * shape.heads; ++head) {
    const std::int64_t position = head / shape.heads % shape.positions;
    for (std::int64_t i = 0; i < half; ++i) {
      const size_t a = head * shape.head_dim + i;
      const size_t b = a + half;
      const size_t angle = position * half + i;
      y[a] = x[a] * cos[angle] - x[b] * sin[angle];
      y[b] = x[a] * sin[angle] + x[b] * cos[angle];
    }
  }
  return y;
}

Values rope_backward(const RopeShape& shape, const Values& dy, const Values& cos, const Values& sin) {
  Values reversed = sin;
  for (double& value : reversed) value = -value;
  return rope_forward(shape, dy, cos, reversed);
}

double l2_norm(const Values& values) {
  return std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0));
}

ParameterState step(Optimizer optimizer, ParameterState state, const Values& grad,
                    const Hyperparameters& hyper) {
  const auto steps = static_cast<double>(hyper.step);
  Values update(grad.size());
  for (size_t i = 0; i < grad.size(); ++i) {
    const double decay = hyper.weight_decay * state.value[i];
    const double g = optimizer == Optimizer::adam ? grad[i] + decay : grad[i];
    state.exp_avg[i] = hyper.beta1 * state.exp_avg[i] + (1 - hyper.beta1) * g;
    state.exp_avg_sq[i] = hyper.beta2 * state.exp_avg_sq[i] + (1 - hyper.beta2) * g * g;
    const double first = state.exp_avg[i] / (1 - std::pow(hyper.beta1, steps));
    const double second = state.exp_avg_sq[i] / (1 - std::pow(hyper.beta2, steps));
    update[i] = first / (std::sqrt(second) + hyper.epsilon) + (optimizer == Optimizer::adam ? 0.0 : decay);
  }
  const double value_norm = l2_norm(state.value);
  const double update_norm = l2_norm(update);
  const bool adapts = optimizer == Optimizer::lamb && value_norm > 0 && update_norm > 0;
  const double rate = hyper.learning_rate * (adapts ? value_norm / update_norm : 1.0);
  for (size_t i = 0; i < grad.size(); ++i) state.value[i] -= rate * update[i];
  return state;
}

Values accumulate_weight_gradient(Values dweight, const Values& x, const Values& dy, size_t in_features) {
  const size_t out_features = dweight.size() / in_features;
  for (size_t row = 0; row < x.size() / in_features; ++row) {
    for (size_t out = 0; out < out_features; ++out) {
      for (size_t in = 0; in < in_features; ++in) {
        dweight[out * in_features + in] += dy[row * out_features + out] * x[row * in_features + in];
      }
    }
  }
  return dweight;
}

}  // namespace fused::reference
