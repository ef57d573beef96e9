// The runtime's part of texture and surface references. It keeps the list that nvcc's generated code
// registers, and binds through the driver, which takes a copy of the bindings at each launch.
//
// C programs link this code without the C++ library, so it has no containers, destructors or guarded statics.
#pragma once

#include <pthread.h>

#include "texture_driver.cuh"
#include "texture_reference_api.h"

#define NVCC_SHIM_TRY(call) \
  if (const cudaError_t nvcc_shim_error = (call)) return nvcc_shim_error

#pragma GCC visibility push(hidden)

namespace nvcc_shim {

struct Texel {
  driver::Format format;  ///< kNoFormat if the channels make none
  unsigned channels;
};

inline Texel texel_of(const cudaChannelFormatDesc& description) {
  static const driver::Format formats[][3] = {{driver::kInt8, driver::kInt16, driver::kInt32},
                                              {driver::kUint8, driver::kUint16, driver::kUint32},
                                              {driver::kNoFormat, driver::kHalf, driver::kFloat}};
  const int bits = description.x;
  const unsigned channels = description.w ? 4 : description.y ? 2 : 1;
  const bool is_even = description.y == (channels > 1 ? bits : 0) && description.z == description.w &&
                       description.w == (channels > 2 ? bits : 0);
  const bool is_known =
      unsigned(description.f) <= cudaChannelFormatKindFloat && (bits == 8 || bits == 16 || bits == 32);
  return {is_even && is_known ? formats[description.f][bits / 16] : driver::kNoFormat, channels};
}

inline bool is_same(const Texel& a, const Texel& b) {
  return a.format == b.format && a.channels == b.channels;
}

const size_t kNoOffset = ~size_t();  ///< of an array

/// A texture reference's state in one context.
struct Binding {
  Binding* next;
  driver::Handle context;
  unsigned long long context_id;  ///< changes when the device is reset
  bool is_bound;
  bool is_read;    ///< by some kernel
  bool has_modes;  ///< whether the driver took `fields`
  size_t offset;
  driver::Format format;
  textureReference fields;
};

enum Kind { kTexture, kFloatTexture, kSurface };  ///< kFloatTexture: with cudaReadModeNormalizedFloat

struct Reference {
  Reference* next;
  const void* variable;
  const void* kernel;  ///< of the same module, which the runtime gives away by no other means
  /// That of the kernel's own library, which may have its own copy of the runtime.
  cudaError_t (*find_kernel)(cudaFunction_t*, const void*);
  const char* name;
  Kind kind;
  Binding* bindings;
};

struct Registry {
  pthread_mutex_t lock;
  Reference* references;
};

/// One for a program and the libraries that it links. The number is that of the layout.
extern "C" {
__attribute__((weak, visibility("default")))
Registry nvcc_shim_references_1 = {PTHREAD_MUTEX_INITIALIZER, nullptr};
}

inline Registry& registry() { return nvcc_shim_references_1; }

/// A library that is unloaded takes its references along.
inline void forget_references(const void* kernel) {
  pthread_mutex_lock(&registry().lock);
  for (Reference** link = &registry().references; *link;) {
    if ((*link)->kernel == kernel) {
      *link = (*link)->next;
    } else {
      link = &(*link)->next;
    }
  }
  pthread_mutex_unlock(&registry().lock);
}

/// Runs one call of the interface.
template <class Action>
cudaError_t runtime_call(Action action) {
  pthread_mutex_lock(&registry().lock);
  const cudaError_t error = action();
  pthread_mutex_unlock(&registry().lock);
  // Many programs check only cudaGetLastError, which nothing but a failure of the runtime's own can set.
  if (error && cudaPeekAtLastError() == cudaSuccess) cudaGetDeviceCount(nullptr);
  return error;
}

template <class T>
T* prepend(T*& list, T item) {
  T* const node = static_cast<T*>(__builtin_malloc(sizeof item));
  if (!node) __builtin_abort();
  item.next = list;
  *node = item;
  return list = node;
}

inline Reference* find_reference(const void* variable, bool is_surface) {
  Reference* reference = registry().references;
  while (reference && (reference->variable != variable || (reference->kind == kSurface) != is_surface))
    reference = reference->next;
  return reference;
}

/// The driver's handle of a reference in the current context, which this starts if need be.
/// Null if no kernel reads the reference, which is then not in the module.
inline cudaError_t find_handle(driver::Handle* handle, const Reference& reference) {
  cudaFunction_t kernel;
  driver::Handle module;
  NVCC_SHIM_TRY(reference.find_kernel(&kernel, reference.kernel));
  NVCC_SHIM_TRY(driver::FuncGetModule(&module, kernel));
  const cudaError_t error = reference.kind == kSurface
                                ? driver::ModuleGetSurfRef(handle, module, reference.name)
                                : driver::ModuleGetTexRef(handle, module, reference.name);
  if (error != cudaErrorSymbolNotFound) return error;
  *handle = nullptr;
  return cudaSuccess;
}

/// A texture reference as the current context has it.
struct Texture {
  const Reference* reference;
  driver::Handle handle;
  Binding* binding;

