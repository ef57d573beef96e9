// Options of a command line.
#pragma once
#pragma GCC system_header
#if __has_include_next(<helper_string.h>)
#include_next <helper_string.h>
#else
#include <fstream>
#include <string>

#include "legacy_sample_parts.h"

#ifndef EXIT_WAIVED
#define EXIT_WAIVED 2
#endif
#ifndef STRCASECMP
#define STRCASECMP strcasecmp
#endif
#ifndef STRNCASECMP
#define STRNCASECMP strncasecmp
#endif

namespace nvcc_shim {

/// The rest of the last argument that so much as starts with the name: programs ask for "size=" or read
/// `-n7`.
inline const char* after_last_name(int argc, const char** argv, const char* name) {
  while (--argc > 0) {
    if (const char* const rest = after_name(argv[argc], name)) return rest;
  }
  return NULL;
}

inline const char* number_after(int argc, const char** argv, const char* name) {
  const char* const rest = after_last_name(argc, argv, name);
  return rest ? rest + (*rest == '=') : "";
}

}  // namespace nvcc_shim

inline bool checkCmdLineFlag(int argc, const char** argv, const char* name) {
  return !strchr(name, '=') && nvcc_shim::option_named(argc, argv, name);
}

inline int getCmdLineArgumentInt(int argc, const char** argv, const char* name) {
  return atoi(nvcc_shim::number_after(argc, argv, name));
}

inline float getCmdLineArgumentFloat(int argc, const char** argv, const char* name) {
  return float(atof(nvcc_shim::number_after(argc, argv, name)));
}

inline bool getCmdLineArgumentString(int argc, const char** argv, const char* name, char** value) {
  const char* const rest = nvcc_shim::after_last_name(argc, argv, name);
  *value = rest ? const_cast<char*>(rest + (*rest != 0)) : NULL;
  return rest != NULL;
}
#endif
