#pragma once

#include "audit/elf.hpp"
#include "targets/target.hpp"

namespace shim {

inline bool is_cubin(const Elf& elf) { return elf.header.e_machine == EM_CUDA; }

/// A cubin does not record an `f` suffix, which changes nothing about where it runs.
Arch cubin_arch(const Elf& cubin);

/// Whether it has neither a function nor a variable.
bool is_empty_cubin(const Elf& cubin);

}  // namespace shim
