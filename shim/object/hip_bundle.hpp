#pragma once

#include "object/bytes.hpp"
#include "targets/gfx.hpp"

namespace shim::object {

/// The code for AMD's GPUs of one source file, or of one device link.
struct HipBundle {
  GfxTargets targets;       ///< ascending, and never empty
  std::string member = {};  ///< where it is, in a library made of several files
};

using HipBundles = std::vector<HipBundle>;

/// Whether this starts one of Clang's offload bundles, plain or compressed.
bool is_offload_bundle(Bytes start);

/// Those in a host's ELF file, a code object, or bundles that stand end to end; none in any other file. Only
/// the table of a compressed one is unpacked. Throws an Error if one is damaged, or holds other code.
HipBundles read_hip_bundles(Bytes file);

}  // namespace shim::object