  const textureReference& fields() const {
    return *static_cast<const textureReference*>(reference->variable);
  }
};

inline cudaError_t find_texture(Texture* found, const void* variable) {
  Reference* const reference = find_reference(variable, false);
  if (!reference) return cudaErrorInvalidTexture;
  Binding fresh = {};
  NVCC_SHIM_TRY(find_handle(&found->handle, *reference));
  NVCC_SHIM_TRY(driver::CtxGetCurrent(&fresh.context));
  NVCC_SHIM_TRY(driver::CtxGetId(fresh.context, &fresh.context_id));
  Binding* binding = reference->bindings;
  while (binding && binding->context != fresh.context) binding = binding->next;
  if (!binding) binding = prepend(reference->bindings, fresh);
  if (binding->context_id != fresh.context_id) binding->is_bound = false;
  binding->context_id = fresh.context_id;
  binding->is_read = found->handle != nullptr;
  found->reference = reference;
  found->binding = binding;
  return cudaSuccess;
}

/// Gives the driver the modes that the program has set in the variable.
inline cudaError_t send_modes(const Texture& bound) {
  const textureReference& fields = bound.fields();
  const driver::Format format = bound.binding->format;
  bound.binding->has_modes = false;
  const bool is_integer = format != driver::kHalf && format != driver::kFloat;
  const bool stays_integer = is_integer && bound.reference->kind == kTexture;
  if (stays_integer && fields.filterMode == cudaFilterModeLinear) return cudaErrorInvalidFilterSetting;
  if (!stays_integer && (format == driver::kInt32 || format == driver::kUint32))
    return cudaErrorInvalidNormSetting;
  unsigned flags = 0;
  if (stays_integer) flags |= driver::kReadAsInteger;
  if (fields.normalized) flags |= driver::kNormalizedCoordinates;
  if (fields.sRGB) flags |= driver::kSrgb;
  if (fields.disableTrilinearOptimization) flags |= driver::kNoTrilinearOptimization;
  if (!bound.handle) return cudaSuccess;
  NVCC_SHIM_TRY(driver::TexRefSetFlags(bound.handle, flags));
  NVCC_SHIM_TRY(driver::TexRefSetFilterMode(bound.handle, fields.filterMode));
  NVCC_SHIM_TRY(driver::TexRefSetMipmapFilterMode(bound.handle, fields.mipmapFilterMode));
  NVCC_SHIM_TRY(driver::TexRefSetMipmapLevelBias(bound.handle, fields.mipmapLevelBias));
  NVCC_SHIM_TRY(driver::TexRefSetMipmapLevelClamp(bound.handle, fields.minMipmapLevelClamp,
                                                  fields.maxMipmapLevelClamp));
  NVCC_SHIM_TRY(driver::TexRefSetMaxAnisotropy(bound.handle, fields.maxAnisotropy));
  for (int axis = 0; axis < 3; ++axis)
    NVCC_SHIM_TRY(driver::TexRefSetAddressMode(bound.handle, axis, fields.addressMode[axis]));
  bound.binding->fields = fields;
  bound.binding->has_modes = true;
  return cudaSuccess;
}

inline bool has_new_modes(const Reference& reference, const Binding& binding) {
  return binding.is_bound && binding.is_read &&
         (!binding.has_modes ||
          __builtin_memcmp(reference.variable, &binding.fields, sizeof binding.fields) != 0);
}

/// A mode that is set after binding holds from the next launch on.
inline cudaError_t before_launch() {
  return runtime_call([]() -> cudaError_t {
    for (const Reference* reference = registry().references; reference; reference = reference->next) {
      const Binding* changed = reference->bindings;
      while (changed && !has_new_modes(*reference, *changed)) changed = changed->next;
      if (!changed) continue;
      Texture current;
      NVCC_SHIM_TRY(find_texture(&current, reference->variable));
      if (has_new_modes(*reference, *current.binding)) NVCC_SHIM_TRY(send_modes(current));
    }
    return cudaSuccess;
  });
}

/// `attach` is given the Texture and the Texel, and points the driver at the memory.
template <class Attach>
cudaError_t bind_texture(const textureReference* variable, const cudaChannelFormatDesc* format,
                         Attach attach) {
  return runtime_call([&]() -> cudaError_t {
    Texture found;
    NVCC_SHIM_TRY(find_texture(&found, variable));
    if (!format) return cudaErrorInvalidChannelDescriptor;
    const Texel texel = texel_of(*format);
    if (texel.format == driver::kNoFormat) return cudaErrorInvalidChannelDescriptor;
    Texel declared = texel_of(variable->channelDesc);
    if (declared.format == driver::kFloat && texel.format == driver::kHalf) declared.format = driver::kHalf;
    if (!is_same(declared, texel)) return cudaErrorInvalidValue;
    NVCC_SHIM_TRY(attach(found, texel));
    found.binding->is_bound = true;
    found.binding->format = texel.format;
    send_modes(found);  // They may be mended yet, so it is the launch that fails.
    return cudaSuccess;
  });
}

/// Memory is bound from the aligned address below it.
struct Memory {
  driver::Address aligned;
  size_t offset;
  size_t available;  ///< from the offset to the end of the allocation
};

/// A caller that does not ask for the offset can have none.
inline cudaError_t find_memory(Memory* memory, size_t* offset, const void* data) {
  const driver::Address address = reinterpret_cast<driver::Address>(data);
  driver::Address start;
  size_t size;
  int device, alignment;
  NVCC_SHIM_TRY(driver::MemGetAddressRange(&start, &size, address));
  NVCC_SHIM_TRY(cudaGetDevice(&device));
  NVCC_SHIM_TRY(cudaDeviceGetAttribute(&alignment, cudaDevAttrTextureAlignment, device));
  memory->offset = size_t(address % unsigned(alignment));
  memory->aligned = address - memory->offset;
  memory->available = size_t(start + size - address);
  if (offset) *offset = memory->offset;
  return memory->offset && !offset ? cudaErrorInvalidValue : cudaSuccess;
}

inline cudaError_t check_format(cudaArray_const_t array, const Texel& texel) {
  cudaChannelFormatDesc format;
  NVCC_SHIM_TRY(cudaGetChannelDesc(&format, array));
  return is_same(texel_of(format), texel) ? cudaSuccess : cudaErrorInvalidValue;
}

template <class Fields>
cudaError_t get_reference(const Fields** answer, const void* variable, bool is_surface) {
  pthread_mutex_lock(&registry().lock);
  const bool is_known = find_reference(variable, is_surface);
  pthread_mutex_unlock(&registry().lock);
  if (!is_known) return is_surface ? cudaErrorInvalidSurface : cudaErrorInvalidTexture;
  *answer = static_cast<const Fields*>(variable);
  return cudaSuccess;
}

}  // namespace nvcc_shim

