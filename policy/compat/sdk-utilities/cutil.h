// Checks, stop watches and options. No library is needed, and a project's own copy comes first.
#pragma once
#pragma GCC system_header
#if __has_include_next(<cutil.h>)
#include_next <cutil.h>
#else
#include <legacy_sample_parts.h>

#include <vector>

enum CUTBoolean { CUTFalse, CUTTrue };

// These were blocks, which programs follow with a semicolon or not.
#define CUDA_SAFE_CALL(call) \
  { NVCC_SHIM_REQUIRE(call, #call); }
#define CUDA_SAFE_CALL_NO_SYNC(call) CUDA_SAFE_CALL(call)
#define CU_SAFE_CALL(call) CUDA_SAFE_CALL(call)
#define CU_SAFE_CALL_NO_SYNC(call) CUDA_SAFE_CALL(call)
#define CUFFT_SAFE_CALL(call) CUDA_SAFE_CALL(call)
#define CUDA_SAFE_THREAD_SYNC() CUDA_SAFE_CALL(cudaDeviceSynchronize())
#define CUT_SAFE_CALL(call) \
  { NVCC_SHIM_REQUIRE((call) != CUTTrue, #call); }
#define CUT_SAFE_MALLOC(call) \
  { NVCC_SHIM_REQUIRE(!(call), #call); }
#define CUT_CHECK_ERROR(message) \
  { NVCC_SHIM_REQUIRE(cudaGetLastError(), message); }
#define CUT_DEVICE_INIT(...) \
  { nvcc_shim::set_device(__VA_ARGS__); }
#define CUT_EXIT(argc, argv) \
  { exit(EXIT_SUCCESS); }

namespace nvcc_shim {

inline void set_device(int argc = 0, const char* const* argv = NULL) {
  const char* const asked = option_named(argc, argv, "device");
  CUDA_SAFE_CALL(cudaSetDevice(asked ? atoi(asked) : 0))
}

/// A watch goes by its place here, counted from 1.
inline std::vector<StopWatch>& watches() {
  static std::vector<StopWatch> all;
  return all;
}

inline StopWatch* watch_named(unsigned name) {
  return name - 1 < watches().size() ? &watches()[name - 1] : NULL;
}

inline CUTBoolean tell_watch(unsigned name, void (StopWatch::*action)()) {
  StopWatch* const watch = watch_named(name);
  if (watch) (watch->*action)();
  return watch ? CUTTrue : CUTFalse;
}

}  // namespace nvcc_shim

inline CUTBoolean cutCreateTimer(unsigned* name) {
  nvcc_shim::watches().push_back(nvcc_shim::StopWatch());
  *name = unsigned(nvcc_shim::watches().size());
  return CUTTrue;
}

inline CUTBoolean cutDeleteTimer(unsigned name) {
  if (!nvcc_shim::watch_named(name)) return CUTFalse;
  if (name == nvcc_shim::watches().size()) nvcc_shim::watches().pop_back();
  return CUTTrue;
}

inline CUTBoolean cutStartTimer(unsigned name) {
  return nvcc_shim::tell_watch(name, &nvcc_shim::StopWatch::start);
}
inline CUTBoolean cutStopTimer(unsigned name) {
  return nvcc_shim::tell_watch(name, &nvcc_shim::StopWatch::stop);
}
inline CUTBoolean cutResetTimer(unsigned name) {
  return nvcc_shim::tell_watch(name, &nvcc_shim::StopWatch::reset);
}

inline float cutGetTimerValue(unsigned name) {
  return nvcc_shim::watch_named(name) ? nvcc_shim::watch_named(name)->getTime() : 0;
}

inline float cutGetAverageTimerValue(unsigned name) {
  return nvcc_shim::watch_named(name) ? nvcc_shim::watch_named(name)->getAverageTime() : 0;
}

inline CUTBoolean cutCheckCmdLineFlag(int argc, const char** argv, const char* name) {
  return nvcc_shim::option_named(argc, argv, name) ? CUTTrue : CUTFalse;
}

inline CUTBoolean cutGetCmdLineArgumenti(int argc, const char** argv, const char* name, int* value) {
  const char* const text = nvcc_shim::option_named(argc, argv, name);
  return text && sscanf(text, "%d", value) == 1 ? CUTTrue : CUTFalse;
}

inline CUTBoolean cutGetCmdLineArgumentf(int argc, const char** argv, const char* name, float* value) {
  const char* const text = nvcc_shim::option_named(argc, argv, name);
  return text && sscanf(text, "%f", value) == 1 ? CUTTrue : CUTFalse;
}

inline CUTBoolean cutGetCmdLineArgumentstr(int argc, const char** argv, const char* name, char** value) {
  const char* const text = nvcc_shim::option_named(argc, argv, name);
  *value = text ? strdup(text) : NULL;
  return text ? CUTTrue : CUTFalse;
}

inline void cutFree(void* memory) { free(memory); }
#endif
