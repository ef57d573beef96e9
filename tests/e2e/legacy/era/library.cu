// A shared library that fills a cudaDeviceProp, and whose texture its user binds.
texture<float> values;

__global__ void fetch(float* out) { *out = tex1Dfetch(values, 2); }

const textureReference* reference() { return &values; }
void launch(float* out) { fetch<<<1, 1>>>(out); }
void describe(cudaDeviceProp* properties) { cudaGetDeviceProperties(properties, 0); }
