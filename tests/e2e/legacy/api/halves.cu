// Halves as CUDA 7 had them: bits in an unsigned short, with no header.
#include "../gpu_check.h"

__global__ void pack(unsigned* bits, float* values) {
  for (int i = 0; i < 4; ++i) {
    const unsigned short half = __float2half_rn(values[i]);
    bits[i] = half;
    values[i] = __half2float(half);
  }
}

int main() {
  const Buffer<unsigned> bits(4);
  const Buffer<float> values(Floats{1, -2.5f, 2049, 2051});
  pack<<<1, 1>>>(bits.data, values.data);
  CHECK(bits.holds({0x3c00, 0xc100, 0x6800, 0x6802}));
  CHECK(values.holds({1, -2.5f, 2048, 2052}));
  return finish();
}