// Emitted even where this file calls none of them, for the project's host files.
#define NVCC_SHIM_DEFINE extern "C" inline __attribute__((used, visibility("default"))) cudaError_t

NVCC_SHIM_DEFINE cudaBindTexture(size_t* offset, const textureReference* reference, const void* data,
                                 const cudaChannelFormatDesc* format, size_t size) {
  using namespace nvcc_shim;
  return bind_texture(reference, format, [&](const Texture& to, const Texel& texel) -> cudaError_t {
    Memory memory;
    NVCC_SHIM_TRY(find_memory(&memory, offset, data));
    const size_t bytes = memory.offset + (size < memory.available ? size : memory.available);
    to.binding->offset = memory.offset;
    if (!to.handle) return cudaSuccess;
    NVCC_SHIM_TRY(driver::TexRefSetFormat(to.handle, texel.format, texel.channels));
    return driver::TexRefSetAddress(nullptr, to.handle, memory.aligned, bytes);
  });
}

NVCC_SHIM_DEFINE cudaBindTexture2D(size_t* offset, const textureReference* reference, const void* data,
                                   const cudaChannelFormatDesc* format, size_t width, size_t height,
                                   size_t pitch) {
  using namespace nvcc_shim;
  return bind_texture(reference, format, [&](const Texture& to, const Texel& texel) -> cudaError_t {
    if (!width || !height) return cudaErrorInvalidValue;
    Memory memory;
    NVCC_SHIM_TRY(find_memory(&memory, offset, data));
    const driver::Extent extent = {width, height, texel.format, texel.channels};
    to.binding->offset = memory.offset;
    return to.handle ? driver::TexRefSetAddress2D(to.handle, &extent, memory.aligned, pitch) : cudaSuccess;
  });
}

