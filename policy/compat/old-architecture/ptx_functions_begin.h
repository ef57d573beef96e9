// CUB calls these functions of libcu++, which know no target below 5.0, for instructions that every GPU has
// had.
#pragma GCC system_header
#pragma push_macro("__CUDA_ARCH__")
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 500
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ 500
#endif
