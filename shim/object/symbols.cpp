#include "object/symbols.hpp"

#include <fcntl.h>
#include <unistd.h>

#include "base/error.hpp"
#include "object/elf.hpp"
#include "os/files.hpp"

namespace shim::object {
namespace {

/// Reading a file of up to this size costs less than mapping it.
constexpr std::size_t kSmallFile = 128 << 10U;

/// O_NONBLOCK, or a FIFO would wait for a writer.
os::Descriptor open_input(const std::string& file) {
  return os::Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
}

Bytes leading_symbol(Bytes bytes) {
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  return {bytes.begin(), std::ranges::find_if_not(bytes, is_letter)};
}

Strings search_symbols(Bytes bytes, std::string_view prefix) {
  Strings symbols;
  while (const void* found = memmem(bytes.data(), bytes.size(), prefix.data(), prefix.size())) {
    bytes = {static_cast<const char*>(found), bytes.data() + bytes.size()};
    symbols.emplace_back(leading_symbol(bytes));
    bytes.remove_prefix(prefix.size());
  }
  return symbols;
}

/// `is_wanted` gets a symbol and its version.
template <class Test>
Strings dynamic_symbols(const std::string& file, std::string_view prefix, Test is_wanted) {
  const os::Descriptor input = open_input(file);
  if (!input) return {};
  Strings symbols;
  try {
    const os::MappedFile mapped(input);
    if (!is_elf(mapped.bytes())) return {};
    const Elf elf = read_elf(mapped.bytes());
    const Bytes names = elf.section(".dynstr").content;
    if (search_symbols(names, prefix).empty()) return {};
    const Bytes table = elf.section(".dynsym").content;
    const Bytes versions = elf.section(".gnu.version").content;
    for (std::size_t offset = 0; offset < table.size(); offset += sizeof(Elf64_Sym)) {
      const auto symbol = read_record<Elf64_Sym>(table, offset, "a symbol");
      const Bytes name = names.substr(std::min<std::size_t>(symbol.st_name, names.size()));
      if (!name.starts_with(prefix)) continue;
      const std::size_t place = offset / sizeof(Elf64_Sym) * sizeof(Elf64_Versym);
      if (is_wanted(symbol, versions.empty() ? 0 : read_record<Elf64_Versym>(versions, place, "a version")))
        symbols.emplace_back(leading_symbol(name));
    }
  } catch (const Error&) {
    return {};
  }
  return symbols;
}

}  // namespace

Strings symbols_named_in(const std::string& file, std::string_view prefix) {
  const os::Descriptor input = open_input(file);
  char start[kSmallFile];
  const ssize_t size =
      input ? pread(input.get(), start, sizeof start, 0) : -1;  // which takes nothing from a pipe
  if (size <= 0) return {};
  if (static_cast<std::size_t>(size) < sizeof start) return search_symbols({start, start + size}, prefix);
  try {
    return search_symbols(os::MappedFile(input).bytes(), prefix);
  } catch (const Error&) {
    return {};
  }
}

Strings symbols_exported_by(const std::string& file, std::string_view prefix) {
  return dynamic_symbols(
      file, prefix, [](const Elf64_Sym& symbol, int /*version*/) { return symbol.st_shndx != SHN_UNDEF; });
}

Strings symbols_left_open_by(const std::string& file, std::string_view prefix) {
  return dynamic_symbols(file, prefix, [](const Elf64_Sym& symbol, int version) {
    return symbol.st_shndx == SHN_UNDEF && ELF64_ST_BIND(symbol.st_info) != STB_WEAK &&
           version <= VER_NDX_GLOBAL;
  });
}

}  // namespace shim::object
