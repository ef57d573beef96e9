#pragma GCC system_header
#pragma pop_macro("__CUDA_ARCH__")

#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 350 && defined(__CUDA_RUNTIME_H__) && !defined(warpSize)
#define warpSize warpSize  // or else the headers of the half types would leave a number in its place
#endif
