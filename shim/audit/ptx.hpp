#pragma once

#include "targets/target.hpp"

namespace shim {

/// Whether the first word that is not a comment is PTX's `.version`.
bool is_ptx(std::string_view text);
/// Throws an Error if no `.target` follows the version.
Arch ptx_arch(std::string_view text);

}  // namespace shim
