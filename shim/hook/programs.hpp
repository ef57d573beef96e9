#pragma once

#include <elf.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <climits>
#include <cstring>
#include <initializer_list>

#include "hook/protocol.hpp"

// Which execs are caught, and which programs must not get the library. The library runs this after a vfork,
// so nothing here allocates, and it needs nothing of C++ at run time.

namespace shim::hook {

inline bool equal(const char* one, const char* other) { return std::strcmp(one, other) == 0; }

inline bool ends_with(const char* text, const char* ending) {
  const std::size_t size = std::strlen(text);
  return size >= std::strlen(ending) && equal(text + size - std::strlen(ending), ending);
}

inline const char* file_name(const char* path) {
  const char* slash = std::strrchr(path, '/');
  return slash != nullptr ? slash + 1 : path;
}

/// A path on the stack. One that grows too long names nothing.
class Path {
 public:
  Path() { text_[0] = '\0'; }

  Path& add(const char* part, std::size_t size) {
    size_ += size;
    if (size_ < sizeof text_) {
      std::memcpy(text_ + size_ - size, part, size);
      text_[size_] = '\0';
    }
    return *this;
  }
  Path& add(const char* part) { return add(part, std::strlen(part)); }

  /// The link to the file that this process has open under that number.
  Path& add_descriptor(long number) {
    char digits[24];
    char* first = digits + sizeof digits;
    for (; number > 0 || first == digits + sizeof digits; number /= 10)
      *--first = static_cast<char>('0' + number % 10);
    return add("/proc/self/fd/").add(first, static_cast<std::size_t>(digits + sizeof digits - first));
  }

  /// Adds nothing if `link` is none.
  Path& add_target_of(const char* link) {
    if (size_ >= sizeof text_) return *this;
    const long size = syscall(SYS_readlinkat, AT_FDCWD, link, text_ + size_, sizeof text_ - size_);
    if (size > 0) size_ += static_cast<std::size_t>(size);
    if (size_ < sizeof text_) text_[size_] = '\0';
    return *this;
  }

  const char* c_str() const { return size_ < sizeof text_ ? text_ : ""; }

 private:
  char text_[PATH_MAX];
  std::size_t size_ = 0;
};

/// The kernel's own answer, which no preloaded library has had a hand in.
inline bool permits(const char* path, int mode) { return syscall(SYS_faccessat, AT_FDCWD, path, mode) == 0; }

/// Adds the path that is free of links; nothing where there is no such file, or no /proc.
inline void add_real_path(const char* path, Path& real) {
  const long file = syscall(SYS_openat, AT_FDCWD, path, O_PATH | O_CLOEXEC);
  if (file < 0) return;
  real.add_target_of(Path().add_descriptor(file).c_str());
  syscall(SYS_close, file);
}

/// Whether `name` is one of `stems`, with any version: g++-12.
inline bool is_version_of(const char* name, std::initializer_list<const char*> stems) {
  for (const char* stem : stems) {
    if (std::strncmp(name, stem, std::strlen(stem)) != 0) continue;
    const char* version = name + std::strlen(stem);
    if (version[std::strspn(version, "-.0123456789")] == '\0') return true;
  }
  return false;
}

/// gcc, g++, cc, c++, clang or clang++, with any prefix and version: x86_64-linux-gnu-g++-12.
inline bool is_host_compiler_name(const char* name) {
  while (!is_version_of(name, {"gcc", "g++", "cc", "c++", "clang", "clang++"})) {
    name = std::strchr(name, '-');
    if (name == nullptr) return false;
    ++name;
  }
  return true;
}

inline bool is_cuda_step_name(const char* name) {
  return equal(name, "cicc") || equal(name, "ptxas") || equal(name, "cudafe++") || equal(name, "nvlink");
}

/// An installed `ar` or `ld`, with any prefix: what binds objects together without a compiler.
inline bool is_binder(const char* path) {
  const char* name = file_name(path);
  return (equal(name, "ar") || equal(name, "ld") || ends_with(name, "-ar") || ends_with(name, "-ld")) &&
         *path == '/' && name - path >= 5 && std::strncmp(name - 5, "/bin/", 5) == 0 && permits(path, X_OK);
}

/// Where Debian and Ubuntu have it, among programs of every kind.
inline constexpr const char* kDistrosNvcc = "/usr/bin/nvcc";

/// ROOT/bin/nvcc, where there is no ROOT, or a distro's that is not installed.
inline bool is_absent_nvcc(const char* path) {
  if (equal(path, kDistrosNvcc)) return !permits(path, F_OK);
  constexpr const char* kEnding = "/bin/nvcc";
  if (path[0] != '/' || !ends_with(path, kEnding)) return false;
  return !permits(Path().add(path, std::strlen(path) - std::strlen(kEnding)).add("/").c_str(), F_OK);
}

enum class Kind {
  other,  ///< a script, or nothing that can be read
  dynamic,
  statically_linked,
  refuses_library,  ///< for another processor or C library, or under AddressSanitizer
};

class ElfFile {
 public:
  explicit ElfFile(const char* path)
      : file_(syscall(SYS_openat, AT_FDCWD, path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY)) {}
  ElfFile(const ElfFile&) = delete;
  ~ElfFile() {
    if (file_ >= 0) syscall(SYS_close, file_);
  }

