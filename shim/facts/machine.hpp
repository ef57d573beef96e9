#pragma once

#include "base/resources.hpp"
#include "facts/toolkit.hpp"

namespace shim::inline facts {

/// All that a rewrite may ask about the machine. Most calls need few of the answers, so each is found on
/// demand.
class Machine {
 public:
  virtual ~Machine() = default;

  virtual std::optional<HostCompiler> compiler(const std::string& name) const = 0;
  virtual std::vector<HostCompiler> compilers() const = 0;
  virtual bool fails_unsupported(const HostCompiler& compiler, const HostCompiler& control) const = 0;
  virtual Gpus gpus() const = 0;
  virtual Resources resources() const = 0;
  /// Free of links; none for a path that leads nowhere.
  virtual std::optional<fs::path> real_path_of(const fs::path& /*path*/) const { return std::nullopt; }
  /// None for anything but a plain file that can be read.
  virtual std::optional<std::string> text_of(const fs::path& /*path*/) const { return std::nullopt; }
  /// The symbols that start with `prefix` in an object or a library, defined or not.
  virtual Strings symbols_in(const std::string& /*file*/, std::string_view /*prefix*/) const { return {}; }
  /// Those that a shared library defines for others.
  virtual Strings exports_of(const std::string& /*file*/, std::string_view /*prefix*/) const { return {}; }
  /// Where a call can have a directory to itself. It is made when the plan is executed.
  virtual std::optional<fs::path> scratch_path(std::string_view /*call*/) const { return std::nullopt; }
  /// Where overlays of headers go. Dependency files name them, so they outlive a cleared cache.
  virtual std::optional<fs::path> overlay_root() const { return std::nullopt; }
  /// The functions on which the C library and the toolkit disagree.
  virtual Strings clashing_math(const HostCompiler& /*compiler*/, const Strings& /*header_flags*/) const {
    return {};
  }
};

}  // namespace shim::inline facts
