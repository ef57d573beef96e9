#pragma once

#include "command/command.hpp"
#include "command/option.hpp"

namespace shim::inline command {

// Arguments as patterns: a value may hold wildcards, and one item of a list is enough.

bool is_item_list(const Argument& argument);
bool last_one_wins(const Argument& argument);
/// What the items of a list stand for, or else the value.
Strings items_of(const Argument& argument);
/// The shell cuts an item of -Xptxas and its kin again, at spaces. None if there is nothing to cut, or if
/// quotes or escapes keep the item together.
Strings shell_words_in(std::string_view item, const Option& option);

/// What is left of `argument` once the part that `pattern` matches is taken out; none if no part matches.
std::optional<Arguments> take_match(const Argument& pattern, const Argument& argument);

/// `pattern` is spelled for nvcc, and matches what means the same in any dialect.
bool has_match(const Argument& pattern, const Command& command);

}  // namespace shim::inline command
