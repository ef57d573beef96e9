#include "object/images.hpp"

#include "base/error.hpp"
#include "base/text.hpp"

namespace shim::object {
namespace {

/// What the tile compiler emits for a source file that has no tile kernel.
constexpr std::string_view kTilePlaceholder = "__$dummy_kernel";

struct CubinAttribute {
  static constexpr std::uint8_t kSizedFormat = 4;  // the value is the size of what follows
  static constexpr std::uint8_t kSpecificTarget = 9;

  std::uint8_t format;
  std::uint8_t name;
  std::uint16_t value;
};

bool has_specific_attribute(Bytes attributes) {
  for (std::size_t at = 0; at < attributes.size(); at += sizeof(CubinAttribute)) {
    const auto attribute = read_record<CubinAttribute>(attributes, at, "an attribute of the cubin");
    if (attribute.name == CubinAttribute::kSpecificTarget) return attribute.value != 0;
    if (attribute.format == CubinAttribute::kSizedFormat) at += attribute.value;
  }
  return false;
}

bool is_empty_cubin(const Elf& cubin) {
  bool has_variables = false;
  bool has_placeholder = false;
  for (const ElfSection& section : cubin.sections) {
    if (section.is_code && !section.name.ends_with(kTilePlaceholder)) return false;
    has_placeholder |= section.is_code;
    has_variables |= section.name.starts_with(".nv.global") || section.name.starts_with(".nv.constant");
  }
  return has_placeholder || !has_variables;  // the placeholder brings variables of its own
}

void skip_past(Bytes& text, std::string_view end) {
  const std::size_t at = text.find(end);
  text.remove_prefix(at == Bytes::npos ? text.size() : at + end.size());
}

/// A word, a string or one punctuation mark; empty at the end.
Bytes take_ptx_token(Bytes& text) {
  constexpr std::string_view kSpace(" \t\r\n\0", 5);
  constexpr std::string_view kWordEnds(" \t\r\n\0,/;{}()\"", 13);
  while (true) {
    text.remove_prefix(std::min(text.size(), text.find_first_not_of(kSpace)));
    if (!text.starts_with("//") && !text.starts_with("/*")) break;
    skip_past(text, text.starts_with("//") ? "\n" : "*/");
  }
  const std::size_t size = text.starts_with('"') ? std::min(text.size(), text.find('"', 1)) + 1
                                                 : std::max<std::size_t>(1, text.find_first_of(kWordEnds));
  const Bytes token = text.substr(0, size);
  text.remove_prefix(token.size());
  return token;
}

/// PTX has no mark of its end, so only a cut between two statements at the top level goes unseen.
bool ends_between_statements(Bytes text) {
  constexpr std::string_view kEndedByTheLine[] = {".version", ".target", ".address_size", ".file"};
  std::int64_t depth = 0;
  bool is_within_statement = false;
  for (Bytes token = take_ptx_token(text); !token.empty(); token = take_ptx_token(text)) {
    if (contains(kEndedByTheLine, token)) {
      if (!has_substring(text, "\n")) return false;
      skip_past(text, "\n");
      continue;
    }
    depth += (token == "{" ? 1 : 0) - (token == "}" ? 1 : 0);
    is_within_statement = token != ";" && token != "}";
  }
  return depth == 0 && !is_within_statement;
}

bool is_empty_ptx(Bytes text) {
  constexpr std::string_view kDefinitions[] = {".entry", ".func", ".global", ".const"};
  return std::ranges::none_of(kDefinitions, [text](auto word) { return has_substring(text, word); });
}

}  // namespace

Arch cubin_arch(const Elf& cubin) {
  // ABI 8 came with Blackwell and moved the fields. CUDA 13 then moved the `a` into an attribute.
  const unsigned flags = cubin.header.e_flags;
  const bool is_old_abi = cubin.header.e_ident[EI_ABIVERSION] < 8;
  const unsigned number = (is_old_abi ? flags : flags >> 8U) & 0xffU;
  const bool is_specific = (flags & (is_old_abi ? 0x800U : 0x8U)) != 0 ||
                           has_specific_attribute(cubin.section(".nv.compat").content);
  const auto arch = parse_arch(cat(number, is_specific ? "a" : ""));
  if (!arch) throw Error("damaged: the cubin names no GPU");
  return *arch;
}

bool is_ptx(Bytes start) { return take_ptx_token(start) == ".version"; }

Arch ptx_arch(Bytes text) {
  Bytes header = text;
  take_ptx_token(header);  // .version
  take_ptx_token(header);  // its number
  const auto target =
      take_ptx_token(header) == ".target" ? parse_image(take_ptx_token(header)) : std::nullopt;
  if (!target) throw Error("truncated or damaged: the PTX has no .target");
  if (!ends_between_statements(text)) throw Error("truncated or damaged: the PTX ends within a statement");
  return target->arch;
}

bool is_tile_ir(Bytes start) { return start.starts_with("\177TileIR"); }

bool is_empty_image(Bytes image) {
  if (is_elf(image)) return is_empty_cubin(read_elf(image));
  if (is_tile_ir(image)) return has_substring(image, kTilePlaceholder);
  return is_ptx(image) && is_empty_ptx(image);
}

}  // namespace shim::object
