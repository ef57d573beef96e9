#include <algorithm>
#include <cmath>

#include "checks.hpp"
#include "fused/multi_tensor.hpp"

namespace fused::test {
namespace {

using reference::Optimizer;

// Tensors cut from one array, with gaps between them that no kernel may touch. With repeats there is
// just one tensor, and no gap.
struct Layout {
  struct Piece {
    int64_t begin;
    int64_t size;

    [[nodiscard]] Values of(const Values& all) const {
      return {all.begin() + begin, all.begin() + begin + size};
    }
    void put(const Values& part, Values& all) const {
      std::copy(part.begin(), part.end(), all.begin() + begin);
    }
  };

  std::vector<Piece> pieces;
  int64_t length = 0;
  Placer placer;

  void add(int64_t size, int64_t gap) {
    pieces.push_back({length, size});
    length += size + gap;
  }

  template <typename Make>
  [[nodiscard]] auto tensors(Make make) const {
    std::vector<decltype(make(0, 0))> made;
    made.reserve(pieces.size());
    for (const Piece& piece : pieces) made.push_back(make(piece.size * placer.repeats(), piece.begin));
    return made;
  }

  [[nodiscard]] Scratch scratch() const {
    int64_t elements = 0;
    for (const Piece& piece : pieces) elements += piece.size * placer.repeats();
    return Scratch(multi_tensor_workspace_bytes(pieces.size(), elements));
  }
};

Layout every_size(Placer placer = {}) {
  Layout layout{{}, 0, placer};
  layout.add(0, 8);
  for (const int64_t size : kWidths) layout.add(size, 8 - size % 8);
  layout.add(0, 8);
  return layout;
}

Layout thousands_of_tiny() {
  Layout layout;
  for (int64_t i = 0; i < 3000; ++i) layout.add(i * 7 % 23, 1);
  return layout;
}

Layout huge() {
  constexpr int64_t kPeriod = 7000;
  return {{{0, kPeriod}}, kPeriod, Placer::repeating(huge_repeats(kPeriod))};
}

std::vector<Layout> layouts(int arrays) {
  std::vector<Layout> all{every_size(), thousands_of_tiny(), Layout{}};
  for (int array = 0; array < arrays; ++array) all.push_back(every_size(Placer::misaligning(array)));
  return all;
}

template <typename Item>
List<Item> list(const std::vector<Item>& items) {
  return {items.data(), items.size()};
}

template <typename In, typename Out>
void check_scale(Layout layout) {
  const Values values = uniform(kFormat<In>, layout.length);
  Values expected = uniform(kFormat<Out>, layout.length);
  const DeviceArray<In> input(values, layout.placer.repeated());
  const DeviceArray<Out> output(expected, layout.placer.repeated());
  const DeviceArray<int> overflow(Values{0});
  const auto tensors = layout.tensors([&](int64_t size, int64_t at) {
    return ScaleTensor<In, Out>{size, input.data() + at, output.data() + at};
  });
  run(scale<In, Out>, {list(tensors), 0.3, overflow.data()});
  for (const auto& piece : layout.pieces) piece.put(scaled(piece.of(values), 0.3), expected);
  check_close("output", kFormat<Out>, output.read(), expected);
  CHECK(overflow.read()[0] == 0);
}

// The flag after scaling many ones and one `value`, starting from `flag`.
template <typename Out>
double overflow_after(double value, std::size_t position, double flag = 0) {
  Values values(9001, 1);
  values[position] = value;
  const DeviceArray<float> input(values);
  const DeviceArray<Out> output(values.size());
  const DeviceArray<int> overflow(Values{flag});
  const ScaleTensor<float, Out> tensor{9001, input.data(), output.data()};
  run(scale<float, Out>, {{&tensor, 1}, 2, overflow.data()});
  return overflow.read()[0];
}

template <typename T>
void check_l2_norm(Layout layout) {
  const Values values = uniform(kFormat<T>, layout.length);
  const DeviceArray<T> data(values, layout.placer.repeated());
  const DeviceArray<float> total(1), total_alone(1), per_tensor(layout.pieces.size());
  const Scratch scratch = layout.scratch();
  const auto tensors = layout.tensors([&](int64_t size, int64_t at) {
    return NormTensor<T>{size, data.data() + at};
  });
  run(l2_norm<T>, {list(tensors), total.data(), per_tensor.data(), scratch.workspace()});
  run(l2_norm<T>, {list(tensors), total_alone.data(), nullptr, scratch.workspace()});

  Values expected;
  for (const auto& piece : layout.pieces) {
    expected.push_back(reference::l2_norm(piece.of(values)) * std::sqrt(layout.placer.repeats()));
  }
  check_close("per tensor", kFormat<float>, per_tensor.read(), expected);
  check_close("total", kFormat<float>, total.read(), {reference::l2_norm(expected)});
  CHECK_MESSAGE(total.read()[0] == total_alone.read()[0], "a second run gives the same bits");
}

struct Step {
  Optimizer optimizer;
  int64_t number = 7;    // The first starts from zero moments.
  double grad_norm = 0;  // 0 for none. The limit is 2.
  double value_range = 1;
  bool skip = false;
};

// Large enough to show in bf16.
constexpr Hyperparameters kHyper{1, /*learning_rate=*/0.1, 0.9, 0.999, 1e-8, /*weight_decay=*/0.125};

template <typename T>
reference::ParameterState step_on_gpu(const Step& step, Layout layout, const reference::ParameterState& state,
                                      const Values& grad_values, const Hyperparameters& hyper) {
  Placer& placer = layout.placer;
  const DeviceArray<T> value(state.value, placer.repeated()), grad(grad_values, placer.repeated());
  const DeviceArray<float> first(state.exp_avg, placer.repeated()),
      second(state.exp_avg_sq, placer.repeated());
  const DeviceArray<int> skip(Values{step.skip ? 1.0 : 0.0});
  const auto parameters = layout.tensors([&](int64_t size, int64_t at) {
    return Parameter<T>{size, value.data() + at, grad.data() + at, first.data() + at, second.data() + at};
  });
  if (step.optimizer == Optimizer::lamb) {
    const DeviceArray<float> grad_norm(Values(step.grad_norm > 0 ? 1 : 0, step.grad_norm));
    const Scratch scratch = layout.scratch();
    run(lamb<T>, {list(parameters), hyper, skip.data(), grad_norm.data(), 2, scratch.workspace()});
  } else {
    run(step.optimizer == Optimizer::adam ? adam<T> : adamw<T>, {list(parameters), hyper, skip.data()});
  }
  CHECK((grad.read() == grad_values));
  return {value.read(), first.read(), second.read()};
}

template <typename T>
void check_step(const Step& step, const Layout& layout) {
  INFO("optimizer ", static_cast<int>(step.optimizer), ", ", layout.pieces.size(), " tensors");
  Hyperparameters hyper = kHyper;
  hyper.step = step.number;
  const double history = step.number == 1 ? 0 : 1;
  const reference::ParameterState before{
      uniform(kFormat<T>, layout.length, -step.value_range, step.value_range),
      uniform(kFormat<float>, layout.length, -history, history),
      uniform(kFormat<float>, layout.length, history / 200, history / 100)};
  const Values grad = uniform(kFormat<T>, layout.length);

  reference::ParameterState expected = before;
  const double clip = step.grad_norm > 2 ? 2 / step.grad_norm : 1;
  for (const auto& piece : layout.pieces) {
    if (step.skip) break;
    const auto after = reference::step(
        step.optimizer, {piece.of(before.value), piece.of(before.exp_avg), piece.of(before.exp_avg_sq)},
        scaled(piece.of(grad), clip), hyper);
    piece.put(after.value, expected.value);
    piece.put(after.exp_avg, expected.exp_avg);
    piece.put(after.exp_avg_sq, expected.exp_avg_sq);
  }

  const auto actual = step_on_gpu<T>(step, layout, before, grad, hyper);
  check_close("value", kFormat<T>, actual.value, expected.value, 1);
  check_close("exp_avg", kFormat<float>, actual.exp_avg, expected.exp_avg, 1);
  check_close("exp_avg_sq", kFormat<float>, actual.exp_avg_sq, expected.exp_avg_sq);
  if (step.optimizer == Optimizer::lamb) {
    CHECK_MESSAGE((step_on_gpu<T>(step, layout, before, grad, hyper).value == actual.value),
                  "a second run gives the same bits");
  }
}

constexpr Optimizer kOptimizers[] = {Optimizer::adam, Optimizer::adamw, Optimizer::lamb};

TEST_CASE_TEMPLATE("scale, within a type and to and from float", T, FUSED_TYPES) {
  for (const Layout& layout : layouts(2)) {
    check_scale<T, T>(layout);
    check_scale<T, float>(layout);
    check_scale<float, T>(layout);
  }
}

TEST_CASE("scale flags what is not finite, and never clears the flag") {
  for (const std::size_t position : {0, 5000, 9000}) {
    CHECK(overflow_after<float>(INFINITY, position) == 1);
    CHECK(overflow_after<__nv_bfloat16>(NAN, position) == 1);
    CHECK(overflow_after<__half>(40000, position) == 1);
    CHECK(overflow_after<float>(40000, position) == 0);
  }
  CHECK(overflow_after<float>(1, 0, /*flag=*/1) == 1);
}

TEST_CASE_TEMPLATE("L2 norm", T, FUSED_TYPES) {
  for (const Layout& layout : layouts(1)) check_l2_norm<T>(layout);
}

TEST_CASE_TEMPLATE("a first, a later and a skipped step of each optimizer", T, FUSED_TYPES) {
  for (const Optimizer optimizer : kOptimizers) {
    for (const Layout& layout : layouts(4)) check_step<T>({optimizer}, layout);
    check_step<T>({optimizer, /*number=*/1}, every_size());
    check_step<T>({optimizer, 7, 0, 1, /*skip=*/true}, every_size());
  }
}

TEST_CASE("LAMB clips only a gradient norm above the limit") {
  for (const double grad_norm : {0.5, 10.0}) check_step<float>({Optimizer::lamb, 7, grad_norm}, every_size());
}

TEST_CASE("LAMB moves values that are all zero") {
  check_step<float>({Optimizer::lamb, 7, 0, /*value_range=*/0}, every_size());
}

TEST_CASE("more than 2^31 elements in one tensor" * doctest::test_suite("huge")) {
  check_scale<__nv_bfloat16, float>(huge());
  check_l2_norm<__nv_bfloat16>(huge());
  for (const Optimizer optimizer : kOptimizers) check_step<__nv_bfloat16>({optimizer}, huge());
}

}  // namespace
}  // namespace fused::test