NVCC_SHIM_DEFINE cudaBindTextureToArray(const textureReference* reference, cudaArray_const_t array,
                                        const cudaChannelFormatDesc* format) {
  using namespace nvcc_shim;
  return bind_texture(reference, format, [&](const Texture& to, const Texel& texel) -> cudaError_t {
    NVCC_SHIM_TRY(check_format(array, texel));
    to.binding->offset = kNoOffset;
    return to.handle ? driver::TexRefSetArray(to.handle, array, driver::kFormatOfArray) : cudaSuccess;
  });
}

NVCC_SHIM_DEFINE cudaBindTextureToMipmappedArray(const textureReference* reference,
                                                 cudaMipmappedArray_const_t array,
                                                 const cudaChannelFormatDesc* format) {
  using namespace nvcc_shim;
  return bind_texture(reference, format, [&](const Texture& to, const Texel& texel) -> cudaError_t {
    cudaArray_t largest;
    NVCC_SHIM_TRY(cudaGetMipmappedArrayLevel(&largest, array, 0));
    NVCC_SHIM_TRY(check_format(largest, texel));
    to.binding->offset = kNoOffset;
    return to.handle ? driver::TexRefSetMipmappedArray(to.handle, array, driver::kFormatOfArray)
                     : cudaSuccess;
  });
}

NVCC_SHIM_DEFINE cudaUnbindTexture(const textureReference* reference) {
  using namespace nvcc_shim;
  return runtime_call([&]() -> cudaError_t {
    Texture found;
    NVCC_SHIM_TRY(find_texture(&found, reference));
    found.binding->is_bound = false;
    return found.handle ? driver::TexRefSetAddress(nullptr, found.handle, driver::Address(), size_t())
                        : cudaSuccess;
  });
}

NVCC_SHIM_DEFINE cudaGetTextureAlignmentOffset(size_t* offset, const textureReference* reference) {
  using namespace nvcc_shim;
  return runtime_call([&]() -> cudaError_t {
    Texture found;
    NVCC_SHIM_TRY(find_texture(&found, reference));
    if (!found.binding->is_bound || found.binding->offset == kNoOffset) return cudaErrorInvalidTextureBinding;
    if (!offset) return cudaErrorInvalidValue;
    *offset = found.binding->offset;
    return cudaSuccess;
  });
}

NVCC_SHIM_DEFINE cudaGetTextureReference(const textureReference** reference, const void* symbol) {
  return nvcc_shim::get_reference(reference, symbol, false);
}

