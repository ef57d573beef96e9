#include <cmath>

#include "checks.hpp"
#include "fused/norm.hpp"

namespace fused::test {
namespace {

using reference::Norm;

struct Case {
  int64_t rows;
  int64_t width;
  bool residual = false;
  bool bias = true;
  bool in_place = false;
  double centre = 0;  // x lies within `spread` of this.
  double spread = 1;
  double epsilon = 1e-5;
  Placer placer = {};
};

// Runs one norm forward and backward, and compares every output with the reference.
template <typename T>
class Trial {
 public:
  Trial(Norm norm, const Case& c) : norm_(norm), c_(c) {}

  void check_forward() {
    if (norm_ == Norm::layer) {
      run(layer_norm_forward<T>, {rows_, c_.width, x_.data(), weight_.data(), bias_.data(), y().data(),
                                  mean_.data(), rstd_.data(), residual_.data(), sum().data(), c_.epsilon});
    } else {
      run(rms_norm_forward<T>, {rows_, c_.width, x_.data(), weight_.data(), y().data(), rstd_.data(),
                                residual_.data(), sum().data(), c_.epsilon});
    }
    const auto expected = reference::norm_forward(norm_, input_, weight_values_, bias_.read(), c_.epsilon);
    check_close("y", kFormat<T>, y().read(), expected.y, 2);
    check_close("rstd", kFormat<float>, rstd_.read(), expected.rstd);
    if (norm_ == Norm::layer) check_close("mean", kFormat<float>, mean_.read(), expected.mean, c_.spread);
    if (c_.residual) CHECK((sum().read() == input_));
  }

  void check_backward() {
    const Values dy_values = uniform(kFormat<T>, size_);
    const Values dsum_values = uniform(kFormat<T>, c_.residual ? size_ : 0);
    const DeviceArray<T> x(input_, repeated()), dy(dy_values, repeated()), dsum(dsum_values, repeated());
    const DeviceArray<T> separate_dx(size_, repeated()), dweight(c_.width, c_.placer.once());
    const DeviceArray<T> dbias(has_bias_ ? c_.width : 0, c_.placer.once());
    const DeviceArray<T>& dx = c_.in_place ? dy : separate_dx;
    const Scratch scratch(norm_backward_workspace_bytes(rows_, c_.width));
    const auto backward = [&] {
      if (norm_ == Norm::layer) {
        run(layer_norm_backward<T>,
            {rows_, c_.width, dy.data(), x.data(), weight_.data(), mean_.data(), rstd_.data(), dx.data(),
             dweight.data(), dbias.data(), dsum.data(), scratch.workspace()});
      } else {
        run(rms_norm_backward<T>, {rows_, c_.width, dy.data(), x.data(), weight_.data(), rstd_.data(),
                                   dx.data(), dweight.data(), dsum.data(), scratch.workspace()});
      }
      return std::vector<Values>{dx.read(), dweight.read(), dbias.read()};
    };

    const Values rstd = rstd_.read();
    const Values mean = norm_ == Norm::layer ? mean_.read() : Values(rstd.size());
    const auto expected = reference::norm_backward(norm_, dy_values, input_, weight_values_, mean, rstd);
    const auto actual = backward();
    const auto repeats = static_cast<double>(c_.placer.repeats());
    const auto rows = static_cast<double>(rows_);
    check_close("dx", kFormat<T>, actual[0], added(expected.dx, dsum_values), max_abs(rstd));
    check_close("dweight", kFormat<T>, actual[1], scaled(expected.dweight, repeats), rows);
    if (has_bias_) check_close("dbias", kFormat<T>, actual[2], scaled(expected.dbias, repeats), rows);
    if (!c_.in_place) CHECK_MESSAGE((backward() == actual), "a second run gives the same bits");
  }

 private:
  Placement repeated() { return c_.placer.repeated(); }
  const DeviceArray<T>& y() const { return c_.in_place ? x_ : y_; }
  const DeviceArray<T>& sum() const { return c_.in_place ? residual_ : sum_; }

