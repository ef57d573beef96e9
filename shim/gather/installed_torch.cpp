#include "gather/installed_torch.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "targets/target_list.hpp"

namespace shim::gather {
namespace {

/// setup.py asks nvcc itself, or through a shell.
std::optional<fs::path> torch_of_caller() {
  constexpr std::string_view kLibrary = "/lib/libtorch_python.so";
  std::string process = cat(getppid());
  for (int level = 0; level < 2; ++level) {
    const std::string maps = os::read_file(cat("/proc/", process, "/maps")).value_or("");
    if (const auto end = maps.find(kLibrary); end != std::string::npos) {
      const auto start = maps.find('/', maps.rfind('\n', end) + 1);
      return maps.substr(start, end - start);
    }
    process = trim(text_after(os::read_file(cat("/proc/", process, "/status")).value_or(""), "PPid:", "\n"));
  }
  return std::nullopt;
}

void add_site_packages(std::vector<fs::path>& directories, const fs::path& prefix) {
  for (const char* lib : {"lib", "lib64"}) {
    for (const fs::path& python : os::list_directory(prefix / lib)) {
      if (!python.filename().native().starts_with("python3")) continue;
      for (const char* packages : {"site-packages", "dist-packages"})
        directories.push_back(python / packages);
    }
  }
}

/// uv needs none to be active.
fs::path environment_of_uv() {
  for (fs::path directory = os::real_path("."); directory.has_relative_path();
       directory = directory.parent_path()) {
    if (os::is_plain_file(directory / ".venv/pyvenv.cfg")) return directory / ".venv";
  }
  return {};
}

/// In the order of Python's own search.
std::vector<fs::path> package_directories(const std::string& program) {
  const std::string python_path = os::variable("PYTHONPATH");
  const auto listed = split(python_path, ":");
  std::vector<fs::path> directories(listed.begin(), listed.end());

  const std::string name = fs::path(program).filename();
  auto python =
      name.starts_with("python") || name.starts_with("pip") ? os::find_program(program) : std::nullopt;
  fs::path prefix = os::variable("VIRTUAL_ENV");
  if (name == "uv" && prefix.empty()) prefix = environment_of_uv();
  if (!python && prefix.empty()) python = os::find_program("python3");
  if (python) prefix = python->parent_path().parent_path();
  if (prefix.empty()) return directories;

  const auto settings = os::read_file(prefix / "pyvenv.cfg");
  if (settings) {
    add_site_packages(directories, prefix);
    if (trim(text_after(*settings, "include-system-site-packages =", "\n")) != "true") return directories;
    prefix = fs::path(trim(text_after(*settings, "home =", "\n"))).parent_path();
  }
  add_site_packages(directories, os::expand_home("~/.local"));
  if (prefix == "/usr") add_site_packages(directories, "/usr/local");
  add_site_packages(directories, prefix);
  return directories;
}

/// From a line such as: cuda: Optional[str] = '13.0'
std::string_view assigned_text(std::string_view module, std::string_view name) {
  for (const std::string_view line : split(module, "\n")) {
    const auto parts = split(line, "'\"");
    if (parts.size() > 1 && line.substr(0, line.find_first_of(" :=")) == name) return parts[1];
  }
  return {};
}

std::optional<InstalledTorch> describe_torch(const fs::path& directory) {
  const std::string module = os::read_file(directory / "version.py").value_or("");
  const std::string_view release = assigned_text(module, "__version__");
  const auto cuda = parse_version(assigned_text(module, "cuda"));
  if (!cuda) return std::nullopt;
  return InstalledTorch{directory, std::string(release.substr(0, release.find('+'))), *cuda};
}

}  // namespace

std::optional<InstalledTorch> find_torch(const std::string& program) {
  if (const auto loaded = torch_of_caller()) return describe_torch(*loaded);
  for (const fs::path& packages : package_directories(program)) {
    if (os::is_plain_file(packages / "torch/version.py")) return describe_torch(packages / "torch");
  }
  return std::nullopt;
}

Images targets_known_to(const InstalledTorch& torch) {
  const std::string builder = os::read_file(torch.directory / "utils/cpp_extension.py").value_or("");
  try {
    return parse_target_list(join(split(text_after(builder, "supported_arches = [", "]"), "'\""), " "))
        .images;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace shim::gather
