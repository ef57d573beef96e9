#pragma once

#include <optional>
#include <string>

namespace shim::cures {

/// 11 for "gnu++0x". None for C, and for what came after C++17.
std::optional<int> year_of(std::string_view standard);
/// "gnu++03" for "gnu" and 3.
std::string standard_of(std::string_view dialect, int year);

}  // namespace shim::cures