NVCC_SHIM_DEFINE cudaGetSurfaceReference(const surfaceReference** reference, const void* symbol) {
  return nvcc_shim::get_reference(reference, symbol, true);
}

NVCC_SHIM_DEFINE cudaBindSurfaceToArray(const surfaceReference* reference, cudaArray_const_t array,
                                        const cudaChannelFormatDesc*) {
  using namespace nvcc_shim;
  return runtime_call([&]() -> cudaError_t {
    const Reference* const found = find_reference(reference, true);
    if (!found) return cudaErrorInvalidSurface;
    driver::Handle handle;
    NVCC_SHIM_TRY(find_handle(&handle, *found));
    return handle ? driver::SurfRefSetArray(handle, array, 0u) : cudaSuccess;
  });
}

#pragma GCC visibility pop

#undef NVCC_SHIM_DEFINE

// What follows is each file's own, and is called by the code that nvcc generates.

static __global__ void nvcc_shim_module_anchor() {}

__attribute__((destructor)) static void nvcc_shim_unregister() {
  nvcc_shim::forget_references(reinterpret_cast<const void*>(nvcc_shim_module_anchor));
}

static inline void nvcc_shim_register(const void* variable, const void* name, nvcc_shim::Kind kind) {
  using namespace nvcc_shim;
  const void* const kernel = reinterpret_cast<const void*>(nvcc_shim_module_anchor);
  pthread_mutex_lock(&registry().lock);
  prepend(registry().references,
          {nullptr, variable, kernel, cudaGetFuncBySymbol, static_cast<const char*>(name), kind, nullptr});
  pthread_mutex_unlock(&registry().lock);
}

extern "C" {

static inline void __cudaRegisterTexture(void**, const textureReference* variable, const void** name,
                                         const char*, int, int reads_as_float, int) {
  nvcc_shim_register(variable, name, reads_as_float ? nvcc_shim::kFloatTexture : nvcc_shim::kTexture);
}

static inline void __cudaRegisterSurface(void**, const surfaceReference* variable, const void** name,
                                         const char*, int, int) {
  nvcc_shim_register(variable, name, nvcc_shim::kSurface);
}

cudaError_t __cudaPopCallConfiguration(dim3*, dim3*, size_t*, void*);
}

// Each kernel's stub passes a cudaStream_t*, and so prefers this overload to the runtime's function.
static inline cudaError_t __cudaPopCallConfiguration(dim3* grid, dim3* block, size_t* shared,
                                                     cudaStream_t* stream) {
  NVCC_SHIM_TRY(__cudaPopCallConfiguration(grid, block, shared, static_cast<void*>(stream)));
  return nvcc_shim::before_launch();
}

#undef NVCC_SHIM_TRY

// These launches go by no stub. The condition becomes part of the argument that is the kernel.
#define NVCC_SHIM_LAUNCH(...) nvcc_shim::before_launch() ? nullptr : __VA_ARGS__
#define cudaLaunchKernelEx(config, ...) cudaLaunchKernelEx(config, NVCC_SHIM_LAUNCH(__VA_ARGS__))
#ifdef cudaLaunchKernel  // with a default stream for each thread
#define cudaLaunchKernel_ptsz(...) cudaLaunchKernel_ptsz(NVCC_SHIM_LAUNCH(__VA_ARGS__))
#define cudaLaunchCooperativeKernel_ptsz(...) cudaLaunchCooperativeKernel_ptsz(NVCC_SHIM_LAUNCH(__VA_ARGS__))
#define cudaLaunchKernelExC_ptsz(config, ...) cudaLaunchKernelExC_ptsz(config, NVCC_SHIM_LAUNCH(__VA_ARGS__))
#else
#define cudaLaunchKernelExC(config, ...) cudaLaunchKernelExC(config, NVCC_SHIM_LAUNCH(__VA_ARGS__))
#define cudaLaunchKernel(...) cudaLaunchKernel(NVCC_SHIM_LAUNCH(__VA_ARGS__))
#define cudaLaunchCooperativeKernel(...) cudaLaunchCooperativeKernel(NVCC_SHIM_LAUNCH(__VA_ARGS__))
#endif
