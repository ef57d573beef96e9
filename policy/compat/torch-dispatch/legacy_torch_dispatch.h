// It follows ATen/Dispatch.h.
#pragma once
#pragma GCC system_header

namespace detail {
// A template, so that an overload of PyTorch's or of the project's comes first.
template <class Type>
auto scalar_type(const Type& type) -> decltype(type.scalarType()) {
  return type.scalarType();
}
}  // namespace detail

#ifndef AT_DISPATCH_ALL_TYPES_AND_HALF
#define AT_DISPATCH_ALL_TYPES_AND_HALF(...) AT_DISPATCH_ALL_TYPES_AND(at::ScalarType::Half, __VA_ARGS__)
#endif
#ifndef AT_DISPATCH_ALL_TYPES_AND_HALF_AND_COMPLEX
#define AT_DISPATCH_ALL_TYPES_AND_HALF_AND_COMPLEX(...) \
  AT_DISPATCH_ALL_TYPES_AND_COMPLEX_AND(at::ScalarType::Half, __VA_ARGS__)
#endif
