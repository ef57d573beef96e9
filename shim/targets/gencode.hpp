#pragma once

#include "base/text.hpp"
#include "targets/target.hpp"

// Targets as the values of nvcc's -gencode, -arch and -code. None stands for a value that has no meaning.

namespace shim::inline targets {

std::optional<Targets> parse_gencode(std::string_view value);
/// One -gencode value for each virtual architecture, in order.
Strings format_gencodes(const Targets& targets);

/// What `-arch=ARCH -code=CODES` builds. Old command lines have a real architecture for ARCH, or none.
std::optional<Targets> parse_arch_and_code(std::string_view arch, std::string_view codes);
std::optional<Targets> parse_code_alone(std::string_view codes);

/// What -arch builds without -code. `lto` is for a compile with -dlto.
Targets expand_arch(Image value, bool lto);
/// The value of -arch that builds exactly these targets, if there is one.
std::optional<Image> abbreviate_as_arch(const Targets& targets, bool lto);

}  // namespace shim::inline targets
