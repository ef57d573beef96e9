#include <ATen/Dispatch.h>
#include <ATen/core/Tensor.h>
#include <THC/THC.h>

#include "gram.h"

extern THCState* state;

template <typename scalar_t>
__global__ void square(const scalar_t* x, float* squares, int count) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < count) squares[i] = x[i] * x[i];
}

void gram_cuda(const at::Tensor& x, at::Tensor& result) {
  const int rows = x.size(0), columns = x.size(1), count = rows * columns;
  float* squares = static_cast<float*>(THCudaMalloc(state, count * sizeof(float)));
  AT_DISPATCH_FLOATING_TYPES(x.type(), "square", [&] {
    square<<<THCCeilDiv(count, 64), 64, 0, THCState_getCurrentStream(state)>>>(x.data<scalar_t>(), squares,
                                                                               count);
  });
  THCudaCheck(cudaGetLastError());
  THCudaBlas_Sgemm(state, 't', 'n', rows, rows, columns, 1, squares, columns, squares, columns, 0,
                   result.data<float>(), rows);
  THCudaFree(state, squares);
}
