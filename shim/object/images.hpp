#pragma once

#include "object/elf.hpp"
#include "targets/target.hpp"

// One image of device code: a cubin, PTX or Tile IR, in a file of its own or in a fat binary.

namespace shim::object {

inline bool is_cubin(const Elf& elf) { return elf.header.e_machine == EM_CUDA; }
/// A cubin does not record an `f` suffix, which changes nothing about where it runs.
Arch cubin_arch(const Elf& cubin);

/// Whether the first word that is not a comment is PTX's `.version`.
bool is_ptx(Bytes start);
/// Throws an Error if the text has no `.target`, or ends within a statement.
Arch ptx_arch(Bytes text);

bool is_tile_ir(Bytes start);

/// Whether it is known to have neither a function nor a variable.
bool is_empty_image(Bytes image);

}  // namespace shim::object
