// How a team of threads works through one row of a matrix.
//
// A row kernel makes several passes over its row, and is written once for both kinds of Row:
//
//   const auto x = row.load(pointer, width);           // or row.keep(any function of a Place)
//   row.for_each([&](Place at) { ... x(at)[i] ... });  // as often as needed
//
// A RegisterRow evaluates x once and holds it, so memory is read once. A StreamedRow evaluates it
// again at each use, so it fits any width and leaves the re-reading to the caches.
#pragma once

#include <algorithm>

#include "common/arguments.hpp"
#include "common/pack.cuh"

namespace fused::detail {

// One of the packs that a thread owns.
struct Place {
  int slot;    // Which of the thread's registers hold it.
  int column;  // Of its first element.
};

// Reads the packs that start before `end`, and gives zeros for the others.
template <typename T, int Lanes>
struct RowReader {
  const T* row;
  int end;

  __device__ __forceinline__ Pack<T, Lanes> operator()(Place at) const {
    return at.column < end ? load<Lanes>(row + at.column) : Pack<T, Lanes>{};
  }
};

template <int Lanes, int Slots>
struct RegisterRow {
  static constexpr int kLanes = Lanes;
  int width;

  template <typename Value>
  struct Kept {
    Value slots[Slots];
    __device__ __forceinline__ const Value& operator()(Place at) const { return slots[at.slot]; }
  };

  // Sums down each column, over all the rows that a team visits. finish() leaves them in `totals`.
  class ColumnSums {
   public:
    __device__ ColumnSums(RegisterRow row, float* totals) : row_(row), totals_(totals) {}

    __device__ __forceinline__ void add(Place at, const Floats<Lanes>& terms) {
      for_lanes<Lanes>([&](int i) { sums_[at.slot][i] += terms[i]; });
    }

    __device__ __forceinline__ void finish() const {
      row_.for_each([&](Place at) {
        for_float_accesses<Lanes>([&](int first) {
          store(totals_ + at.column + first,
                per_lane<kFloatsPerAccess<Lanes>>([&](int i) { return sums_[at.slot][first + i]; }));
        });
      });
    }

   private:
    RegisterRow row_;
    float* totals_;
    Floats<Lanes> sums_[Slots] = {};
  };

  template <typename F>
  __device__ __forceinline__ void for_each(F f) const {
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) {
      if (place(slot).column < width) f(place(slot));
    }
  }

  // Calls f past the end of the row too: with no branches between them, the loads go out together.
  template <typename F>
  __device__ __forceinline__ auto keep(F f) const {
    Kept<std::decay_t<decltype(f(Place{}))>> kept;
#pragma unroll
    for (int slot = 0; slot < Slots; ++slot) kept.slots[slot] = f(place(slot));
    return kept;
  }

  template <typename T>
  __device__ __forceinline__ auto load(const T* row, int end) const {
    return keep(RowReader<T, Lanes>{row, end});
  }

  static __device__ __forceinline__ Place place(int slot) {
    return {slot, static_cast<int>((slot * blockDim.x + threadIdx.x) * Lanes)};
  }
};

// The team asks the L2 cache for the first `end` elements of a row.
template <typename T>
__device__ __forceinline__ void prefetch(const T* row, int end) {
  constexpr int kLine = 128 / sizeof(T);
  const int stride = static_cast<int>(blockDim.x) * kLine;
#pragma unroll 1
  for (int column = static_cast<int>(threadIdx.x) * kLine; column < end; column += stride) {
    asm volatile("prefetch.L2 [%0];" : : "l"(row + column));
  }
}

template <int Lanes>
struct StreamedRow {
  static constexpr int kLanes = Lanes;
  int width;

  class ColumnSums {
   public:
    __device__ ColumnSums(StreamedRow row, float* totals) : totals_(totals) {
      row.for_each([&](Place at) { for_lanes<Lanes>([&](int i) { totals[at.column + i] = 0.0F; }); });
    }

    __device__ __forceinline__ void add(Place at, const Floats<Lanes>& terms) {
      constexpr int kStep = kFloatsPerAccess<Lanes>;
      for_float_accesses<Lanes>([&](int first) {
        float* const address = totals_ + at.column + first;
        const auto sums = detail::load<kStep>(address);
        store(address, per_lane<kStep>([&](int i) { return sums[i] + terms[first + i]; }));
      });
    }

    __device__ void finish() const {}

   private:
    float* totals_;
  };

  template <typename F>
  __device__ __forceinline__ void for_each(F f) const {
    const int stride = static_cast<int>(blockDim.x) * Lanes;
#pragma unroll 1
    for (int column = static_cast<int>(threadIdx.x) * Lanes; column < width; column += stride) {
      f(Place{0, column});
    }
  }

  template <typename F>
  __device__ __forceinline__ F keep(F f) const {
    return f;
  }

  template <typename T>
  __device__ __forceinline__ RowReader<T, Lanes> load(const T* row, int end) const {
    // Loads of single elements are too small to keep memory busy.
    if constexpr (Lanes == 1) prefetch(row, end);
    return {row, end};
  }
};

// The index of this thread's team in the grid.
__device__ __forceinline__ std::int64_t team_index() {
  return std::int64_t{blockIdx.x} * blockDim.y + threadIdx.y;
}

// Sizes the teams of a kernel in which a thread has registers for Elements elements of a row.
template <int Elements, int MaxThreads>
struct Teams {
  static constexpr int kMaxThreads = MaxThreads;

  // Teams within a warp need no barrier, so several of them share a block.
  static dim3 block(std::int64_t width) {
    constexpr unsigned kSharedBlockThreads = 128;
    const std::int64_t wanted = ceil_div(width, Elements);
    for (unsigned threads = kMinTeamThreads; threads <= kWarpSize; threads *= 2) {
      if (wanted <= threads) return {threads, kSharedBlockThreads / threads};
    }
    return {
        static_cast<unsigned>(std::min<std::int64_t>(ceil_div(wanted, kWarpSize) * kWarpSize, MaxThreads))};
  }

  // Calls f with the fastest Row that suits the width and all the tensors' addresses.
  template <typename T, typename F, typename... Element>
  static Status with_row(std::int64_t width, F f, const Element*... tensors) {
    constexpr int kLanes = kVectorLanes<T>;
    const int columns = static_cast<int>(width);
    if (columns % kLanes != 0 || !are_aligned<kLanes>(tensors...)) return f(StreamedRow<1>{columns});
    if (columns > Elements * MaxThreads) return f(StreamedRow<kLanes>{columns});
    return f(RegisterRow<kLanes, Elements / kLanes>{columns});
  }
};

}  // namespace fused::detail
