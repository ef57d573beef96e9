// What the helpers of the samples and those of the older SDK have in common.
#pragma once
#pragma GCC system_header
#include <cuda_runtime.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <time.h>

namespace nvcc_shim {

template <class Status>
const char* name_of(Status) {
  return "<unknown>";
}
inline const char* name_of(cudaError_t status) { return cudaGetErrorName(status); }

/// Success is zero in every library of the toolkit.
template <class Status>
void require_success(Status status, const char* what, const char* file, int line) {
  if (!status) return;
  fprintf(stderr, "CUDA error at %s:%d code=%d(%s) \"%s\" \n", file, line, int(status), name_of(status),
          what);
  exit(EXIT_FAILURE);
}
#define NVCC_SHIM_REQUIRE(status, what) ::nvcc_shim::require_success((status), what, __FILE__, __LINE__)

/// What follows the name in an argument such as `--name=7`, whatever its case; null if it starts otherwise.
inline const char* after_name(const char* argument, const char* name) {
  const size_t dashes = strspn(argument, "-");
  if (dashes + 1 < strlen(argument)) argument += dashes;
  return strncasecmp(argument, name, strlen(name)) == 0 ? argument + strlen(name) : NULL;
}

/// The value of the last option of just that name, which is empty for a flag; null if there is none.
inline const char* option_named(int argc, const char* const* argv, const char* name) {
  while (--argc > 0) {
    const char* const rest = after_name(argv[argc], name);
    if (rest && (*rest == '=' || *rest == 0)) return rest + (*rest == '=');
  }
  return NULL;
}

inline int device_attribute(cudaDeviceAttr attribute, int device) {
  int value = 0;
  NVCC_SHIM_REQUIRE(cudaDeviceGetAttribute(&value, attribute, device), "cudaDeviceGetAttribute");
  return value;
}

inline int cores_per_multiprocessor(int major, int minor) {
  if (major <= 3) return major == 3 ? 192 : major == 1 ? 8 : minor == 0 ? 32 : 48;
  return major == 7 || (minor == 0 && (major == 6 || major == 8)) ? 64 : 128;
}

inline int fastest_device() {
  int count = 0, fastest = 0;
  double best_rate = 0;
  NVCC_SHIM_REQUIRE(cudaGetDeviceCount(&count), "cudaGetDeviceCount");
  for (int device = 0; device < count; ++device) {
    if (device_attribute(cudaDevAttrComputeMode, device) == cudaComputeModeProhibited) continue;
    const double rate = double(device_attribute(cudaDevAttrClockRate, device)) *
                        device_attribute(cudaDevAttrMultiProcessorCount, device) *
                        cores_per_multiprocessor(device_attribute(cudaDevAttrComputeCapabilityMajor, device),
                                                 device_attribute(cudaDevAttrComputeCapabilityMinor, device));
    if (rate > best_rate) best_rate = rate, fastest = device;
  }
  return fastest;
}

/// Adds up the milliseconds from each start to its stop.
class StopWatch {
 public:
  StopWatch() : started_(now()), total_(0), laps_(0), is_running_(false) {}

  void start() { started_ = now(), is_running_ = true; }
  void stop() { total_ += now() - started_, ++laps_, is_running_ = false; }
  void reset() {
    total_ = 0, laps_ = 0;
    if (is_running_) start();
  }
  float getTime() const { return float(total_ + (is_running_ ? now() - started_ : 0)); }
  float getAverageTime() const { return laps_ > 0 ? float(total_ / laps_) : 0; }

 private:
  static double now() {
    timespec moment;
    clock_gettime(CLOCK_MONOTONIC, &moment);
    return moment.tv_sec * 1e3 + moment.tv_nsec / 1e6;
  }

  double started_, total_;
  int laps_;
  bool is_running_;
};

}  // namespace nvcc_shim
