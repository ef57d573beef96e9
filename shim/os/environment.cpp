#include "os/environment.hpp"

#include <sys/auxv.h>

#include <cstdlib>

#include "os/files.hpp"

namespace shim::os {

std::string variable(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

void change_environment(const EnvironmentChanges& changes) {
  for (const auto& [name, value] : changes) {
    if (value) {
      setenv(name.c_str(), value->c_str(), 1);
    } else {
      unsetenv(name.c_str());
    }
  }
}

std::vector<fs::path> search_path(const char* path) {
  const auto directories = split(path != nullptr ? path : "/usr/local/bin:/usr/bin:/bin", ":");
  return {directories.begin(), directories.end()};
}

std::optional<fs::path> find_program(const std::string& name, const std::vector<fs::path>& directories) {
  if (contains(name, '/')) return is_program(name) ? std::optional(fs::absolute(name)) : std::nullopt;
  for (const fs::path& directory : directories) {
    if (const fs::path program = directory / name; is_program(program)) return fs::absolute(program);
  }
  return std::nullopt;
}

fs::path own_executable() {
  std::error_code error;
  const fs::path self = fs::read_symlink("/proc/self/exe", error);
  return error ? real_path(invoked_path()) : self;  // a bare chroot has no /proc
}

fs::path invoked_path() {
  return reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
}

fs::path expand_home(std::string_view path) {
  const std::string home = variable("HOME");
  if (home.empty() || (path != "~" && !path.starts_with("~/"))) return path;
  return cat(home, path.substr(1));
}

}  // namespace shim::os
