#pragma once

#include "hook/programs.hpp"

// A build of another time pins a host compiler that this machine lacks. The library runs this after a vfork,
// so nothing here allocates.

namespace shim::hook {

/// g++-5 for x86_64-linux-gnu-g++-5, on that processor. A cross compiler keeps its prefix.
inline const char* without_own_triplet(const char* name) {
  return std::strncmp(name, kOwnTriplet, std::strlen(kOwnTriplet)) == 0 ? name + std::strlen(kOwnTriplet)
                                                                        : name;
}

inline bool ends_with_release(const char* name) {
  return *name != '\0' && std::strchr("0123456789", name[std::strlen(name) - 1]) != nullptr;
}

/// A native compiler with a release in its name, or by a path where compilers are installed. Any other may be
/// a program that the project has failed to build.
inline bool is_pinned_compiler(const char* path) {
  const char* name = file_name(path);
  if (!is_version_of(without_own_triplet(name), {"gcc", "g++", "cc", "c++", "clang", "clang++"}))
    return false;
  if (ends_with_release(name)) return name == path || *path == '/';
  const char* gcc = std::strstr(path, "/gcc");
  return *path == '/' && (std::strncmp(path, "/usr/", 5) == 0 || std::strncmp(path, "/opt/", 5) == 0 ||
                          (gcc != nullptr && gcc + 1 < name));
}

/// Whether `test` holds for `name` in one of the `directories`, which are a value of PATH.
template <class Test>
bool holds_on_path(const char* directories, const char* name, Test test) {
  for (const char* at = directories != nullptr ? directories : "/bin:/usr/bin";; ++at) {
    const std::size_t size = std::strcspn(at, ":");
    if (test(Path().add(size > 0 ? at : ".", size > 0 ? size : 1).add("/").add(name).c_str())) return true;
    at += size;
    if (*at == '\0') return false;
  }
}

inline bool is_on_path(const char* directories, const char* name) {
  return holds_on_path(directories, name, [](const char* path) { return permits(path, X_OK); });
}

/// By its path, or by a bare name.
inline bool is_absent_compiler(const char* program, const char* directories) {
  return is_pinned_compiler(program) &&
         !(*program == '/' ? permits(program, F_OK) : is_on_path(directories, program));
}

}  // namespace shim::hook
