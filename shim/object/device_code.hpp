#pragma once

#include "object/fat_binary.hpp"

namespace shim::object {

/// Whether this starts a 64-bit ELF file, a cubin, a fat binary, PTX or a HIP bundle.
bool can_read_device_code(Bytes start);
/// Whether it starts one of those, or code of another platform or compiler.
bool may_hold_device_code(Bytes start);

/// The CUDA code in such a file. Throws an Error if the file is damaged, or has some that cannot be read.
FatBinaries read_device_code(Bytes file);

/// What the driver can load from one library. Once relocatable code is linked, its cubins are spent, but the
/// driver can still link its PTX afresh for a newer GPU.
FatBinaries after_device_link(FatBinaries library);

}  // namespace shim::object