  Norm norm_;
  Case c_;
  int64_t rows_ = c_.rows * c_.placer.repeats();
  std::size_t size_ = c_.rows * c_.width;
  bool has_bias_ = c_.bias && norm_ == Norm::layer;
  Values x_values_ = uniform(kFormat<T>, size_, c_.centre - c_.spread, c_.centre + c_.spread);
  Values residual_values_ = uniform(kFormat<T>, c_.residual ? size_ : 0);
  Values weight_values_ = uniform(kFormat<T>, c_.width);
  Values input_ = kFormat<T>.round(added(x_values_, residual_values_));
  DeviceArray<T> x_{x_values_, repeated()};
  DeviceArray<T> residual_{residual_values_, repeated()};
  DeviceArray<T> weight_{weight_values_, c_.placer.once()};
  DeviceArray<T> bias_{uniform(kFormat<T>, has_bias_ ? c_.width : 0), c_.placer.once()};
  DeviceArray<T> y_{size_, repeated()};
  DeviceArray<T> sum_{residual_values_.size(), repeated()};
  DeviceArray<float> mean_{static_cast<std::size_t>(c_.rows), repeated()};
  DeviceArray<float> rstd_{static_cast<std::size_t>(c_.rows), repeated()};
};

constexpr int kArraysInTrial = 14;

template <typename T>
void check_norms(const Case& c) {
  for (const Norm norm : {Norm::layer, Norm::rms}) {
    INFO(std::string(norm == Norm::layer ? "LayerNorm " : "RMSNorm "), c.rows, " x ", c.width);
    Trial<T> trial(norm, c);
    trial.check_forward();
    trial.check_backward();
  }
}

TEST_CASE_TEMPLATE("every width, with and without a residual", T, FUSED_TYPES) {
  for (const int64_t width : kWidths) {
    check_norms<T>({5, width});
    check_norms<T>({3, width, /*residual=*/true, /*bias=*/false});
  }
}

TEST_CASE_TEMPLATE("in place", T, FUSED_TYPES) {
  for (const int64_t width : {7, 2056, 65536}) check_norms<T>({3, width, true, true, /*in_place=*/true});
}

TEST_CASE_TEMPLATE("more rows than the backward pass has teams", T, FUSED_TYPES) {
  check_norms<T>({9001, 7, true});
  check_norms<T>({9001, 16, true});
  check_norms<T>({1601, 1032});
  check_norms<T>({200, 8200});
}

TEST_CASE_TEMPLATE("zero rows give zero parameter gradients", T, FUSED_TYPES) { check_norms<T>({0, 1000}); }

TEST_CASE_TEMPLATE("any one array unaligned", T, FUSED_TYPES) {
  Case c{3, 1000, true};
  for (int array = 0; array < kArraysInTrial; ++array) {
    c.placer = Placer::misaligning(array);
    check_norms<T>(c);
  }
}

TEST_CASE_TEMPLATE("a large mean with a small variance", T, FUSED_TYPES) {
  for (const int64_t width : {1000, 4097, 65536}) {
    Case c{3, width};
    c.centre = 1000;
    c.spread = 32 * c.centre * kFormat<T>.rounding;
    c.epsilon = 1e-12;
    check_norms<T>(c);
  }
}

TEST_CASE("a NaN spoils its own row and no other, and the statistics are optional") {
  const DeviceArray<float> x(Values{1, NAN, 1, 3}), weight(Values{1, 1}), y(Values(4));
  run(layer_norm_forward<float>, {2, 2, x.data(), weight.data(), nullptr, y.data()});
  const Values result = y.read();
  CHECK((std::isnan(result[0]) && std::isnan(result[1])));
  CHECK(result[2] == doctest::Approx(-1).epsilon(1e-4));
}

TEST_CASE("more than 2^31 elements" * doctest::test_suite("huge")) {
  for (const int64_t width : {4096, 4097}) {
    Case c{7, width};
    c.placer = Placer::repeating(huge_repeats(c.rows * width));
    check_norms<__nv_bfloat16>(c);
  }
}

}  // namespace
}  // namespace fused::test
