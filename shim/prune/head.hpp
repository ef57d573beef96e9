#pragma once

#include <bitset>

#include "prune/source.hpp"

namespace shim::prune {

/// What one declaration says of itself, be it in a namespace or in a class.
struct Head {
  Range tokens;
  bool is_understood = true;  ///< or else `tokens` run to the next semicolon, and may be several declarations

  /// What it declares, and perhaps more. For `A<T>::f`, both A and f.
  std::vector<Symbol> names = {};
  Range declarator = {};  ///< the name of its function or class, with the qualifiers; empty if there is none
  Index last_name = 0;    ///< of the declarator. That of an operator is its sign.
  Range members = {};     ///< of a class, without the braces
  Range body = {};        ///< of a function, with the braces and any handlers

  bool is_template = false;  ///< with parameters, which an explicit specialisation lacks
  bool is_instantiation = false;
  bool has_type = false;
  bool has_parameters = false;  ///< or an initializer in parentheses, which looks the same
  bool has_initializer = false;
  bool has_plain_declarator = false;  ///< of a function or a variable, and not just the name of a class

  /// Whether a keyword stands in it, outside of brackets. For `auto` they count too.
  bool says(Kind keyword) const { return keywords[static_cast<std::size_t>(keyword)]; }
  std::bitset<static_cast<std::size_t>(Kind::using_) + 1> keywords = {};
};

/// Reads the declaration at the start of `range`, which is not empty. Takes at least one token.
Head read_head(const Source& source, Range range);

}  // namespace shim::prune
