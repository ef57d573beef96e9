#pragma once

#include <dlfcn.h>

// The library that is preloaded into a build, or into nvcc, to send the execs of compilers to the shim.
// It may run in the child of a vfork, so it keeps to the stack.

#define EXPORTED extern "C" [[gnu::visibility("default")]]

namespace shim::hook {

using Words = char* const*;

/// The C library's function, or that of the next preloaded library.
template <class Function>
class Next {
 public:
  explicit constexpr Next(const char* name) : name_(name) {}

  Function* get() {
    if (const char* name = __atomic_load_n(&name_, __ATOMIC_ACQUIRE)) {
      function_ = reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
      if (function_ == nullptr) dlerror();  // the program must not find our error
      __atomic_store_n(&name_, nullptr, __ATOMIC_RELEASE);
    }
    return function_;
  }

 private:
  const char* name_;  ///< null once it was looked up
  Function* function_ = nullptr;
};

/// The value that a variable of the shim's had when this process started; null if it had none.
const char* setting_at_start(const char* name);

/// Starts a program in the way of the call that was caught.
struct Starter {
  int (*start)(const void* context, const char* program, Words argv, Words environment);
  const void* context = nullptr;
  bool searches_path = false;
};

/// Starts `program`, or the shim in its place, with an environment that keeps the library where it can go.
int redirect(const Starter& starter, const char* program, Words argv, Words environment);

/// Likewise for `name` in an open `directory`, or with no name for the file that is open under that number.
/// `starter` has to know the program itself, and is not used for the shim.
int redirect_at(const Starter& starter, int directory, const char* name, Words argv, Words environment);

/// For `system` and `popen`, which take the process's own environment: a command from `malloc` that puts
/// back what was cleared from it and then runs `command`. Null if nothing is missing.
char* with_settings_restored(const char* command);

}  // namespace shim::hook
