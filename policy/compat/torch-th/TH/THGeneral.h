// TH's checks, which format as printf does, and its allocation.
#pragma once
#pragma GCC system_header
#line 5 "TH/THGeneral.h"  // so that no message holds the path of this copy
#include <c10/core/impl/alloc_cpu.h>
#include <c10/util/Exception.h>
#include <float.h>
#include <inttypes.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

namespace legacy_th {

[[noreturn]] inline void fail(const char* file, int line, const std::string& what, const char* format, ...) {
  char message[2048];
  va_list values;
  va_start(values, format);
  vsnprintf(message, sizeof message, format, values);
  va_end(values);
  C10_THROW_ERROR(Error, c10::str(what, message, " at ", file, ":", line));
}

}  // namespace legacy_th

#define THError(...) ::legacy_th::fail(__FILE__, __LINE__, "", __VA_ARGS__)
#define THArgError(number, ...) \
  ::legacy_th::fail(__FILE__, __LINE__, ::c10::str("invalid argument ", number, ": "), __VA_ARGS__)
#define THCleanup(...) __VA_ARGS__
#define THArgCheckWithCleanup(condition, cleanup, ...) \
  do {                                                 \
    if (!(condition)) {                                \
      cleanup THArgError(__VA_ARGS__);                 \
    }                                                  \
  } while (0)
#define THArgCheck(condition, ...) THArgCheckWithCleanup(condition, , __VA_ARGS__)
#define THAssertMsg(condition, ...)                                                              \
  do {                                                                                           \
    if (!(condition))                                                                            \
      ::legacy_th::fail(__FILE__, __LINE__, "Assertion `" #condition "' failed. ", __VA_ARGS__); \
  } while (0)
#define THAssert(condition) THAssertMsg(condition, "")

#define THMin(a, b) ((a) < (b) ? (a) : (b))
#define THMax(a, b) ((a) > (b) ? (a) : (b))

inline void* THAlloc(ptrdiff_t size) {
  if (size < 0) THError("invalid memory size %td", size);
  return c10::alloc_cpu(size);
}

inline void THFree(void* memory) { c10::free_cpu(memory); }
