// A library of its own, for compilers only. cicc's allocator and GCC's collector map their memory themselves,
// and have no setting that asks for huge pages.

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>

#include "hook/redirect.hpp"

// By their symbols, since the headers make the two one under _FILE_OFFSET_BITS.
using Map = void*(void*, size_t, int, int, int, off_t) noexcept;
EXPORTED Map map_memory __asm__("mmap");
EXPORTED [[gnu::alias("mmap")]] Map map_memory64 __asm__("mmap64");

// An allocator calls this before any constructor has run, and dlsym could allocate, so it asks the kernel.
void* map_memory(void* address, size_t size, int protection, int flags, int file, off_t offset) noexcept {
  const long start = syscall(SYS_mmap, address, size, long{protection}, long{flags}, long{file}, offset);
  constexpr int kHeap = MAP_PRIVATE | MAP_ANONYMOUS;
  if (start != -1 && (flags & (kHeap | MAP_STACK)) == kHeap) {
    const int error_before = errno;
    syscall(SYS_madvise, start, size, long{MADV_HUGEPAGE});
    errno = error_before;
  }
  return reinterpret_cast<void*>(start);  // NOLINT(performance-no-int-to-ptr)
}
