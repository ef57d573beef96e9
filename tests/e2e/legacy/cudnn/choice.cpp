#include <cudnn.h>
#include <stdio.h>

#define CHOOSE(Pass, Short, SHORT)                                                                     \
  for (int turn = 0; turn < 3; ++turn) {                                                               \
    cudnnConvolution##Short##Algo_t algorithm;                                                         \
    if (cudnnGetConvolution##Pass##Algorithm(0, 0, 0, 0, 0,                                            \
                                             turn == 0 ? CUDNN_CONVOLUTION_##SHORT##_PREFER_FASTEST    \
                                             : turn == 1                                               \
                                                 ? CUDNN_CONVOLUTION_##SHORT##_SPECIFY_WORKSPACE_LIMIT \
                                                 : CUDNN_CONVOLUTION_##SHORT##_NO_WORKSPACE,           \
                                             150, &algorithm) == CUDNN_STATUS_SUCCESS)                 \
      printf("%d ", algorithm);                                                                        \
  }

int main() {
  CHOOSE(Forward, Fwd, FWD)
  CHOOSE(BackwardData, BwdData, BWD_DATA)
  CHOOSE(BackwardFilter, BwdFilter, BWD_FILTER)
  puts("");
}
