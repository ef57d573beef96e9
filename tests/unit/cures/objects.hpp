#pragma once

#include "audit/samples.hpp"

namespace shim::samples {

inline constexpr u16 kBss = 1;
inline constexpr u16 kData = 2;

struct Defined {
  std::string name;
  u16 section = kBss;
  u64 offset = 0;
};

struct Origin {
  std::string source = "a.c";
  std::string compiler = "GCC: (GNU) 12.2.0";
  u16 machine = EM_X86_64;
};

/// An object that defines these global variables.
inline std::string object_with(const std::vector<Defined>& variables, const Origin& origin = {}) {
  std::string names = origin.source + '\0';
  std::string symbols = pack(Elf64_Sym{0, STT_FILE, 0, SHN_ABS, 0, 0});
  for (const auto& [name, section, offset] : variables) {
    symbols += pack(Elf64_Sym{static_cast<u32>(names.size()), ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT), 0,
                              section, offset, 4});
    names += name + '\0';
  }
  std::string file = elf(
      {{".bss", ""}, {".data", ""}, {".comment", origin.compiler}, {".symtab", symbols}, {".strtab", names}},
      origin.machine);
  file[offsetof(Elf64_Ehdr, e_type)] = ET_REL;
  return file;
}

}  // namespace shim::samples
