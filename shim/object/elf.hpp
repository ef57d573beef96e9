#pragma once

#include <vector>

#include <elf.h>

#include "object/bytes.hpp"

namespace shim::object {

struct ElfSection {
  std::string_view name;  ///< cut off if it is long
  std::uint64_t address = 0;
  bool is_code = false;
  Bytes content;  ///< empty if the file does not store it, as in a separate debug file
  std::uint64_t alignment = 0;
};

/// A view of the bytes that it was read from.
struct Elf {
  Elf64_Ehdr header;
  std::vector<ElfSection> sections;

  /// An empty one if there is no such section.
  ElfSection section(std::string_view name) const;
};

/// Whether this starts a 64-bit little-endian ELF file, the only kind that CUDA makes.
bool is_elf(Bytes start);
/// Throws an Error if the file is damaged.
Elf read_elf(Bytes file);

}  // namespace shim::object
