#include "cures/overlay.hpp"

#include "base/digest.hpp"

namespace shim::cures {

Overlay plan_overlay(const fs::path& root, PlannedFiles files) {
  const auto describe = [](const PlannedFile& file) {
    return cat(file.path, file.is_link ? " -> " : ": ", digest(file.text));
  };
  Overlay overlay{root / digest(join(files, "\n", describe)), std::move(files)};
  for (PlannedFile& file : overlay.files) file.path = overlay.directory / file.path;
  return overlay;
}

PlannedFile glibc_math_header(const Strings& functions) {
  std::string hide;
  std::string restore;
  // The macros take arguments so that they leave alone the names that glibc pastes together, such as cospil.
  for (const std::string& name : functions) {
    hide += cat("#define ", name, "(...) __glibc_", name, "(__VA_ARGS__)\n");
    restore += cat("#undef ", name, '\n');
  }
  return {"bits/mathcalls.h",
          cat("/* Written by nvcc-shim: CUDA declares these functions too, but without noexcept. */\n",
              "#pragma GCC system_header\n", hide, "#include_next <bits/mathcalls.h>\n", restore)};
}

}  // namespace shim::cures
