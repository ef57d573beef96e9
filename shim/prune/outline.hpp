#pragma once

#include "prune/source.hpp"

namespace shim::prune {

/// A declaration in a namespace. A class with all its members is one.
struct Declaration {
  Range tokens;
  Symbol library = 0;  ///< the outermost namespace around it; 0 for none
  /// It has no effect unless one of these is looked up. With none it may have one anyway.
  std::vector<Symbol> keys = {};
  std::vector<Symbol> names = {};  ///< all that it may declare
  /// Of its functions that are no templates and run on the host alone, and so are neither compiled for the
  /// device nor evaluated by the compiler.
  std::vector<Range> host_bodies = {};
  bool is_found_without_name = false;  ///< like an operator
  bool has_template = false;
  /// It is a kernel or a template of a device variable, whose code depends on the host code that uses it.
  bool is_device_entity = false;
};

/// All declarations of a file in their order.
struct Outline {
  std::vector<Declaration> declarations;
  std::vector<bool> is_lookup;  ///< for each token, whether it is a name that may be looked up in a namespace
};

/// None if namespaces and classes are nested more than 64 deep.
std::optional<Outline> read_outline(const Source& source);

/// What the language looks up by itself, as for `for (x : range)` or a structured binding.
std::vector<Symbol> implicit_names(const Source& source);

/// `gaps` are in order, and lie within `range`.
void for_each_token_outside(const std::vector<Range>& gaps, Range range, const auto& visit) {
  for (const Range& gap : gaps) {
    for (Index at = range.begin; at < gap.begin; ++at) visit(at);
    range.begin = gap.end;
  }
  for (Index at = range.begin; at < range.end; ++at) visit(at);
}

}  // namespace shim::prune
