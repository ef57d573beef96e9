// Make, CMake and shells check that a compiler exists before they start it, so they are told that an absent
// one does. Only those checks are deceived: a build that looks for its tools in several places must find the
// true ones.

#include "hook/existence.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <cstdlib>

#include "hook/absent_compilers.hpp"
#include "hook/redirect.hpp"

namespace shim::hook {
namespace {

Next<int(const char*, int)> next_access("access");
Next<int(const char*, int)> next_eaccess("eaccess");
Next<int(const char*, struct stat*)> next_stat("stat");
Next<int(const char*, struct stat*)> next_large_stat("stat64");
Next<int(int, const char*, struct stat*)> next_old_stat("__xstat");

/// The path that Make has just been told about, which it goes on to `stat`.
const char* promised = nullptr;

Words own_words = nullptr;

[[gnu::constructor]] void remember_words(int, char** argv, char**) { own_words = argv; }

bool stands_in_for(const char* path) { return is_in_build() && is_absent_nvcc(path); }

/// Make's search of PATH has to go on, unless it would find nothing.
bool is_promised_to_make(const char* path) {
  if (!is_in_build() || !is_pinned_compiler(path)) return stands_in_for(path);
  const char* directories = std::getenv("PATH");
  const char* name = file_name(path);
  return is_absent_compiler(name, directories) ||
         !holds_on_path(directories, name, [path](const char* one) { return equal(one, path); });
}

/// Reads a shell's text for a word by which it could look for a program, or take in other text.
class LookupWatch {
 public:
  void read(const char* text, std::size_t size) {
    for (const char* at = text; at != text + size; ++at) {
      if (*at != '\0' && std::strchr(" \t\n;&|()<>{}$=:`'\"", *at) == nullptr) {
        if (length_ + 1 < sizeof word_) word_[length_++] = *at;
        continue;
      }
      word_[length_] = '\0';
      length_ = 0;
      for (const char* word : {"command", "type", "hash", "PATH", ".", "source", "eval"})
        has_seen_one_ |= equal(word_, word);
    }
  }

  bool has_seen_one() const { return has_seen_one_; }

 private:
  char word_[16] = {};
  std::size_t length_ = 0;
  bool has_seen_one_ = false;
};

/// Whether this shell searches PATH only for what it is about to start.
bool only_runs_commands() {
  if (own_words == nullptr || *own_words == nullptr) return false;
  LookupWatch watch;
  bool has_line = false;
  Words word = own_words + 1;
  for (; *word != nullptr && **word == '-'; ++word)
    has_line |= (*word)[1] != '-' && std::strchr(*word, 'c') != nullptr;
  if (*word == nullptr) return false;
  if (has_line) {
    for (; *word != nullptr; ++word) watch.read(*word, std::strlen(*word) + 1);
    return !watch.has_seen_one();
  }
  // Dash and Bash keep their script open under these numbers, wherever they have gone since.
  for (const long script : {10L, 255L}) {
    if (!equal(file_name(Path().add_target_of(Path().add_descriptor(script).c_str()).c_str()),
               file_name(*word)))
      continue;
    char block[4096];
    for (long at = 0, size = 0; (size = syscall(SYS_pread64, script, block, sizeof block, at)) > 0;
         at += size)
      watch.read(block, static_cast<std::size_t>(size));
    return !watch.has_seen_one();
  }
  return false;
}

/// A shell finds an absent compiler in the mirror, where no test of the build's own looks.
bool is_shown_to_shell(const char* path) {
  const char* mirror = setting_at_start(kMirrorVariable);
  if (mirror == nullptr || path == nullptr || std::strncmp(path, mirror, std::strlen(mirror)) != 0)
    return false;
  return is_in_build() && is_absent_compiler(file_name(path), std::getenv("PATH")) &&
         is_version_of(file_name(Path().add_target_of("/proc/self/exe").c_str()), {"sh", "dash", "bash"}) &&
         only_runs_commands();
}

/// CMake runs a compiler that it was given before it checks for it, and the shim has made a note of that.
bool has_replaced(const char* path) {
  const char* mirror = setting_at_start(kMirrorVariable);
  return mirror != nullptr &&
         permits(Path().add(mirror).add("/").add(kReplacedDirectory).add(path).c_str(), F_OK);
}

const char* keep_promise(const char* path) {
  const int error_before = errno;
  const bool is_promised = path != nullptr && path == promised;
  if (is_promised) promised = nullptr;
  const bool is_pretended =
      is_promised ? is_promised_to_make(path) && !permits(path, F_OK) : is_shown_to_shell(path);
  errno = error_before;
  return is_pretended ? setting_at_start(kProgramVariable) : path;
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

bool is_in_build() {
  const char* mode = setting_at_start(kCatchVariable);
  return mode != nullptr && equal(mode, kCatchCompilers) && setting_at_start(kProgramVariable) != nullptr;
}

bool is_make() {
  return equal(program_invocation_short_name, "make") || equal(program_invocation_short_name, "gmake");
}

}  // namespace shim::hook

EXPORTED int eaccess(const char* path, int mode) noexcept {
  return shim::hook::unless_pretended(shim::hook::next_eaccess.get()(path, mode), [&] {
    if (!shim::hook::is_make()) return shim::hook::is_shown_to_shell(path);
    if (mode != X_OK || !shim::hook::is_promised_to_make(path)) return false;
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
EXPORTED int large_stat(const char* path, struct stat* status) noexcept __asm__("stat64");
EXPORTED int old_stat(int version, const char* path, struct stat* status) noexcept __asm__("__xstat");

int new_stat(const char* path, struct stat* status) noexcept {
  path = shim::hook::keep_promise(path);
  const auto next = shim::hook::next_stat.get();
  return next != nullptr ? next(path, status) : shim::hook::ask_kernel(path, status);
}

int large_stat(const char* path, struct stat* status) noexcept {
  path = shim::hook::keep_promise(path);
  const auto next = shim::hook::next_large_stat.get();
  return next != nullptr ? next(path, status) : shim::hook::ask_kernel(path, status);
}

int old_stat(int version, const char* path, struct stat* status) noexcept {
  path = shim::hook::keep_promise(path);
  const auto next = shim::hook::next_old_stat.get();
  return next != nullptr ? next(version, path, status) : shim::hook::ask_kernel(path, status);
}
