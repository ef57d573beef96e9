#pragma GCC system_header
#pragma pop_macro("__CUDA_ARCH__")
