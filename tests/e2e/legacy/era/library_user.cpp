#include "../gpu_check.h"

const textureReference* reference();
void launch(float* out);
void describe(cudaDeviceProp* properties);

int main() {
  cudaDeviceProp properties;
  int clock = 0;
  describe(&properties);
  SUCCEEDS(cudaDeviceGetAttribute(&clock, cudaDevAttrClockRate, 0));
  CHECK(properties.clockRate == clock);

  Buffer<float> values(counting(4, 10)), out(1);
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  SUCCEEDS(cudaBindTexture(0, reference(), values.data, &format, values.bytes()));
  launch(out.data);
  CHECK(out.holds({12}));
  return finish();
}
