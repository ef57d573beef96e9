#pragma once

#include "cures/symptoms.hpp"

// Rows are written in the words of GCC and GNU ld. This is where those of other tools are known.

namespace shim::cures {

/// The diagnostic's line as GCC or GNU ld would have put it; none if it needs no rewording.
std::optional<std::string> in_gnu_words(const Diagnostic& diagnostic);

/// `text` with its mangled C++ names as they are in source. One that could grow beyond reason is kept.
std::string with_names_demangled(std::string_view text);

}  // namespace shim::cures
