#pragma once

#include "facts/facts.hpp"
#include "gather/setup.hpp"

namespace shim::gather {

/// The facts of this process and this machine.
class SystemFacts final : public Facts {
 public:
  /// The policy and the toolkit are loaded only if they are asked for.
  SystemFacts() = default;
  explicit SystemFacts(Setup setup) : setup_(std::move(setup)) {}

  const Setup& setup() const;

  const Policy& policy() const override;
  DocumentReader document_reader() const override;
  std::string variable(const char* name) const override;
  std::optional<Ancestor> ancestor(int level) const override;
  Strings spread_cures() const override;
  const Toolkit& toolkit() const override;
  fs::path nvcc() const override;
  std::string toolkit_identity() const override;
  std::optional<InstalledTorch> torch() const override;
  std::optional<Launcher> launcher() const override;
  Mirrors mirrors() const override;
  bool is_stable(const fs::path& mirror) const override;
  fs::path mirror_with_libraries() const override;
  std::optional<HostCompiler> compiler(const std::string& name) const override;
  std::vector<HostCompiler> compilers() const override;
  bool fails_unsupported(const HostCompiler& compiler, const HostCompiler& control) const override;
  std::string dry_run(const fs::path& clang, const Strings& words) const override;
  Strings clashing_math(const HostCompiler& compiler, const Strings& header_flags) const override;
  Gpus gpus() const override;
  Resources resources() const override;
  bool huge_pages_need_asking() const override;
  std::optional<fs::path> real_path_of(const fs::path& path) const override;
  std::optional<FileStatus> status_of(const fs::path& path) const override;
  std::optional<std::string> text_of(const fs::path& path) const override;
  Strings names_in(const fs::path& directory) const override;
  Strings symbols_in(const std::string& file, std::string_view prefix) const override;
  Strings exports_of(const std::string& file, std::string_view prefix) const override;
  std::optional<fs::path> directory(Area area) const override;
  std::optional<fs::path> scratch_path(std::string_view call) const override;
  std::string whereabouts() const override;
  std::optional<Preload> step_hook() const override;

 private:
  mutable std::optional<Setup> setup_;
  mutable std::optional<Mirrors> mirrors_;
  mutable std::map<std::string, std::optional<HostCompiler>> compilers_;
  mutable std::optional<Gpus> gpus_;
  mutable std::optional<Resources> resources_;
  mutable std::vector<Ancestor> lineage_;
};

}  // namespace shim::gather
