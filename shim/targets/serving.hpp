#pragma once

#include "targets/target.hpp"

// Which GPU loads what.

namespace shim::inline targets {

bool loads(Gpu gpu, Image image);
/// Whether GPUs of every later generation load it.
inline bool serves_later_gpus(Image image) { return image.code == Code::ptx && image.arch.is_plain(); }

/// From worst to best.
enum class Service { none, jit, native };

Service service(Gpu gpu, const Images& images);
std::string to_string(Service service);

/// Those of `gpus` that can run `before` and cannot run `after`.
Gpus lost_gpus(const Gpus& gpus, const Images& before, const Images& after);

}  // namespace shim::inline targets
