// The GPU is judged by the references and the comparison, so those are tested first: against values
// worked out on paper, and against finite differences.
#include <cmath>
#include <numeric>

#include "checks.hpp"

namespace fused::test {
namespace {

using namespace reference;

void check_equal(const Values& actual, const Values& expected, double tolerance = 1e-12) {
  REQUIRE(actual.size() == expected.size());
  for (std::size_t i = 0; i < actual.size(); ++i) {
    CAPTURE(i);
    CHECK(actual[i] == doctest::Approx(expected[i]).epsilon(tolerance));
  }
}

Values random(std::size_t count) { return uniform(kFormat<float>, count); }

// Checks `gradient` against central differences of dot(dy, f(point)).
void check_gradient(const Values& gradient, const Values& dy, const Values& point,
                    const std::function<Values(const Values&)>& f) {
  constexpr double kStep = 1e-6;
  Values differences;
  for (std::size_t i = 0; i < point.size(); ++i) {
    const auto loss = [&](double shift) {
      Values moved = point;
      moved[i] += shift;
      return std::inner_product(dy.begin(), dy.end(), f(moved).begin(), 0.0);
    };
    differences.push_back((loss(kStep) - loss(-kStep)) / (2 * kStep));
  }
  check_equal(gradient, differences, 1e-7);
}

TEST_CASE("the comparison allows one rounding to the type, and no more") {
  const Format& bf16 = kFormat<__nv_bfloat16>;
  const Values exact = random(1000);
  CHECK(compare(bf16, bf16.round(exact), exact).agrees);
  CHECK(compare(kFormat<__half>, kFormat<__half>.round(exact), exact).agrees);
  CHECK_FALSE(compare(kFormat<__half>, bf16.round(exact), exact).agrees);
  CHECK_FALSE(compare(bf16, {1 + 0x1p-7}, {1}).agrees);
  CHECK_FALSE(compare(kFormat<float>, {1 + 1e-5}, {1}).agrees);
  CHECK_FALSE(compare(kFormat<float>, {1e-7}, {0}).agrees);
  CHECK(compare(kFormat<float>, {1e-7}, {0}, /*terms=*/1).agrees);
}

TEST_CASE("the comparison fails on a NaN, an infinity or a missing element") {
  CHECK_FALSE(compare(kFormat<float>, {1, NAN}, {1, 2}).agrees);
  CHECK_FALSE(compare(kFormat<float>, {2}, {NAN}).agrees);
  CHECK_FALSE(compare(kFormat<float>, {NAN}, {NAN}).agrees);
  CHECK_FALSE(compare(kFormat<float>, {INFINITY}, {2}).agrees);
  CHECK_FALSE(compare(kFormat<float>, {2}, {INFINITY}).agrees);
  CHECK_FALSE(compare(kFormat<float>, {1}, {1, 2}).agrees);
}

TEST_CASE("norms of known rows") {
  const auto layer = norm_forward(Norm::layer, {1, 7, 5, 5}, {10, 20}, {1, 2}, 16);
  check_equal(layer.mean, {4, 5});
  check_equal(layer.rstd, {0.2, 0.25});
  check_equal(layer.y, {-5, 14, 1, 2});
  check_equal(norm_forward(Norm::rms, {1, 7}, {10, 20}, {}, 0).y, {2, 28});
}

TEST_CASE("norm gradients match finite differences") {
  const Values x = random(15), dy = random(15), weight = random(5), bias = random(5);
  for (const Norm norm : {Norm::layer, Norm::rms}) {
    const auto forward = norm_forward(norm, x, weight, bias, 0.01);
    const auto backward = norm_backward(norm, dy, x, weight, forward.mean, forward.rstd);
    check_gradient(backward.dx, dy, x, [&](auto& v) { return norm_forward(norm, v, weight, bias, 0.01).y; });
    check_gradient(backward.dweight, dy, weight,
                   [&](auto& v) { return norm_forward(norm, x, v, bias, 0.01).y; });
    check_gradient(backward.dbias, dy, bias,
                   [&](auto& v) { return norm_forward(norm, x, weight, v, 0.01).y; });
  }
}

TEST_CASE("softmax of known rows") {
  const double third = 1.0 / 3;
  check_equal(softmax_forward({1, 1, 1, 2}, {2000, 2000 + std::log(9)}, 0.5, false, {}), {0.25, 0.75});
  check_equal(softmax_forward({1, 1, 2, 3}, Values(6), 1, true, {}), {0.5, 0.5, 0, third, third, third});
  check_equal(softmax_forward({1, 1, 2, 1}, Values(2), 1, true, {}), {0, 1});
  check_equal(softmax_forward({2, 2, 1, 2}, Values(8), 1, false, {1, 0, 1, 1}), {0, 1, 0, 1, 0, 0, 0, 0});
  check_equal(softmax_forward({2, 1, 1, 2}, Values(4), 1, false, {0, 9}), {1, 0, 1, 0});
}

TEST_CASE("the softmax gradient matches finite differences") {
  const Values x = random(12), dy = random(12);
  const auto forward = [](const Values& v) {
    return softmax_forward({1, 1, 3, 4}, v, 0.7, true, {1, 1, 1, 1, 0, 1, 0, 0, 0, 0, 0, 0});
  };
  check_gradient(softmax_backward(4, dy, forward(x), 0.7), dy, x, forward);
}

TEST_CASE("rotary embedding by no turn and a quarter turn") {
  check_equal(rope_forward({1, 2, 1, 5, 4}, {1, 2, 3, 4, 5, 1, 2, 3, 4, 5}, {1, 1, 0, 1}, {0, 0, 1, 0}),
              {1, 2, 3, 4, 5, -3, 2, 1, 4, 5});
}

TEST_CASE("the rotary gradient matches finite differences") {
  const RopeShape shape{2, 3, 2, 5, 4};
  const Values x = random(60), dy = random(60), cos = random(6), sin = random(6);
  check_gradient(rope_backward(shape, dy, cos, sin), dy, x,
                 [&](auto& v) { return rope_forward(shape, v, cos, sin); });
}

TEST_CASE("a known L2 norm") { CHECK(l2_norm({3, -4, 12}) == 13); }

TEST_CASE("known optimizer steps") {
  // At the first step, Adam's direction is the gradient's sign.
  const ParameterState start{{6, 8}, {0, 0}, {0, 0}};
  const Values grad{-1, 2};
  const Hyperparameters first{1, 0.1, 0.9, 0.99, 0, /*weight_decay=*/0.5};
  const ParameterState adam = step(Optimizer::adam, start, grad, first);
  check_equal(adam.value, {5.9, 7.9});
  check_equal(adam.exp_avg, {0.2, 0.6});
  check_equal(adam.exp_avg_sq, {0.04, 0.36});
  check_equal(step(Optimizer::adamw, start, grad, first).value, {5.8, 7.5});
  const double trust = 10 / std::sqrt(29);
  check_equal(step(Optimizer::lamb, start, grad, first).value, {6 - 0.2 * trust, 8 - 0.5 * trust});
  check_equal(step(Optimizer::lamb, {{0}, {0}, {0}}, {3}, first).value, {-0.1});

  // The moments become 1.5 and 3, which are 2 and 4 without their bias.
  check_equal(step(Optimizer::adam, {{1}, {1}, {2}}, {2}, {2, 0.3, 0.5, 0.5, /*epsilon=*/1, 0}).value, {0.8});
}

TEST_CASE("a known weight gradient") {
  check_equal(accumulate_weight_gradient({1, 1, 1, 0, 0, 0}, {1, 2, 3, 4, 5, 6}, {1, 0, 10, -1}, 3),
              {42, 53, 64, -4, -5, -6});
}

}  // namespace
}  // namespace fused::test
