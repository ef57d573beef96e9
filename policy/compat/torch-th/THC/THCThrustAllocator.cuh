#pragma once
#pragma GCC system_header
#include <THC/THCGeneral.h>

/// Gives Thrust its temporary memory from PyTorch's allocator.
struct THCThrustAllocator {
  using value_type = char;

  THCThrustAllocator(THCState*) {}
  char* allocate(std::ptrdiff_t size) { return static_cast<char*>(legacy_th::allocate(size)); }
  void deallocate(char* memory, size_t) { legacy_th::release(memory); }
};
