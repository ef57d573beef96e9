// Make and CMake check that a compiler exists before they start it, so they are told that an absent nvcc
// does. Only those checks are deceived: a build that looks for its toolkit in several places must find the
// true one.

#include <sys/stat.h>

#include <cerrno>

#include "hook/programs.hpp"
#include "hook/redirect.hpp"

namespace shim::hook {
namespace {

Next<int(const char*, int)> next_access("access");
Next<int(const char*, int)> next_eaccess("eaccess");
Next<int(const char*, struct stat*)> next_stat("stat");
Next<int(int, const char*, struct stat*)> next_old_stat("__xstat");

/// The path that Make has just been told about, which it goes on to `stat`.
const char* promised = nullptr;

bool stands_in_for(const char* path) {
  const char* mode = setting_at_start(kCatchVariable);
  return mode != nullptr && equal(mode, kCatchCompilers) && is_absent_nvcc(path);
}

bool is_make() {
  return equal(program_invocation_short_name, "make") || equal(program_invocation_short_name, "gmake");
}

/// CMake runs a compiler that it was given before it checks for it, and the shim has made a note of that.
bool has_replaced(const char* path) {
  const char* mirror = setting_at_start(kMirrorVariable);
  return mirror != nullptr &&
         permits(Path().add(mirror).add("/").add(kReplacedDirectory).add(path).c_str(), F_OK);
}

const char* keep_promise(const char* path) {
  if (path == nullptr || path != promised) return path;
  promised = nullptr;
  return stands_in_for(path) ? setting_at_start(kProgramVariable) : path;
}

int ask_kernel(const char* path, struct stat* status) {
  return static_cast<int>(syscall(SYS_newfstatat, AT_FDCWD, path, status, 0));
}

/// `result`, or success where the file is missing and `is_pretended`.
template <class Condition>
int unless_pretended(int result, Condition is_pretended) {
  if (result == 0 || errno != ENOENT) return result;
  if (is_pretended()) return 0;
  errno = ENOENT;
  return result;
}

}  // namespace
}  // namespace shim::hook

EXPORTED int eaccess(const char* path, int mode) noexcept {
  return shim::hook::unless_pretended(shim::hook::next_eaccess.get()(path, mode), [&] {
    if (mode != X_OK || !shim::hook::is_make() || !shim::hook::stands_in_for(path)) return false;
    shim::hook::promised = path;
    return true;
  });
}

EXPORTED int access(const char* path, int mode) noexcept {
  return shim::hook::unless_pretended(shim::hook::next_access.get()(path, mode), [&] {
    return shim::hook::equal(program_invocation_short_name, "cmake") && shim::hook::stands_in_for(path) &&
           shim::hook::has_replaced(path);
  });
}

// By their symbols, since a glibc's headers declare only one of the two: `stat` came with 2.33.
EXPORTED int new_stat(const char* path, struct stat* status) noexcept __asm__("stat");
EXPORTED int old_stat(int version, const char* path, struct stat* status) noexcept __asm__("__xstat");

int new_stat(const char* path, struct stat* status) noexcept {
  path = shim::hook::keep_promise(path);
  const auto next = shim::hook::next_stat.get();
  return next != nullptr ? next(path, status) : shim::hook::ask_kernel(path, status);
}

int old_stat(int version, const char* path, struct stat* status) noexcept {
  path = shim::hook::keep_promise(path);
  const auto next = shim::hook::next_old_stat.get();
  return next != nullptr ? next(version, path, status) : shim::hook::ask_kernel(path, status);
}
