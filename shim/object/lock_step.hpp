#pragma once

#include <optional>
#include <string>

#include "object/bytes.hpp"

namespace shim::object {

/// Looks in the result of a device link, or in a program that holds one, for a function whose warps can part,
/// among those that have a symbol of `mark` and their name. Throws an Error if the file is damaged.
std::optional<std::string> function_that_lost_lock_step(Bytes file, std::string_view mark);

}  // namespace shim::object
