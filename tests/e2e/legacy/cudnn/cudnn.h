// Stands in for cuDNN 9. Algorithm 0 does not work, and 1, 2 and 3 need 200, 100 and 0 bytes.
#pragma once
#include <stddef.h>

#define CUDNN_MAJOR 9
enum cudnnStatus_t { CUDNN_STATUS_SUCCESS, CUDNN_STATUS_NOT_SUPPORTED };
using cudnnHandle_t = struct Handle*;
using cudnnTensorDescriptor_t = struct Tensor*;
using cudnnFilterDescriptor_t = struct Filter*;
using cudnnConvolutionDescriptor_t = struct Convolution*;

#define PASS(Pass, Short, SHORT, First, Second, Result)                                                  \
  enum cudnnConvolution##Short##Algo_t{CUDNN_CONVOLUTION_##SHORT##_ALGO_COUNT = 4};                      \
  struct cudnnConvolution##Short##AlgoPerf_t {                                                           \
    cudnnConvolution##Short##Algo_t algo;                                                                \
    cudnnStatus_t status;                                                                                \
  };                                                                                                     \
  inline cudnnStatus_t cudnnGetConvolution##Pass##Algorithm_v7(                                          \
      Handle*, First*, Second*, Convolution*, Result*, int, int* count,                                  \
      cudnnConvolution##Short##AlgoPerf_t* ranking) {                                                    \
    for (*count = 0; *count < 4; ++*count)                                                               \
      ranking[*count] = {cudnnConvolution##Short##Algo_t(*count), cudnnStatus_t(*count == 0)};           \
    return CUDNN_STATUS_SUCCESS;                                                                         \
  }                                                                                                      \
  inline cudnnStatus_t cudnnGetConvolution##Pass##WorkspaceSize(Handle*, First*, Second*, Convolution*,  \
                                                                Result*, int algorithm, size_t* bytes) { \
    *bytes = 100 * (3 - algorithm);                                                                      \
    return CUDNN_STATUS_SUCCESS;                                                                         \
  }
PASS(Forward, Fwd, FWD, Tensor, Filter, Tensor)
PASS(BackwardData, BwdData, BWD_DATA, Filter, Tensor, Tensor)
PASS(BackwardFilter, BwdFilter, BWD_FILTER, Tensor, Tensor, Filter)
