void gram_cuda(const at::Tensor& x, at::Tensor& result);
