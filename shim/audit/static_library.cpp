#include "audit/static_library.hpp"

#include <ar.h>

#include <charconv>
#include <climits>

namespace shim {
namespace {

constexpr std::string_view kThinMagic = "!<thin>\n";

std::uint64_t leading_number(std::string_view field) {
  std::uint64_t number = 0;
  if (std::from_chars(field.data(), field.data() + field.size(), number).ec != std::errc())
    throw Error("damaged: a member's header lacks a number");
  return number;
}

std::string_view name_up_to(Bytes text, char end) {
  text = text.substr(0, PATH_MAX);
  text = text.substr(0, text.find(end));
  return text.substr(0, text.size() - (text.ends_with('/') ? 1 : 0));
}

/// A long name is "/OFFSET" into a table, or in BSD's format "#1/SIZE" and stands before the content.
LibraryMember name_member(std::string_view field, Bytes long_names, std::optional<Bytes> content) {
  if (field.starts_with('/')) {
    const std::uint64_t offset = leading_number(field.substr(1));
    slice(long_names, offset, 1, "the table of member names");
    return {name_up_to(long_names.substr(offset), '\n'), content};
  }
  if (field.starts_with("#1/") && content) {
    const Bytes name = slice(*content, 0, leading_number(field.substr(3)), "a member's name");
    return {name_up_to(name, '\0'), content->substr(name.size())};
  }
  return {name_up_to(field, '/'), content};
}

}  // namespace

bool is_static_library(Bytes start) { return start.starts_with(ARMAG) || start.starts_with(kThinMagic); }

std::vector<LibraryMember> read_static_library(Bytes file) {
  std::vector<LibraryMember> members;
  Bytes long_names;
  for (std::uint64_t at = SARMAG; at < file.size(); at += at % 2) {
    const Bytes header = slice(file, at, sizeof(ar_hdr), "a member's header");
    if (!header.ends_with(ARFMAG)) throw Error("damaged: a member's header is out of place");
    at += header.size();
    const std::string_view name = trim(header.substr(0, sizeof ar_hdr::ar_name));
    const bool is_table = name == "/" || name == "//" || name == "/SYM64/";
    std::optional<Bytes> content;
    if (is_table || !file.starts_with(kThinMagic)) {
      const Bytes size = header.substr(offsetof(ar_hdr, ar_size), sizeof ar_hdr::ar_size);
      content = slice(file, at, leading_number(size), "a member");
      at += content->size();
    }
    if (name == "//") long_names = *content;
    if (!is_table) members.push_back(name_member(name, long_names, content));
  }
  return members;
}

}  // namespace shim
