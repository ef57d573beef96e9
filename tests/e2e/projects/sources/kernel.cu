#define SPELL(...) #__VA_ARGS__
#define SPELL_VALUE(...) SPELL(__VA_ARGS__)

__device__ float twice(float x);

__global__ void double_all(float* x) { x[threadIdx.x] = twice(x[threadIdx.x]); }

const char* compiled_targets() { return SPELL_VALUE(__CUDA_ARCH_LIST__); }
