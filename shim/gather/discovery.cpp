#include "gather/discovery.hpp"

#include <cerrno>
#include <cstring>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "gather/toolkit.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace shim::gather {
namespace {

constexpr const char* kWrappersVariable = "NVCC_SHIM_WRAPPERS";

// An ELF note, which the linker places in the file's first page and `strip` leaves alone.
struct Note {
  std::uint32_t name_size = sizeof name;
  std::uint32_t description_size = 0;
  std::uint32_t type = 0x5348494d;
  char name[12] = "[nvcc-shim]";
};
[[gnu::used, gnu::section(".note.nvcc-shim"), gnu::aligned(4)]] constexpr Note kMark;

bool was_entered(const fs::path& wrapper) {
  return is_inside_wrapper() &&
         contains(split(os::variable(kWrappersVariable), ":"), fingerprint(os::real_path(wrapper).native()));
}

/// The real nvcc that a program named nvcc leads to.
std::optional<fs::path> resolve(const fs::path& candidate) {
  if (!os::is_program(candidate)) return std::nullopt;
  const fs::path link = is_shim(candidate) ? candidate.parent_path() / ".." / kMirroredNvcc : candidate;
  if (link != candidate && !os::is_program(link)) return std::nullopt;
  // A linked directory such as /usr/local/cuda keeps its name, which nvcc writes into its outputs.
  fs::path nvcc = link != candidate || fs::is_symlink(link) ? os::real_path(link) : fs::absolute(link);
  // A script that follows CUDA_HOME or PATH has been led to the mirror, and so back here.
  if (was_entered(nvcc)) nvcc = os::real_path(link.parent_path().parent_path() / kWrappedNvcc);
  // A compiler cache's link would search PATH for nvcc, and find the shim.
  const bool is_cache = nvcc.filename() == "ccache" || nvcc.filename() == "sccache";
  const bool was_checked = link == candidate && !is_inside_wrapper();
  if (is_cache || (!was_checked && (!os::is_program(nvcc) || is_shim(nvcc) || was_entered(nvcc))))
    return std::nullopt;
  return nvcc;
}

std::optional<fs::path> resolve_root(const fs::path& root) {
  const auto nvcc = resolve(root / "bin/nvcc");
  return nvcc ? nvcc : resolve(root / "nvcc");
}

/// The paths under `parent` that a pattern such as "lib*/python3*" matches. The newest come first, in the
/// order in which people count: cuda-13.0 before cuda-9.2.
void add_matches(std::vector<fs::path>& paths, const fs::path& parent, std::string_view pattern) {
  const auto slash = pattern.find('/');
  const std::string first(pattern.substr(0, slash));
  std::vector<fs::path> found = os::list_directory(parent);
  std::erase_if(found, [&](const fs::path& path) { return !matches_glob(first, path.filename()); });
  std::ranges::sort(found, [](const auto& a, const auto& b) { return strverscmp(a.c_str(), b.c_str()) > 0; });
  for (const fs::path& path : found) {
    if (slash == std::string_view::npos) {
      paths.push_back(path);
    } else {
      add_matches(paths, path, pattern.substr(slash + 1));
    }
  }
}

void add_wheels(std::vector<fs::path>& roots, const fs::path& prefix) {
  if (prefix.is_absolute()) add_matches(roots, prefix, "lib*/python3*/*-packages/nvidia/cu[0-9]*");
}

/// Where a toolkit is taken from unasked, when PATH has none.
std::vector<fs::path> usual_roots() {
  std::vector<fs::path> roots;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH"}) {
    if (!os::variable(name).empty()) roots.emplace_back(os::variable(name));
  }
  add_wheels(roots, os::own_executable().parent_path().parent_path());
  for (const char* name : {"VIRTUAL_ENV", "CONDA_PREFIX"}) add_wheels(roots, os::variable(name));
  roots.insert(roots.end(), {"/usr/local/cuda", "/opt/cuda"});
  add_matches(roots, "/usr/local", "cuda-*");
  roots.emplace_back("/usr");
  return roots;
}

std::vector<fs::path> stored_roots() { return stored("cuda"); }

/// Where one is taken from only for its release.
std::vector<fs::path> remote_roots() {
  std::vector<fs::path> roots;
  if (const auto python = os::find_program("python3")) add_wheels(roots, python->parent_path().parent_path());
  add_wheels(roots, os::expand_home("~/.local"));
  for (const char* pattern : {"cuda*", "cuda/[0-9]*", "nvidia/hpc_sdk/*/*/cuda/[0-9]*"})
    add_matches(roots, "/opt", pattern);
  const std::string environments =
      cat(os::variable("CONDA_PREFIX"), '\n',
          os::read_file(os::expand_home("~/.conda/environments.txt")).value_or(""));
  for (const std::string_view prefix : split(environments, "\r\n")) {
    if (prefix.starts_with('/')) roots.emplace_back(prefix);
    add_wheels(roots, prefix);
  }
  return roots;
}

