#include "gather/system_facts.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.hpp"
#include "facts/mirror_layout.hpp"
#include "gather/clang.hpp"
#include "gather/glibc_math.hpp"
#include "gather/gpus.hpp"
#include "gather/host_compiler.hpp"
#include "gather/installed_torch.hpp"
#include "gather/launcher.hpp"
#include "gather/stable_mirror.hpp"
#include "hook/protocol.hpp"
#include "object/symbols.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/huge_pages.hpp"
#include "os/lineage.hpp"
#include "os/preload.hpp"
#include "os/resources.hpp"
#include "policy/document_cache.hpp"

namespace shim::gather {

const Setup& SystemFacts::setup() const { return setup_ ? *setup_ : setup_.emplace(load_setup({})); }

const Policy& SystemFacts::policy() const { return setup().policy; }
DocumentReader SystemFacts::document_reader() const { return recall_document; }
std::string SystemFacts::variable(const char* name) const { return os::variable(name); }

std::optional<Ancestor> SystemFacts::ancestor(int level) const {
  while (std::ssize(lineage_) <= level) {
    auto next = os::describe_ancestor(lineage_.empty() ? getpid() : lineage_.back().parent);
    if (!next) return std::nullopt;
    lineage_.push_back(std::move(*next));
  }
  return lineage_[static_cast<std::size_t>(level)];
}

Strings SystemFacts::spread_cures() const {
  const std::string channel = variable(hook::kRunVariable);
  const std::string text = channel.empty() ? "" : os::read_file(channel + kSpreadCuresEnding).value_or("");
  Strings names;
  for (const std::string_view line : split(text, "\n")) {
    if (text_after(line, "\t", "") == fingerprint(os::real_path(".").native()))
      names.emplace_back(line.substr(0, line.find('\t')));
  }
  return names;
}

const Toolkit& SystemFacts::toolkit() const { return setup().toolkit; }
fs::path SystemFacts::nvcc() const { return setup().nvcc; }

std::string SystemFacts::toolkit_identity() const {
  std::string parts = to_string(toolkit().version);
  for (const char* tool : {"nvcc", "ptxas", "cudafe++", "../nvvm/bin/cicc"})
    parts += cat(' ', status_of(toolkit().bin / tool).value_or(FileStatus()).size.bytes);
  return digest(parts);
}

std::optional<InstalledTorch> SystemFacts::torch() const { return find_torch(); }
std::optional<Launcher> SystemFacts::launcher() const { return find_launcher(policy().launcher.value); }

Mirrors SystemFacts::mirrors() const {
  const auto is_users = [](const Layer& layer) {
    return layer.kind != Layer::Kind::optional_file && !layer.text.starts_with("toolkit=");
  };
  if (!mirrors_)
    mirrors_ = {setup().mirror, mirrors_in_force(setup().mirror),
                !policy().files.empty() || std::ranges::any_of(setup().layers, is_users)};
  return *mirrors_;
}

bool SystemFacts::is_stable(const fs::path& mirror) const { return is_stable_mirror(mirror); }

fs::path SystemFacts::mirror_with_libraries() const {
  const auto& entered = setup().mirror;
  std::error_code absent;
  return entered && fs::read_symlink(*entered / kRootedNvcc, absent) == toolkit().nvcc
             ? *entered
             : stable_mirror_path(setup());
}

std::optional<HostCompiler> SystemFacts::compiler(const std::string& name) const {
  if (!compilers_.contains(name)) compilers_[name] = identify_compiler(name, toolkit());
  return compilers_[name];
}

std::vector<HostCompiler> SystemFacts::compilers() const { return installed_compilers(toolkit()); }

bool SystemFacts::fails_unsupported(const HostCompiler& compiler, const HostCompiler& control) const {
  return gather::fails_unsupported(toolkit(), compiler, control);
}

std::string SystemFacts::dry_run(const fs::path& clang, const Strings& words) const {
  return dry_run_of_clang(clang, words);
}

Strings SystemFacts::clashing_math(const HostCompiler& compiler, const Strings& header_flags) const {
  return clashing_math_functions(toolkit(), compiler, header_flags);
}

Gpus SystemFacts::gpus() const { return gpus_ ? *gpus_ : gpus_.emplace(local_gpus(toolkit())); }
Resources SystemFacts::resources() const {
  return resources_ ? *resources_ : resources_.emplace(os::measure_resources());
}
bool SystemFacts::huge_pages_need_asking() const { return os::huge_pages_need_asking(); }

std::optional<fs::path> SystemFacts::real_path_of(const fs::path& path) const {
  return os::path_exists(path) ? std::optional(os::real_path(path)) : std::nullopt;
}

std::optional<FileStatus> SystemFacts::status_of(const fs::path& path) const {
  struct stat status {};
  if (stat(path.c_str(), &status) != 0) return std::nullopt;
  return FileStatus{S_ISREG(status.st_mode),
                    {static_cast<std::uint64_t>(status.st_size)},
                    std::chrono::seconds(status.st_mtim.tv_sec) + Duration(status.st_mtim.tv_nsec / 1000)};
}

// A pipe is left alone, whose content the compiler would lose.
std::optional<std::string> SystemFacts::text_of(const fs::path& path) const {
  return os::is_plain_file(path) ? os::read_file(path) : std::nullopt;
}

Strings SystemFacts::names_in(const fs::path& directory) const { return os::names_in(directory); }
Strings SystemFacts::symbols_in(const std::string& file, std::string_view prefix) const {
  return object::symbols_named_in(file, prefix);
}
Strings SystemFacts::exports_of(const std::string& file, std::string_view prefix) const {
  return object::symbols_exported_by(file, prefix);
}

std::optional<fs::path> SystemFacts::directory(Area area) const {
  if (area == Area::runtime) return os::runtime_directory();
  if (area == Area::overlays) return os::plain_directory(os::Storage::state, "overlays");
  return os::plain_directory(os::Storage::cache, area == Area::options ? "options" : "steps");
}

std::optional<fs::path> SystemFacts::scratch_path(std::string_view call) const {
  return os::scratch_path(cat(os::real_path("."), '\n', call));
}

std::string SystemFacts::whereabouts() const {
  char host[256] = {};
  gethostname(host, sizeof host - 1);
  return cat(host, ' ', geteuid(), ' ', os::real_path("."));
}

std::optional<Preload> SystemFacts::step_hook() const { return os::plan_preload(hook::kCatchSteps); }

}  // namespace shim::gather
