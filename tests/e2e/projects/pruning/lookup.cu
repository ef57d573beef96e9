#include <lookup.h>

using geometry::operator""_steps;

template <class T>
constexpr int weight(T /*anything*/) {
  return -1;
}
template <class T>
constexpr int operator%(T /*a*/, T /*b*/) {
  return -1;
}
constexpr int after_a_comparison(long /*number*/) { return -1; }

template <class T, class = void>
constexpr bool kHasSize = false;
template <class T>
constexpr bool kHasSize<T, std::void_t<decltype(std::declval<T>().size())>> = true;

__global__ void everything(int* out) {
  using namespace geometry;
  const Point point{1};
  *out++ = weight(point);
  *out++ = point % point;
  for (const int step : Range()) *out++ = step;
  const auto [first, second] = Swapped{1, 2};
  *out++ = first - second;
  *out++ = Rank<Point>::kValue + Rank<int*>::kValue;
  *out++ = kHasSize<Sized>;
  *out++ = sizeof(deduced()) + sizeof(declared()) + sizeof(mentioned());
  *out++ = triple(static_cast<int>(threadIdx.x));
  *out++ = Counter().next() + Counter().twice(static_cast<int>(threadIdx.x));
  *out++ = merged(static_cast<int>(threadIdx.x));
  *out++ = kUnscoped + static_cast<int>(Scoped::value) + sizeof(*UnnamedPointer());
  *out++ = 2_steps + small<1>() + small<4>() + after_a_comparison(1);
  *out++ = OneLine().device(static_cast<int>(threadIdx.x));
  *out++ = sizeof(Packed);
}
