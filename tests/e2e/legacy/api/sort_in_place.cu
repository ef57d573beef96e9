// Sorts that are given one array as input and as output. With so few bits, CUB takes a single pass.
#include <cub/cub.cuh>

#include "../gpu_check.h"

typedef cub::DeviceRadixSort Sort;
typedef std::vector<long long> Longs;

static const int kCount = 1 << 21, kBits = 6;

template <class Call>
static void with_scratch(Call call) {
  size_t bytes = 0;
  SUCCEEDS(call(nullptr, bytes));
  SUCCEEDS(call(Buffer<char>(bytes).data, bytes));
}

int main() {
  Ints keys(kCount), sorted;
  Longs places(kCount), places_of[1 << kBits], rising, falling;
  for (int i = 0; i < kCount; ++i) {
    keys[i] = i * 2654435761U >> (32 - kBits);
    places_of[keys[i]].push_back(places[i] = i);
  }
  for (int key = 0; key < 1 << kBits; ++key) {
    sorted.insert(sorted.end(), places_of[key].size(), key);
    rising.insert(rising.end(), places_of[key].begin(), places_of[key].end());
    falling.insert(falling.begin(), places_of[key].begin(), places_of[key].end());
  }

  const Buffer<int> alone(keys), in(keys), out(kCount), both(keys);
  const Buffer<long long> values(places), others(places);
  with_scratch([&](void* scratch, size_t& bytes) {
    return Sort::SortKeys(scratch, bytes, alone.data, alone.data, kCount, 0, kBits);
  });
  with_scratch([&](void* scratch, size_t& bytes) {
    return Sort::SortPairs(scratch, bytes, in.data, out.data, values.data, values.data, kCount, 0, kBits);
  });
  with_scratch([&](void* scratch, size_t& bytes) {
    return Sort::SortPairsDescending(scratch, bytes, both.data, both.data, others.data, others.data, kCount,
                                     0, kBits, 0, false);
  });
  CHECK(alone.read() == sorted);
  CHECK(out.read() == sorted && values.read() == rising);
  CHECK(both.read() == Ints(sorted.rbegin(), sorted.rend()) && others.read() == falling);
  return finish();
}
