// Declarations that bear on device code, though it never spells their names or they look like host code.
#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

namespace geometry {

struct Point {
  int x;
};

// Without these overloads, the general ones of the project would be chosen in silence.
constexpr int weight(Point /*point*/) { return 11; }
constexpr int operator%(Point /*a*/, Point /*b*/) { return 12; }

struct Range {};
constexpr int kSteps[] = {13, 14};
__device__ const int kDeviceSteps[] = {13, 14};
__device__ inline const int* begin(Range /*range*/) { return kDeviceSteps; }
__device__ inline const int* end(Range /*range*/) { return kDeviceSteps + 2; }

// Its structured binding goes through get(), and not to its members.
struct Swapped {
  int first;
  int second;
};
template <std::size_t kIndex>
constexpr int get(Swapped pair) {
  return kIndex == 0 ? pair.second : pair.first;
}

template <class T>
struct Rank {
  static constexpr int kValue = 0;
};
template <>
struct Rank<Point> {
  static constexpr int kValue = 15;
};
template <class T>
struct Rank<T*> {
  static constexpr int kValue = 16;
};

struct Sized {
  int size() const { return static_cast<int>(sizeof(Point)) + kSteps[0]; }
};

inline auto deduced() { return static_cast<long double>(kSteps[0]) + 1; }
inline decltype(auto) declared() { return static_cast<short>(kSteps[0] + 1); }

constexpr int triple(int n) { return n + n + n; }

struct Counter {
  __device__ int next() const;
  constexpr int twice(int n) const;
};
using Tally = Counter;
inline __device__ int Counter::next() const { return 17 + threadIdx.x; }
constexpr int Tally::twice(int n) const { return n + n + 18; }

// The first declaration makes a device function of the second.
__host__ __device__ inline int merged(int n);
inline int merged(int n) { return n * 19 + 20; }

enum { kUnscoped = 21 };
enum class Scoped : int { value = 22 };
typedef struct {
  int member;
} Unnamed, *UnnamedPointer;

constexpr int operator""_steps(unsigned long long count) { return static_cast<int>(count) * 23; }

template <int N, std::enable_if_t<(N < 3), int> = 0>
constexpr int small() {
  return 24;
}
// clang-format off
template <int N, std::enable_if_t<N < 9 && 2 < N, int> = 0> constexpr int small() { return 25; }
constexpr int after_a_comparison(int) { return 26; }
// Host code before device code on one line must leave it its column.
struct OneLine { int host() const { return kSteps[0] + kSteps[1]; } __device__ int device(int n) const { return n * n; } };
// clang-format on

#pragma pack(push, 1)
struct UnusedWhilePacked {
  int member;
};
struct Packed {
  char first;
  int second;
};
#pragma pack(pop)

#pragma nv_exec_check_disable
template <class T>
__host__ __device__ void unused_with_a_pragma(T value) {
#pragma unroll
  for (int i = 0; i < 2; ++i) value();
}

static int only_host_code_calls_this() { return 27; }
inline int mentioned() { return only_host_code_calls_this() + kSteps[1]; }

}  // namespace geometry

template <>
struct std::tuple_size<geometry::Swapped> : std::integral_constant<std::size_t, 2> {};
template <std::size_t kIndex>
struct std::tuple_element<kIndex, geometry::Swapped> {
  using type = int;
};