  Kind kind() {
    Elf64_Ehdr header{};
    if (read(0, header) == 0 || std::memcmp(header.e_ident, ELFMAG, SELFMAG) != 0) return Kind::other;
    const bool is_native = header.e_ident[EI_CLASS] == ELFCLASS64 && header.e_machine == kOwnMachine;
    if (!is_native) return Kind::refuses_library;
    count_ = read(header.e_phoff, segments_) / sizeof segments_[0];
    if (count_ > header.e_phnum) count_ = header.e_phnum;
    const Elf64_Phdr* interpreter = segment(PT_INTERP);
    if (interpreter == nullptr) return Kind::statically_linked;
    const bool refuses = text_has(interpreter->p_offset, "ld-musl") || starts_with_asan();
    return refuses ? Kind::refuses_library : Kind::dynamic;
  }

  /// Looks no further than a compiler driver is long.
  bool has_text(const char* text) const {
    constexpr long kLongestDriver = 16L << 20;
    const long end = syscall(SYS_lseek, file_, 0L, SEEK_END);
    const long size = end < kLongestDriver ? end : kLongestDriver;
    const long start = syscall(SYS_mmap, nullptr, size, long{PROT_READ}, long{MAP_PRIVATE}, file_, 0L);
    if (start == -1) return false;
    const auto* bytes = reinterpret_cast<const char*>(start);  // NOLINT(performance-no-int-to-ptr)
    const bool found = memmem(bytes, static_cast<std::size_t>(size), text, std::strlen(text)) != nullptr;
    syscall(SYS_munmap, start, size);
    return found;
  }

 private:
#if defined(__x86_64__)
  static constexpr int kOwnMachine = EM_X86_64;
#elif defined(__aarch64__)
  static constexpr int kOwnMachine = EM_AARCH64;
#elif defined(__powerpc64__)
  static constexpr int kOwnMachine = EM_PPC64;
#else
#error "CUDA has no toolkit for this processor"
#endif

  template <class Data>
  std::size_t read(Elf64_Off offset, Data& data) const {
    const long size = file_ < 0 ? 0 : syscall(SYS_pread64, file_, &data, sizeof data, offset);
    return size > 0 ? static_cast<std::size_t>(size) : 0;
  }

  bool text_has(Elf64_Off offset, const char* part) const {
    struct {
      char text[127] = {};
    } block;
    read(offset, block);
    block.text[sizeof block.text - 1] = '\0';
    return std::strstr(block.text, part) != nullptr;
  }

  const Elf64_Phdr* segment(Elf64_Word type, Elf64_Addr holding = 0) const {
    for (const Elf64_Phdr* one = segments_; one != segments_ + count_; ++one) {
      if (one->p_type == type && (holding == 0 || holding - one->p_vaddr < one->p_filesz)) return one;
    }
    return nullptr;
  }

  /// Its library insists on being the first one loaded.
  bool starts_with_asan() const {
    const Elf64_Phdr* dynamic = segment(PT_DYNAMIC);
    Elf64_Dyn entries[128] = {};
    if (dynamic == nullptr || read(dynamic->p_offset, entries) == 0) return false;
    const Elf64_Dyn* first_library = nullptr;
    Elf64_Addr names = 0;
    for (const Elf64_Dyn& entry : entries) {
      if (entry.d_tag == DT_NULL) break;
      if (entry.d_tag == DT_NEEDED && first_library == nullptr) first_library = &entry;
      if (entry.d_tag == DT_STRTAB) names = entry.d_un.d_ptr;
    }
    const Elf64_Phdr* holder = names != 0 ? segment(PT_LOAD, names) : nullptr;
    if (first_library == nullptr || holder == nullptr) return false;
    const Elf64_Off name = holder->p_offset + (names - holder->p_vaddr) + first_library->d_un.d_val;
    return text_has(name, "asan.so") || text_has(name, "_rt.asan");
  }

  long file_;
  Elf64_Phdr segments_[24] = {};
  std::size_t count_ = 0;
};

inline Kind kind_of(const char* path) { return ElfFile(path).kind(); }

/// Tells a compiler from a project's own `cc` or `bench-gcc`, without running it.
inline bool is_host_compiler(const char* path) {
  if (!is_host_compiler_name(file_name(path)) || !permits(path, X_OK)) return false;
  ElfFile file(path);
  if (file.kind() == Kind::other) return false;

  Path resolved;
  add_real_path(path, resolved);
  const char* real = *resolved.c_str() != '\0' ? resolved.c_str() : path;
  const char* name = file_name(real);
  // These stand in for a compiler through a link of its name.
  if (is_version_of(name, {"ccache", "sccache", "buildcache", "distcc", "icecc", "llvm"})) return true;
  if (is_version_of(name, {"g++", "clang", "clang++"})) return true;
  // Each driver knows a variable of its own. A lib/gcc nearby proves less: /usr has one for all its programs.
  // A name that is only copied may stand in pieces: Ubuntu's GCC has 16 bytes of COLLECT_GCC_OPTIONS.
  return file.has_text("COLLECT_GCC_OPTI") || file.has_text("GCC_EXEC_PREFIX") ||
         file.has_text("CCC_OVERRIDE_OPTIONS");
}

/// Whether the exec of `path` goes to the shim. A script is let through, and what it starts is caught.
inline bool is_caught(const char* mode, const char* path) {
  const char* name = file_name(path);
  const bool in_build = equal(mode, kCatchCompilers);
  if (!in_build && !equal(mode, kCatchSteps)) return false;
  if (is_host_compiler(path)) return true;
  // Only nvcc starts its steps, so a build's own `ptxas` is never taken for one.
  if (!in_build) return is_cuda_step_name(name) && permits(path, X_OK);
  if (!equal(name, "nvcc")) return is_binder(path) && kind_of(path) != Kind::other;
  // The profile tells NVIDIA's program from a compiler cache's link.
  return is_absent_nvcc(path) ||
         (permits(Path().add(path).add(".profile").c_str(), F_OK) && kind_of(path) != Kind::other);
}

}  // namespace shim::hook
