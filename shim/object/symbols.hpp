#pragma once

#include "base/text.hpp"

// Both give nothing for a file that is absent or damaged: the linker will say why.

namespace shim::object {

/// The symbols that start with `prefix` in an object or a library, defined or not. It searches the bytes,
/// which also serves the objects of link-time optimisation.
Strings symbols_named_in(const std::string& file, std::string_view prefix);

/// Those that a shared library defines for others. It reads only the dynamic symbols.
Strings symbols_exported_by(const std::string& file, std::string_view prefix);

/// Those that a shared library leaves open, with no version of another library's to bind them to.
Strings symbols_left_open_by(const std::string& file, std::string_view prefix);

}  // namespace shim::object
