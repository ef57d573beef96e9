#pragma once

#include "base/byte_size.hpp"
#include "policy/place.hpp"

namespace shim::inline policy {

/// A YAML value with its place, free of anchors, merges and duplicate keys. Its accessors throw an Error
/// that says where the value is, and what was expected there.
struct Value {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  Place place;
  std::string key = {};  ///< in the map that holds it
  std::string scalar = {};
  std::vector<Value> children = {};

  bool is_null() const { return kind == Kind::null; }
  [[noreturn]] void fail(const std::string& message) const;
  [[noreturn]] void fail_unknown_key(const std::vector<std::string_view>& known) const;

  const std::string& text() const;
  /// A single value counts as a list of one.
  std::vector<Value> items() const;
  const std::vector<Value>& entries() const;
  bool boolean() const;
  /// The index of the name that the value is, in any letter case.
  std::size_t one_of(const std::vector<std::string_view>& names) const;
};

inline constexpr ByteSize kLargestPolicy = mebibytes(1);

/// The part of a document that is wanted, so that a cache need keep no more. By default, all of it.
struct Excerpt {
  std::string_view name = {};  ///< tells it from others
  void (*erase_the_rest)(Value& document) = nullptr;
};

/// Reads one YAML document in UTF-8 or UTF-16. `source` names it in places and errors.
Value parse_document(std::string_view bytes, const std::string& source, const Excerpt& excerpt = {});

using DocumentReader = decltype(&parse_document);

/// As YAML, on one line.
std::string to_string(const Value& value);

}  // namespace shim::inline policy