/// The first real nvcc, on PATH and then under the roots, that is `wanted`.
template <class Wanted>
std::optional<fs::path> search(std::initializer_list<std::vector<fs::path> (*)()> places, Wanted wanted) {
  for (const fs::path& directory : os::search_path()) {
    if (auto nvcc = resolve(directory / "nvcc"); nvcc && wanted(*nvcc)) return nvcc;
  }
  for (const auto roots : places) {
    for (const fs::path& root : roots()) {
      if (auto nvcc = resolve_root(root); nvcc && wanted(*nvcc)) return nvcc;
    }
  }
  return std::nullopt;
}

fs::path find_release(const std::string& name, const std::string& origin) {
  const auto numbers = split(name, ".");
  const auto is_it = [&numbers](const fs::path& nvcc) {
    const Version version = probe_toolkit(os::real_path(nvcc)).version;
    return parse_count(numbers[0]) == version.major &&
           (numbers.size() == 1 || parse_count(numbers[1]) == version.minor);
  };
  // The user has installed this one for a reason, such as a part that the system's lacks.
  for (const fs::path& root : stored_roots()) {
    if (const auto nvcc = resolve_root(root); nvcc && is_it(*nvcc)) return *nvcc;
  }
  if (const auto nvcc = search({usual_roots, remote_roots}, is_it)) return *nvcc;
  const std::string found = join(installed_toolkits(), ", ", [](const Toolkit& toolkit) {
    return cat(toolkit.version, " (", toolkit.nvcc, ')');
  });
  throw NoToolkit(cat(origin, ": found no CUDA ", name, found.empty() ? "" : ", only " + found));
}

}  // namespace

fs::path find_named_nvcc(const fs::path& toolkit, const std::string& origin) {
  if (is_dotted_number(toolkit.native())) return find_release(toolkit, origin);
  if (const auto nvcc = os::is_folder(toolkit) ? resolve_root(toolkit) : resolve(toolkit)) return *nvcc;
  if (toolkit == "none" || os::real_path(toolkit) == kNoNvcc) return kNoNvcc;
  if (is_inside_wrapper()) return find_nvcc();
  throw Error(cat(origin, ": there is no real nvcc at ", toolkit,
                  "; name the root of a CUDA toolkit, or its bin/nvcc"),
              Error::kNotFound);
}

fs::path find_nvcc() {
  if (const auto nvcc = search({usual_roots, stored_roots}, [](const fs::path&) { return true; }))
    return *nvcc;
  throw NoToolkit(
      "found no CUDA toolkit on PATH, in NVCC_SHIM_TOOLKIT, CUDA_HOME or CUDA_PATH, or at /usr/local/cuda or "
      "/opt/cuda");
}

std::vector<Toolkit> installed_toolkits() {
  std::vector<Toolkit> toolkits;
  search({usual_roots, stored_roots, remote_roots}, [&toolkits](const fs::path& nvcc) {
    Toolkit toolkit = probe_toolkit(os::real_path(nvcc));
    if (!toolkit.support.empty() && std::ranges::count(toolkits, toolkit.bin, &Toolkit::bin) == 0)
      toolkits.push_back(std::move(toolkit));
    return false;
  });
  return toolkits;
}

fs::path store_directory() {
  const auto directory = os::user_directory(os::Storage::data);
  return directory ? os::real_path(*directory) : fs::path();
}

std::vector<fs::path> stored(std::string_view kind, const fs::path& store) {
  std::vector<fs::path> prefixes;
  add_matches(prefixes, store.empty() ? store_directory() : store, cat(kind, "-[0-9]*"));
  std::erase_if(prefixes, [](const fs::path& prefix) { return !os::path_exists(prefix / kLockFile); });
  return prefixes;
}

bool is_shim(const fs::path& program) {
  const std::string_view mark(reinterpret_cast<const char*>(&kMark), sizeof kMark);
  const auto start = os::read_file(program, ByteSize{4096});
  // Taken for the real nvcc, a shim would start itself for ever.
  if (!start && (errno == EMFILE || errno == ENFILE || errno == ENOMEM))
    throw Error(cat("cannot read ", program, ": ", std::strerror(errno)));
  return start && has_substring(*start, mark);
}

bool is_wrapper(const fs::path& nvcc) {
  return !os::path_exists(nvcc.parent_path() / "nvcc.profile") || os::read_file(nvcc, ByteSize{2}) == "#!";
}

EnvironmentChanges guard_against_loop(const fs::path& wrapper) {
  return {{kWrappersVariable,
           cat(os::variable(kWrappersVariable), ':', fingerprint(os::real_path(wrapper).native()))}};
}

bool is_inside_wrapper() { return !os::variable(kWrappersVariable).empty(); }

}  // namespace shim::gather
