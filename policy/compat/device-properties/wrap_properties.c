/* Fills the fields of legacy_property_fields.h for callers that compiled without it. The link compiles this
   as C, C++ or CUDA, with or without the toolkit's headers, so it goes by symbols and numbers. */

#define MARKER "nvcc_shim_run_must_link_readers_of_cudaDeviceProp"

#ifdef NVCC_SHIM_USES_READER /* by this a shared library says that it reads the fields */
__attribute__((weak, visibility("default"))) char nvcc_shim_reader __asm__(MARKER "_here") = 0;
#endif

#ifdef NVCC_SHIM_USES_CURED_LIBRARY /* which is the only caller, and fills the fields itself */
__attribute__((weak, visibility("hidden"))) char nvcc_shim_marker __asm__(MARKER) = 0;
#else

int nvcc_shim_real_properties(void* properties, int device) __asm__("__real_cudaGetDeviceProperties");
int nvcc_shim_attribute(int* value, int attribute, int device) __asm__("cudaDeviceGetAttribute");
__attribute__((weak, visibility("protected"))) int nvcc_shim_wrap_properties(
    void* properties, int device) __asm__("__wrap_cudaGetDeviceProperties");

/* By this a shared library asks the same of the programs that are linked with it. */
__attribute__((weak, visibility("default"))) char nvcc_shim_request __asm__(MARKER "_too") = 0;

int nvcc_shim_wrap_properties(void* properties, int device) {
  enum { kStructBytes = 1008, kFields = 8 };
  static const int attributes[kFields] = {13, 36, 20, 15, 17, 69, 87, 96};
  int status = nvcc_shim_real_properties(properties, device);
  int i;
  __asm__(".ifndef " MARKER "\n.pushsection .rodata\n.weak " MARKER "\n.hidden " MARKER "\n" MARKER
          ":\n.byte 0\n.popsection\n.endif");
  for (i = 0; i < kFields && status == 0; ++i)
    status = nvcc_shim_attribute((int*)properties + kStructBytes / sizeof(int) - kFields + i, attributes[i],
                                 device);
  return status;
}
#endif
