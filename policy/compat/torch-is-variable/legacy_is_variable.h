// Every tensor is a variable now. It follows ATen/core/TensorBody.h.
#define is_variable() defined()
