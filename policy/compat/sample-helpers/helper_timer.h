// Stop watches. Each function does nothing for one that was not created.
#pragma once
#pragma GCC system_header
#if __has_include_next(<helper_timer.h>)
#include_next <helper_timer.h>
#else
#include "legacy_sample_parts.h"

class StopWatchInterface : public nvcc_shim::StopWatch {};
class StopWatchLinux : public StopWatchInterface {};

inline bool sdkCreateTimer(StopWatchInterface** watch) {
  *watch = new StopWatchInterface;
  return true;
}

inline bool sdkDeleteTimer(StopWatchInterface** watch) {
  delete *watch;
  *watch = NULL;
  return true;
}

inline bool sdkStartTimer(StopWatchInterface** watch) {
  if (*watch) (*watch)->start();
  return true;
}

inline bool sdkStopTimer(StopWatchInterface** watch) {
  if (*watch) (*watch)->stop();
  return true;
}

inline bool sdkResetTimer(StopWatchInterface** watch) {
  if (*watch) (*watch)->reset();
  return true;
}

inline float sdkGetTimerValue(StopWatchInterface** watch) { return *watch ? (*watch)->getTime() : 0; }
inline float sdkGetAverageTimerValue(StopWatchInterface** watch) {
  return *watch ? (*watch)->getAverageTime() : 0;
}
#endif
