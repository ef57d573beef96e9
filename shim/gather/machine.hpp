#pragma once

#include "facts/machine.hpp"

namespace shim::gather {

/// The kinds of GPU that -arch=native would find now, ascending.
Gpus local_gpus(const Toolkit& toolkit);

class ThisMachine final : public Machine {
 public:
  explicit ThisMachine(const Toolkit& toolkit) : toolkit_(toolkit) {}

  std::optional<HostCompiler> compiler(const std::string& name) const override;
  std::vector<HostCompiler> compilers() const override;
  bool fails_unsupported(const HostCompiler& compiler, const HostCompiler& control) const override;
  Gpus gpus() const override;
  Resources resources() const override;
  std::optional<fs::path> real_path_of(const fs::path& path) const override;
  std::optional<std::string> text_of(const fs::path& path) const override;
  Strings symbols_in(const std::string& file, std::string_view prefix) const override;
  Strings exports_of(const std::string& file, std::string_view prefix) const override;
  std::optional<fs::path> scratch_path(std::string_view call) const override;
  std::optional<fs::path> overlay_root() const override;
  Strings clashing_math(const HostCompiler& compiler, const Strings& header_flags) const override;

 private:
  const Toolkit& toolkit_;
  mutable std::map<std::string, std::optional<HostCompiler>> compilers_;
  mutable std::optional<Gpus> gpus_;
  mutable std::optional<Resources> resources_;
};

}  // namespace shim::gather
