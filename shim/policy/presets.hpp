#pragma once

#include <span>
#include <string_view>

namespace shim::inline policy {

struct BuiltInFile {
  std::string_view name;
  std::string_view text;
};

using Preset = BuiltInFile;

/// The policies in policy/, named without their extension. "default" is among them.
std::span<const Preset> presets();

/// Everything under policy/compat/, named by its path from there, in order of name.
std::span<const BuiltInFile> compat_files();

}  // namespace shim::inline policy
