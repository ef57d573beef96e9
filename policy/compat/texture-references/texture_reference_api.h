/* The C interface of texture and surface references, which CUDA 12 removed. The functions are defined by each
 * CUDA file that can declare a reference (texture_binding.cuh), so a host file needs no library. */
#ifndef NVCC_SHIM_TEXTURE_REFERENCE_API_H
#define NVCC_SHIM_TEXTURE_REFERENCE_API_H

#include <driver_types.h>
#include <texture_types.h>

struct textureReference {
  int normalized;
  enum cudaTextureFilterMode filterMode;
  enum cudaTextureAddressMode addressMode[3];
  struct cudaChannelFormatDesc channelDesc;
  int sRGB;
  unsigned int maxAnisotropy;
  enum cudaTextureFilterMode mipmapFilterMode;
  float mipmapLevelBias;
  float minMipmapLevelClamp;
  float maxMipmapLevelClamp;
  int disableTrilinearOptimization;
};

struct surfaceReference {
  struct cudaChannelFormatDesc channelDesc;
};

#ifdef __cplusplus
#define NVCC_SHIM_WHOLE_ALLOCATION = 0xffffffffu
extern "C" {
#else
#define NVCC_SHIM_WHOLE_ALLOCATION
#endif

/* A program may bind the references of a library that it links. */
#pragma GCC visibility push(default)

cudaError_t cudaBindTexture(size_t* offset, const struct textureReference* reference, const void* data,
                            const struct cudaChannelFormatDesc* format,
                            size_t size NVCC_SHIM_WHOLE_ALLOCATION);
cudaError_t cudaBindTexture2D(size_t* offset, const struct textureReference* reference, const void* data,
                              const struct cudaChannelFormatDesc* format, size_t width, size_t height,
                              size_t pitch);
cudaError_t cudaBindTextureToArray(const struct textureReference* reference, cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc* format);
cudaError_t cudaBindTextureToMipmappedArray(const struct textureReference* reference,
                                            cudaMipmappedArray_const_t array,
                                            const struct cudaChannelFormatDesc* format);
cudaError_t cudaUnbindTexture(const struct textureReference* reference);
cudaError_t cudaGetTextureAlignmentOffset(size_t* offset, const struct textureReference* reference);
cudaError_t cudaGetTextureReference(const struct textureReference** reference, const void* symbol);
cudaError_t cudaBindSurfaceToArray(const struct surfaceReference* reference, cudaArray_const_t array,
                                   const struct cudaChannelFormatDesc* format);
cudaError_t cudaGetSurfaceReference(const struct surfaceReference** reference, const void* symbol);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif
#undef NVCC_SHIM_WHOLE_ALLOCATION

#endif
