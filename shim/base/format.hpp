#pragma once

#include "base/text.hpp"

namespace shim::inline base {

/// With `?` for each control character, so that a file's name cannot steer the terminal.
std::string without_controls(std::string text);

enum class Style { bold = 1, dim = 2, red = 31, green = 32, yellow = 33 };

class Painter {
 public:
  explicit Painter(bool enabled = false) : enabled_(enabled) {}

  std::string operator()(Style style, std::string_view text) const;

 private:
  bool enabled_;
};

/// Rows as lines with their columns aligned.
std::string format_table(const std::vector<Strings>& rows);

}  // namespace shim::inline base
