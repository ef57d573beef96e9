#pragma once

#include <span>
#include <string_view>

namespace shim {

struct Preset {
  std::string_view name;
  std::string_view text;
};

/// The files of policy/, built into the program. "default" is among them.
std::span<const Preset> presets();

}  // namespace shim
