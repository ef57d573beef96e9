/* The choice of a convolution's algorithm by preference, from the ranking that has taken its place. */
#pragma once
#pragma GCC system_header

#if CUDNN_MAJOR >= 8
/* A ranking is for every kind of math, so only the workspace tells whether an entry suits the descriptor. */
#define NVCC_SHIM_CHOICE(Pass, Short, SHORT, First, Second, Result)                                        \
  typedef enum {                                                                                           \
    CUDNN_CONVOLUTION_##SHORT##_NO_WORKSPACE,                                                              \
    CUDNN_CONVOLUTION_##SHORT##_PREFER_FASTEST,                                                            \
    CUDNN_CONVOLUTION_##SHORT##_SPECIFY_WORKSPACE_LIMIT                                                    \
  } cudnnConvolution##Short##Preference_t;                                                                 \
  static __inline__ cudnnStatus_t cudnnGetConvolution##Pass##Algorithm(                                    \
      cudnnHandle_t handle, First first, Second second, cudnnConvolutionDescriptor_t convolution,          \
      Result result, cudnnConvolution##Short##Preference_t preference, size_t limit,                       \
      cudnnConvolution##Short##Algo_t* algorithm) {                                                        \
    cudnnConvolution##Short##AlgoPerf_t ranking[2 * CUDNN_CONVOLUTION_##SHORT##_ALGO_COUNT];               \
    int count = 0, i;                                                                                      \
    const cudnnStatus_t status =                                                                           \
        cudnnGetConvolution##Pass##Algorithm_v7(handle, first, second, convolution, result,                \
                                                (int)(sizeof ranking / sizeof *ranking), &count, ranking); \
    if (status != CUDNN_STATUS_SUCCESS) return status;                                                     \
    if (preference == CUDNN_CONVOLUTION_##SHORT##_NO_WORKSPACE) limit = 0;                                 \
    if (preference == CUDNN_CONVOLUTION_##SHORT##_PREFER_FASTEST) limit = (size_t)-1;                      \
    for (i = 0; i < count; ++i) {                                                                          \
      size_t bytes = 0;                                                                                    \
      if (ranking[i].status == CUDNN_STATUS_SUCCESS &&                                                     \
          cudnnGetConvolution##Pass##WorkspaceSize(handle, first, second, convolution, result,             \
                                                   ranking[i].algo, &bytes) == CUDNN_STATUS_SUCCESS &&     \
          bytes <= limit) {                                                                                \
        *algorithm = ranking[i].algo;                                                                      \
        return CUDNN_STATUS_SUCCESS;                                                                       \
      }                                                                                                    \
    }                                                                                                      \
    return CUDNN_STATUS_NOT_SUPPORTED;                                                                     \
  }

NVCC_SHIM_CHOICE(Forward, Fwd, FWD, cudnnTensorDescriptor_t, cudnnFilterDescriptor_t, cudnnTensorDescriptor_t)
NVCC_SHIM_CHOICE(BackwardData, BwdData, BWD_DATA, cudnnFilterDescriptor_t, cudnnTensorDescriptor_t,
                 cudnnTensorDescriptor_t)
NVCC_SHIM_CHOICE(BackwardFilter, BwdFilter, BWD_FILTER, cudnnTensorDescriptor_t, cudnnTensorDescriptor_t,
                 cudnnFilterDescriptor_t)
#undef NVCC_SHIM_CHOICE
#endif
