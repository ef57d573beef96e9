/* Fills the fields that legacy_property_fields.h adds. wrap_properties.c does the same for other files. */
#pragma once
#pragma GCC system_header

#undef cudaGetDeviceProperties

#ifdef __cplusplus
extern "C" {
#endif

/* This fails if the toolkit's struct is no longer what both files take it for. */
struct nvcc_shim_properties_layout {
  char is_known[sizeof(((struct cudaDeviceProp*)0)->nvcc_shim_reserved_ints[0]) == 56 &&
                        sizeof(struct cudaDeviceProp) == 1008
                    ? 1
                    : -1];
};

cudaError_t cudaGetDeviceProperties(struct cudaDeviceProp* properties, int device);

#ifdef NVCC_SHIM_MARKS_OBJECT
/* The struct may be filled in a file that compiled without this header. The shim sees the symbol in a link,
   wraps that call too, and defines the symbol. A file that fills a struct itself has its own definition. */
extern const volatile char nvcc_shim_run_must_link_readers_of_cudaDeviceProp
    __attribute__((visibility("hidden")));
__attribute__((constructor)) static void nvcc_shim_mark_object(void) {
  const char kept = nvcc_shim_run_must_link_readers_of_cudaDeviceProp;
  (void)kept;
}
#define NVCC_SHIM_DEFINE_MARKER(name) \
  __asm__(".ifndef " #name "\n.pushsection .rodata\n" #name ":\n.asciz \"" #name "\"\n.popsection\n.endif")
#else
/* By this a link knows that a shared library fills the fields. */
#define NVCC_SHIM_DEFINE_MARKER(name) \
  __asm__(".pushsection .comment\n.asciz \"nvcc_shim_cured_cudaGetDeviceProperties\"\n.popsection")
#endif

static __inline__ cudaError_t nvcc_shim_get_device_properties(struct cudaDeviceProp* properties, int device) {
  cudaError_t status = cudaGetDeviceProperties(properties, device);
  NVCC_SHIM_DEFINE_MARKER(nvcc_shim_run_must_link_readers_of_cudaDeviceProp);
#define NVCC_SHIM_FILL(field, attribute) \
  if (status == cudaSuccess) status = cudaDeviceGetAttribute(&properties->field, attribute, device)
  NVCC_SHIM_FILL(clockRate, cudaDevAttrClockRate);
  NVCC_SHIM_FILL(memoryClockRate, cudaDevAttrMemoryClockRate);
  NVCC_SHIM_FILL(computeMode, cudaDevAttrComputeMode);
  NVCC_SHIM_FILL(deviceOverlap, cudaDevAttrGpuOverlap);
  NVCC_SHIM_FILL(kernelExecTimeoutEnabled, cudaDevAttrKernelExecTimeout);
  NVCC_SHIM_FILL(maxTexture1DLinear, cudaDevAttrMaxTexture1DLinearWidth);
  NVCC_SHIM_FILL(singleToDoublePrecisionPerfRatio, cudaDevAttrSingleToDoublePrecisionPerfRatio);
  NVCC_SHIM_FILL(cooperativeMultiDeviceLaunch, (enum cudaDeviceAttr)96);
#undef NVCC_SHIM_FILL
  return status;
}

#ifdef __cplusplus
}

/* A call counts even in an inline function that is never emitted, as those of the samples' helper_cuda.h. */
extern "C++" {
template <class Unused>
struct nvcc_shim_properties {
  __attribute__((used)) static void mark() {
    NVCC_SHIM_DEFINE_MARKER(nvcc_shim_run_must_link_readers_of_cudaDeviceProp);
  }
  static cudaError_t get(cudaDeviceProp* properties, int device) {
    return nvcc_shim_get_device_properties(properties, device);
  }
};
}
#define cudaGetDeviceProperties nvcc_shim_properties<void>::get
#else
#define cudaGetDeviceProperties nvcc_shim_get_device_properties
#endif

#undef NVCC_SHIM_DEFINE_MARKER
