#include "object/common_variables.hpp"

#include "base/error.hpp"
#include "base/text.hpp"
#include "object/archives.hpp"
#include "object/elf.hpp"

namespace shim::object {
namespace {

/// Symbols may share the bytes of their names, so longer ones would cost more than the file's size.
constexpr std::size_t kLongestName = 512;

struct Variable {
  std::string_view name;
  Bytes entry;  ///< in the file's table of symbols
  std::uint64_t size;
  std::uint64_t alignment;
  bool may_be_common;
};

/// Its place shows the most that it can have asked for. A linker warns if an initialised twin has less, so
/// the size bounds it too, unless something in the section asked for more than GCC gives by itself.
std::uint64_t alignment_of(const Elf64_Sym& symbol, const ElfSection& section) {
  constexpr std::uint64_t kMostUnasked = 32;
  std::uint64_t bounds = symbol.st_value | std::max<std::uint64_t>(section.alignment, 1);
  if (section.alignment <= kMostUnasked) bounds |= std::bit_ceil(std::min(symbol.st_size, kMostUnasked));
  return std::uint64_t{1} << std::countr_zero(bounds);
}

class Object {
 public:
  explicit Object(Bytes file) : elf_(read_elf(file)) {
    for (std::size_t at = 0; at < table_.size(); at += sizeof(Elf64_Sym)) {
      const auto& symbol = symbols_.emplace_back(read_record<Elf64_Sym>(table_, at, "a symbol"));
      if (type_of(symbol) == STT_FILE) sources_.push_back(name_of(symbol));
      if (type_of(symbol) != STT_SECTION) ++names_at_[{symbol.st_shndx, symbol.st_value}];
    }
  }

  void add_variables_to(std::vector<Variable>& variables) const {
    if (elf_.header.e_type != ET_REL) return;
    const bool may_edit = is_c_that_goes_by_symbols();
    for (std::size_t i = 0; i < symbols_.size(); ++i) {
      const Elf64_Sym& symbol = symbols_[i];
      const std::string_view name = name_of(symbol);
      if (symbol.st_info != ELF64_ST_INFO(STB_GLOBAL, STT_OBJECT) || !section_of(symbol) || name.empty())
        continue;
      variables.push_back({name, table_.substr(i * sizeof symbol), symbol.st_size,
                           alignment_of(symbol, *section_of(symbol)), may_edit && is_plain_zero(symbol)});
    }
  }

 private:
  static int type_of(const Elf64_Sym& symbol) { return ELF64_ST_TYPE(symbol.st_info); }

  std::string_view name_of(const Elf64_Sym& symbol) const {
    const Bytes start = names_.substr(std::min<std::size_t>(symbol.st_name, names_.size()), kLongestName);
    return contains(start, '\0') ? start.substr(0, start.find('\0')) : "";
  }

  const ElfSection* section_of(const Elf64_Sym& symbol) const {
    const std::size_t number = symbol.st_shndx;
    return number > 0 && number < SHN_LORESERVE && number <= elf_.sections.size() ? &elf_.sections[number - 1]
                                                                                  : nullptr;
  }

  /// Clang, and GCC for other machines, may reach a variable by its place in the section. Such code would
  /// keep a variable of its own.
  bool is_c_that_goes_by_symbols() const {
    const Bytes compilers = elf_.section(".comment").content;
    const auto is_c = [](std::string_view source) { return source.ends_with(".c"); };
    return elf_.header.e_machine == EM_X86_64 && has_substring(compilers, "GCC: ") &&
           !has_substring(compilers, "clang") && !sources_.empty() && std::ranges::all_of(sources_, is_c);
  }

  bool is_plain_zero(const Elf64_Sym& symbol) const {
    const std::string_view section = section_of(symbol)->name;
    const bool has_alias = names_at_.at({symbol.st_shndx, symbol.st_value}) > 1;
    return (section == ".bss" || section.starts_with(".bss.")) && !has_alias;
  }

  Elf elf_;
  Bytes table_ = elf_.section(".symtab").content;
  Bytes names_ = elf_.section(".strtab").content;
  std::vector<Elf64_Sym> symbols_;
  std::vector<std::string_view> sources_;
  std::map<std::pair<Elf64_Section, Elf64_Addr>, int> names_at_;
};

std::vector<Variable> variables_in(Bytes file) {
  std::vector<Variable> variables;
  try {
    for (const LibraryMember& member : is_ar(file) ? read_ar(file) : std::vector{LibraryMember{"", file}}) {
      if (member.content && is_elf(*member.content)) Object(*member.content).add_variables_to(variables);
    }
  } catch (const Error&) {
    return {};  // the linker will say what is wrong with it
  }
  return variables;
}

}  // namespace

void add_variables_of(Bytes file, Variables& variables) {
  for (const Variable& variable : variables_in(file)) {
    auto& [count, size, alignment] = variables[std::string(variable.name)];
    ++count;
    size = std::max(size, variable.size);
    alignment = std::max(alignment, variable.alignment);
  }
}

std::optional<std::string> with_common_variables(Bytes file, const Variables& all) {
  std::optional<std::string> copy;
  for (const Variable& variable : variables_in(file)) {
    const auto twins = all.find(variable.name);
    if (!variable.may_be_common || twins == all.end() || twins->second.count < 2) continue;
    auto symbol = read_record<Elf64_Sym>(variable.entry, 0, "a symbol");
    symbol.st_shndx = SHN_COMMON;
    // Each asks for what the largest needs, because mold goes by the first.
    symbol.st_size = twins->second.size;
    symbol.st_value = twins->second.alignment;
    if (!copy) copy.emplace(file);
    std::memcpy(copy->data() + (variable.entry.data() - file.data()), &symbol, sizeof symbol);
  }
  return copy;
}

}  // namespace shim::object
