// The running moments that Adam and LAMB share.
#pragma once

#include <cmath>

#include "multi_tensor/apply.cuh"

namespace fused::detail {

template <int Lanes>
struct Moments {
  Floats<Lanes> first;
  Floats<Lanes> second;
};

// One step's constants. They are derived in double, because 1 - 0.999F is off by 1e-5 of its value.
class MomentRule {
 public:
  explicit MomentRule(const Hyperparameters& hyper)
      : first_(hyper.beta1, hyper.step),
        second_(hyper.beta2, hyper.step),
        epsilon_(static_cast<float>(hyper.epsilon)) {}

  // Folds a gradient into the parameter's stored moments, and returns the new ones.
  template <typename T, int Lanes>
  __device__ __forceinline__ Moments<Lanes> advance(const Parameter<T>& parameter, std::int64_t at,
                                                    const Floats<Lanes>& grad) const {
    const auto first = load<Lanes>(parameter.exp_avg + at);
    const auto second = load<Lanes>(parameter.exp_avg_sq + at);
    const Moments<Lanes> next{
        per_lane<Lanes>([&](int i) { return first_.blend(first[i], grad[i]); }),
        per_lane<Lanes>([&](int i) { return second_.blend(second[i], grad[i] * grad[i]); })};
    store(parameter.exp_avg + at, next.first);
    store(parameter.exp_avg_sq + at, next.second);
    return next;
  }

  // Adam's step before the learning rate.
  __device__ __forceinline__ float direction(float first, float second) const {
    return first * first_.unbias / (sqrtf(second * second_.unbias) + epsilon_);
  }

 private:
  struct Average {
    float kept;
    float taken;
    float unbias;

    Average(double beta, std::int64_t step)
        : kept(static_cast<float>(beta)),
          taken(static_cast<float>(1 - beta)),
          unbias(static_cast<float>(1 / (1 - std::pow(beta, static_cast<double>(step))))) {}

    __device__ float blend(float average, float sample) const { return kept * average + taken * sample; }
  };

  Average first_;
  Average second_;
  float epsilon_;
};

// The moments are fp32, so four lanes are the widest access whatever T is.
template <typename T, typename F>
__device__ __forceinline__ void for_each_pack(const Parameter<T>& parameter, const Chunk& chunk, F f) {
  chunk.for_each<kVectorLanes<float>>(f, parameter.value, parameter.grad, parameter.exp_avg,
                                      parameter.exp_avg_sq);
}

template <typename T>
Status check_step(List<Parameter<T>> parameters, const Hyperparameters& hyper) {
  const auto is_rate = [](double value) { return value >= 0 && std::isfinite(value); };
  FUSED_REQUIRE(hyper.step >= 1, "step counts from 1");
  FUSED_REQUIRE(hyper.beta1 >= 0 && hyper.beta1 < 1 && hyper.beta2 >= 0 && hyper.beta2 < 1,
                "beta1 and beta2 must be at least 0 and less than 1");
  FUSED_REQUIRE(is_rate(hyper.learning_rate) && is_rate(hyper.epsilon) && is_rate(hyper.weight_decay),
                "learning_rate, epsilon and weight_decay must be finite and not negative");
  return check_tensors(parameters,
                       [](const Parameter<T>& p) { return p.value && p.grad && p.exp_avg && p.exp_avg_sq; });
}

}  // namespace fused::detail
