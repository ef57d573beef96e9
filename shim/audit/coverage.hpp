#pragma once

#include "audit/fat_binary.hpp"

// What it means for a library of many fat binaries to serve a GPU.

namespace shim {

/// A GPU that must be served; with `by_ptx`, from PTX, so that later GPUs are served too.
struct Need {
  Gpu gpu;
  bool by_ptx = false;

  auto operator<=>(const Need&) const = default;
};

std::string to_string(Need need);  ///< 8.6 or 12.0+PTX

enum class Coverage {
  none,
  partial,  ///< some fat binaries have no image for the GPU
  jit,      ///< all have one, but some only as PTX
  native,
};

std::string to_string(Coverage coverage);
Coverage coverage(Need need, const FatBinaries& library);
std::vector<const FatBinary*> gaps(Need need, const FatBinaries& library);

/// Whether the gaps look like the work of a library that picks its kernels by GPU, as cuBLAS does: either
/// each gap could not be portable (`a` or `f` targets, a bare cubin), or there are three or more target
/// lists. Two lists look like one list and a source file that missed it. Only running the code could tell for
/// sure.
bool gaps_look_deliberate(Need need, const FatBinaries& library);

}  // namespace shim
