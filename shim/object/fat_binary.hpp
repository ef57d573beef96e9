#pragma once

#include <functional>

#include "object/bytes.hpp"
#include "targets/target.hpp"

namespace shim::object {

/// The device code of one source file, or of one device link. The driver picks one image from each, so a
/// kernel runs only where its own fat binary has an image, whatever the others in the file have.
struct FatBinary {
  enum class Stage {
    whole,        ///< compiled without -rdc
    relocatable,  ///< an input of a device link
    linked,       ///< its output
    loose,        ///< a bare cubin or PTX file, which can hold only one image
  };

  /// Ascending, and never empty. Tile IR counts as PTX: nvcc makes both for `code=compute_XY`.
  Images images;
  Stage stage = Stage::whole;
  std::size_t offset = 0;   ///< in its section
  std::string member = {};  ///< where it is, in a library made of several files
};

using FatBinaries = std::vector<FatBinary>;

bool is_fat_binary(Bytes start);

/// Reads fat binaries that stand end to end, and leaves out those with nothing to run: nvcc adds one for its
/// default target to every program. Throws an Error if one is damaged, or holds an unknown kind of entry.
FatBinaries read_fat_binaries(Bytes bytes, FatBinary::Stage stage);

/// Unpacks each of their images of up to 256 MiB. Throws an Error if one is damaged.
void for_each_image(Bytes fat_binaries, const std::function<void(Bytes)>& visit);

}  // namespace shim::object
