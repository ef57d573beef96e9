// Before PyTorch 1.5 a new tensor was contiguous, whatever the strides of its model, and old code goes on to
// view it or to index its memory. It follows ATen/core/TensorBody.h.
//
// The inline functions of ATen all call at::_ops::NAME::call. Hidden functions under those symbols serve
// every file of the module, cured or not, and nothing outside it.
#pragma once
#pragma GCC system_header
#line 8 "legacy_torch_strides.h"  // so that no message holds the path of this copy
#include <dlfcn.h>

namespace legacy_strides {

using Tensor = const at::Tensor&;
using Dtype = std::optional<c10::ScalarType>;
using Layout = std::optional<c10::Layout>;
using Device = std::optional<c10::Device>;
using Pinned = std::optional<bool>;
using Format = std::optional<c10::MemoryFormat>;

/// PyTorch's own, since a hidden symbol is not found.
inline void* find(const char* symbol) {
  void* function = dlsym(RTLD_DEFAULT, symbol);
  TORCH_CHECK(function != nullptr, "this PyTorch lacks ", symbol);
  return function;
}

/// `to` gives back the tensor itself if it has nothing to convert. Its copy may not have arrived yet, so the
/// result is made again and not read.
template <class Make>
at::Tensor contiguous(Make make, Tensor model, Format format) {
  at::Tensor result = make(model);
  const bool stays =
      format || result.is_same(model) || result.layout() != c10::kStrided || result.is_contiguous();
  return stays ? result : make(model.contiguous());
}

// `mangled` is what follows the namespace in the symbol.
#define LEGACY_STRIDES(name, mangled, parameters, arguments, format)                                     \
  __attribute__((weak, visibility("hidden"))) at::Tensor name parameters __asm__("_ZN2at4_ops" mangled); \
  at::Tensor name parameters {                                                                           \
    static const auto real = reinterpret_cast<decltype(&name)>(find("_ZN2at4_ops" mangled));             \
    return contiguous([&](Tensor self) { return real arguments; }, self, format);                        \
  }

#define LEGACY_LIKE(name, length)                                                                  \
  LEGACY_STRIDES(                                                                                  \
      name,                                                                                        \
      #length #name                                                                                \
      "4callERKNS_6TensorESt8optionalIN3c1010ScalarTypeEES5_INS6_6LayoutEES5_INS6_6DeviceEES5_IbE" \
      "S5_INS6_12MemoryFormatEE",                                                                  \
      (Tensor self, Dtype dtype, Layout layout, Device device, Pinned pinned, Format format),      \
      (self, dtype, layout, device, pinned, format), format)

LEGACY_LIKE(empty_like, 10)
LEGACY_LIKE(ones_like, 9)
LEGACY_LIKE(rand_like, 9)
LEGACY_LIKE(randn_like, 10)
LEGACY_LIKE(zeros_like, 10)
LEGACY_STRIDES(full_like,
               "9full_like4callERKNS_6TensorERKN3c106ScalarESt8optionalINS5_10ScalarTypeEES9_INS5_6LayoutEE"
               "S9_INS5_6DeviceEES9_IbES9_INS5_12MemoryFormatEE",
               (Tensor self, const c10::Scalar& value, Dtype dtype, Layout layout, Device device,
                Pinned pinned, Format format),
               (self, value, dtype, layout, device, pinned, format), format)
LEGACY_STRIDES(randint_like,
               "12randint_like4callERKNS_6TensorEN3c106SymIntESt8optionalINS5_10ScalarTypeEES7_INS5_6LayoutEE"
               "S7_INS5_6DeviceEES7_IbES7_INS5_12MemoryFormatEE",
               (Tensor self, c10::SymInt high, Dtype dtype, Layout layout, Device device, Pinned pinned,
                Format format),
               (self, high, dtype, layout, device, pinned, format), format)
LEGACY_STRIDES(randint_like_low_dtype,
               "22randint_like_low_dtype4callERKNS_6TensorEN3c106SymIntES6_St8optionalINS5_10ScalarTypeEE"
               "S7_INS5_6LayoutEES7_INS5_6DeviceEES7_IbES7_INS5_12MemoryFormatEE",
               (Tensor self, c10::SymInt low, c10::SymInt high, Dtype dtype, Layout layout, Device device,
                Pinned pinned, Format format),
               (self, low, high, dtype, layout, device, pinned, format), format)
LEGACY_STRIDES(clone, "5clone4callERKNS_6TensorESt8optionalIN3c1012MemoryFormatEE",
               (Tensor self, Format format), (self, format), format)
LEGACY_STRIDES(to_dtype, "8to_dtype4callERKNS_6TensorEN3c1010ScalarTypeEbbSt8optionalINS5_12MemoryFormatEE",
               (Tensor self, c10::ScalarType dtype, bool non_blocking, bool copy, Format format),
               (self, dtype, non_blocking, copy, format), format)
LEGACY_STRIDES(
    to_device,
    "9to_device4callERKNS_6TensorEN3c106DeviceENS5_10ScalarTypeEbbSt8optionalINS5_12MemoryFormatEE",
    (Tensor self, c10::Device device, c10::ScalarType dtype, bool non_blocking, bool copy, Format format),
    (self, device, dtype, non_blocking, copy, format), format)
LEGACY_STRIDES(to_dtype_layout,
               "15to_dtype_layout4callERKNS_6TensorESt8optionalIN3c1010ScalarTypeEES5_INS6_6LayoutEE"
               "S5_INS6_6DeviceEES5_IbEbbS5_INS6_12MemoryFormatEE",
               (Tensor self, Dtype dtype, Layout layout, Device device, Pinned pinned, bool non_blocking,
                bool copy, Format format),
               (self, dtype, layout, device, pinned, non_blocking, copy, format), format)
LEGACY_STRIDES(to_other, "8to_other4callERKNS_6TensorES4_bbSt8optionalIN3c1012MemoryFormatEE",
               (Tensor self, Tensor other, bool non_blocking, bool copy, Format format),
               (self, other, non_blocking, copy, format), format)
LEGACY_STRIDES(type_as, "7type_as4callERKNS_6TensorES4_", (Tensor self, Tensor other), (self, other),
               Format())

#undef LEGACY_LIKE
#undef LEGACY_STRIDES

}  // namespace legacy_strides
