#include "checks.hpp"
#include "fused/rope.hpp"

namespace fused::test {
namespace {

template <typename T>
void check_rope(const RopeShape& shape, Placer placer = {}) {
  INFO(shape.heads, " heads of ", shape.head_dim, ", rotating ", shape.rotary_dim);
  const std::size_t size = shape.batch * shape.positions * shape.heads * shape.head_dim;
  const Values x_values = uniform(kFormat<T>, size);
  const Values cos_values = uniform(kFormat<float>, shape.positions * shape.rotary_dim / 2);
  const Values sin_values = uniform(kFormat<float>, cos_values.size());
  const DeviceArray<T> x(x_values, placer.repeated()), y(size, placer.repeated());
  const DeviceArray<float> cos(cos_values, placer.once()), sin(sin_values, placer.once());
  RopeShape whole = shape;
  whole.batch *= placer.repeats();

  run(rope_forward<T>, {whole, x.data(), cos.data(), sin.data(), y.data()});
  check_close("forward", kFormat<T>, y.read(),
              reference::rope_forward(shape, x_values, cos_values, sin_values), 1);
  run(rope_backward<T>, {whole, x.data(), cos.data(), sin.data(), x.data()});
  check_close("backward, in place", kFormat<T>, x.read(),
              reference::rope_backward(shape, x_values, cos_values, sin_values), 1);
}

TEST_CASE_TEMPLATE("every width", T, FUSED_TYPES) {
  for (const int64_t width : kWidths) check_rope<T>({2, 2, 1, width, width - width % 2});
}

TEST_CASE_TEMPLATE("whole and partial rotation, with few and many heads", T, FUSED_TYPES) {
  for (const int64_t heads : {1, 3, 70}) {
    for (const int64_t rotary_dim : {0, 6, 32, 128}) check_rope<T>({3, 11, heads, 128, rotary_dim});
  }
  check_rope<T>({3, 50, 1, 2, 2});
}

TEST_CASE_TEMPLATE("zero tokens", T, FUSED_TYPES) {
  check_rope<T>({0, 4, 2, 64, 64});
  check_rope<T>({2, 0, 2, 64, 64});
}

TEST_CASE_TEMPLATE("any one array unaligned", T, FUSED_TYPES) {
  for (int array = 0; array < 4; ++array) check_rope<T>({2, 5, 3, 64, 64}, Placer::misaligning(array));
}

TEST_CASE("more than 2^31 elements" * doctest::test_suite("huge")) {
  check_rope<__nv_bfloat16>({1, 7, 8, 128, 96}, Placer::repeating(huge_repeats(std::size_t{7} * 8 * 128)));
}

}  // namespace
}  // namespace fused::test
