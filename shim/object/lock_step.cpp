#include "object/lock_step.hpp"

#include <set>

#include "base/text.hpp"
#include "object/fat_binary.hpp"
#include "object/images.hpp"

namespace shim::object {
namespace {

constexpr Gpu kFirstToYield{70};
constexpr std::size_t kComparedLetters = 64;  // read_elf cuts off the long name of a section
constexpr std::string_view kCodeSection = ".text.";

/// From 7.0 on an instruction has 16 bytes, and starts with 12 bits of opcode. The threads of a warp part at
/// a YIELD, and nvlink takes each out if all of its inputs are for lock step.
bool yields(Bytes code) {
  constexpr std::size_t kInstructionSize = 16;
  constexpr unsigned kYield = 0x946;
  for (std::size_t at = 0; at + kInstructionSize <= code.size(); at += kInstructionSize) {
    if ((read_record<std::uint16_t>(code, at, "an instruction") & 0xfffU) == kYield) return true;
  }
  return false;
}

struct LinkedCode {
  std::set<std::string> marked;
  std::set<std::string> yielding;  ///< sections
  bool has_linked_cubin = false;
  bool has_newer_ptx = false;

  void read(Bytes image, std::string_view mark, bool is_relocatable) {
    for (std::size_t at = 0; (at = image.find(mark, at)) != Bytes::npos;) {
      const std::size_t name = at + mark.size();
      at = image.find_first_of({"\0;\n", 3}, name);
      marked.emplace(image.substr(name, at - name));
    }
    if (is_relocatable && is_ptx(image)) has_newer_ptx |= ptx_arch(image).gpu >= kFirstToYield;
    if (is_relocatable || !is_elf(image)) return;
    const Elf cubin = read_elf(image);
    if (cubin_arch(cubin).gpu < kFirstToYield) return;
    for (const ElfSection& section : cubin.sections) {
      if (!section.name.starts_with(kCodeSection)) continue;
      has_linked_cubin = true;
      if (yields(section.content)) yielding.emplace(section.name.substr(0, kComparedLetters));
    }
  }
};

}  // namespace

std::optional<std::string> function_that_lost_lock_step(Bytes file, std::string_view mark) {
  LinkedCode code;
  const auto read_all = [&](Bytes fat_binaries, bool is_relocatable) {
    for_each_image(fat_binaries, [&](Bytes image) { code.read(image, mark, is_relocatable); });
  };
  if (is_fat_binary(file)) {
    read_all(file, false);
  } else if (const Elf elf = read_elf(file); is_cubin(elf)) {
    code.read(file, mark, false);
  } else {
    read_all(elf.section("__nv_relfatbin").content, true);
    if (!code.marked.empty() || elf.header.e_type == ET_REL)
      read_all(elf.section(".nv_fatbin").content, false);
  }
  // With PTX alone it is the driver that links, and it goes by the same rule.
  const bool loses_all = !code.has_linked_cubin && code.has_newer_ptx;
  for (const std::string& name : code.marked) {
    if (loses_all || code.yielding.contains(cat(kCodeSection, name).substr(0, kComparedLetters))) return name;
  }
  return std::nullopt;
}

}  // namespace shim::object
