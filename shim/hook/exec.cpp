// Every way in which the C library starts a program. They call each other directly, so each needs its own
// hook.

#include <alloca.h>
#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "hook/absent_compilers.hpp"
#include "hook/existence.hpp"
#include "hook/redirect.hpp"

namespace shim::hook {
namespace {

using Exec = int(const char*, Words, Words);
using Spawn = int(pid_t*, const char*, const posix_spawn_file_actions_t*, const posix_spawnattr_t*, Words,
                  Words);

Next<Exec> next_execve("execve");
Next<Exec> next_execvpe("execvpe");
Next<int(int, Words, Words)> next_fexecve("fexecve");
Next<Spawn> next_spawn("posix_spawn");
Next<Spawn> next_spawnp("posix_spawnp");
Next<int(const char*)> next_system("system");
Next<FILE*(const char*, const char*)> next_popen("popen");

/// The loader's lock may be held by another thread at the time of a fork.
[[gnu::constructor]] void look_up_execs() {
  next_execve.get();
  next_execvpe.get();
  next_fexecve.get();
}

const char* path_variable_in(Words environment) {
  for (Words entry = environment; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, "PATH=", 5) == 0) return *entry + 5;
  }
  return nullptr;
}

/// A question such as --version names no file, and has to fail just as it would.
bool names_source_or_object(Words argv) {
  bool names_one = false;
  for (Words word = argv + 1; *word != nullptr; ++word) {
    if (equal(*word, "-dM")) return false;
    for (const char* ending : {".c", ".C", ".cc", ".cpp", ".cxx", ".cu", ".s", ".S", ".o", ".a"})
      names_one |= **word != '-' && ends_with(*word, ending);
  }
  return names_one;
}

/// Starts a program. If that turns out to be a compiler that is not installed, the shim gets the call.
int start_or_stand_in(const Starter& starter, const char* program, Words argv, Words environment) {
  const int result = redirect(starter, program, argv, environment);
  const bool is_missing = (result == -1 ? errno : result) == ENOENT;
  if (!is_missing || !is_in_build() || program == nullptr || argv == nullptr || *argv == nullptr ||
      !is_pinned_compiler(program) || permits(program, F_OK))
    return result;

  // With a bare name in argv, the caller is searching PATH, and may not have come to the end.
  const bool is_search = std::strchr(*argv, '/') == nullptr;
  const char* directories = path_variable_in(environment);
  if (is_search && !is_absent_compiler(*argv, directories)) {
    // Make was promised this file, and would look no further.
    Path found;
    const auto take = [&found](const char* path) {
      return permits(path, X_OK) && *found.add(path).c_str() != 0;
    };
    if (is_make() && holds_on_path(directories, *argv, take))
      return redirect(starter, found.c_str(), argv, environment);
  } else if (names_source_or_object(argv)) {
    std::size_t size = 0;
    while (argv[size] != nullptr) ++size;
    auto** words = static_cast<const char**>(alloca((size + 4) * sizeof(char*)));
    words[0] = setting_at_start(kProgramVariable);
    words[1] = kCaughtFlag;
    words[2] = is_search ? *argv : program;
    std::memcpy(words + 3, argv, (size + 1) * sizeof(char*));
    return redirect(starter, words[0], const_cast<Words>(words), environment);
  }
  errno = ENOENT;
  return result;
}

int redirect_exec(bool searches_path, const char* program, Words argv, Words environment) {
  Exec* const next = (searches_path ? next_execvpe : next_execve).get();
  const auto start = [](const void* context, const char* path, Words words, Words variables) {
    return (*static_cast<Exec* const*>(context))(path, words, variables);
  };
  return start_or_stand_in({start, &next, searches_path}, program, argv, environment);
}

int redirect_fexecve(int file, Words argv, Words environment) {
  if (argv == nullptr || environment == nullptr) return next_fexecve.get()(file, argv, environment);
  const auto start = [](const void* context, const char*, Words words, Words variables) {
    return next_fexecve.get()(*static_cast<const int*>(context), words, variables);
  };
  return redirect_at({start, &file}, file, "", argv, environment);
}

struct ExecAtCall {
  int directory;
  const char* name;
  int flags;
};

int redirect_execveat(const ExecAtCall& call, Words argv, Words environment) {
  // The C library has had the function only since 2.34.
  const auto start = [](const void* context, const char*, Words words, Words variables) {
    const auto& [directory, name, flags] = *static_cast<const ExecAtCall*>(context);
    return static_cast<int>(syscall(SYS_execveat, directory, name, words, variables, flags));
  };
  if (call.name == nullptr) return start(&call, nullptr, argv, environment);
  // Other flags may make the kernel refuse, so the program is left to be caught as it loads.
  const bool is_plain = call.flags == AT_EMPTY_PATH || (call.flags == 0 && *call.name != '\0');
  return is_plain ? redirect_at({start, &call}, call.directory, call.name, argv, environment)
                  : redirect({start, &call}, "", argv, environment);
}

enum class Listed { plain, on_path, with_environment };

int redirect_listed(Listed kind, const char* program, const char* first, va_list rest) {
  std::size_t size = 1;
  va_list counting;
  va_copy(counting, rest);
  for (const char* word = first; word != nullptr; word = va_arg(counting, const char*)) ++size;
  va_end(counting);

  auto** argv = static_cast<const char**>(alloca(size * sizeof(char*)));
  argv[0] = first;
  for (std::size_t i = 1; i < size; ++i) argv[i] = va_arg(rest, const char*);
  const Words environment = kind == Listed::with_environment ? va_arg(rest, Words) : environ;
  return redirect_exec(kind == Listed::on_path, program, const_cast<Words>(argv), environment);
}

struct SpawnCall {
  bool searches_path;
  pid_t* id;
  const posix_spawn_file_actions_t* actions;
  const posix_spawnattr_t* attributes;
};

int redirect_spawn(const SpawnCall& call, const char* program, Words argv, Words environment) {
  const auto start = [](const void* context, const char* path, Words words, Words variables) {
    const auto& [searches_path, id, actions, attributes] = *static_cast<const SpawnCall*>(context);
    return (searches_path ? next_spawnp : next_spawn).get()(id, path, actions, attributes, words, variables);
  };
  return start_or_stand_in({start, &call, call.searches_path}, program, argv, environment);
}

template <class Run>
auto run_in_shell(const char* command, Run run) {
  char* restored = with_settings_restored(command);
  const auto result = run(restored != nullptr ? restored : command);
  std::free(restored);
  return result;
}

}  // namespace
}  // namespace shim::hook

using shim::hook::Listed;
using shim::hook::Words;

EXPORTED int execve(const char* path, Words argv, Words environment) noexcept {
  return shim::hook::redirect_exec(false, path, argv, environment);
}

EXPORTED int execv(const char* path, Words argv) noexcept {
  return shim::hook::redirect_exec(false, path, argv, environ);
}

EXPORTED int execvpe(const char* name, Words argv, Words environment) noexcept {
  return shim::hook::redirect_exec(true, name, argv, environment);
}

EXPORTED int execvp(const char* name, Words argv) noexcept {
  return shim::hook::redirect_exec(true, name, argv, environ);
}

EXPORTED int fexecve(int file, Words argv, Words environment) noexcept {
  return shim::hook::redirect_fexecve(file, argv, environment);
}

EXPORTED int execveat(int directory, const char* name, Words argv, Words environment, int flags) noexcept {
  return shim::hook::redirect_execveat({directory, name, flags}, argv, environment);
}

#define LISTED_EXEC(function, kind)                                             \
  EXPORTED int function(const char* program, const char* first, ...) noexcept { \
    va_list rest;                                                               \
    va_start(rest, first);                                                      \
    const int result = shim::hook::redirect_listed(kind, program, first, rest); \
    va_end(rest);                                                               \
    return result;                                                              \
  }
LISTED_EXEC(execl, Listed::plain)
LISTED_EXEC(execlp, Listed::on_path)
LISTED_EXEC(execle, Listed::with_environment)

EXPORTED int posix_spawn(pid_t* id, const char* path, const posix_spawn_file_actions_t* actions,
                         const posix_spawnattr_t* attributes, Words argv, Words environment) {
  return shim::hook::redirect_spawn({false, id, actions, attributes}, path, argv, environment);
}

EXPORTED int posix_spawnp(pid_t* id, const char* name, const posix_spawn_file_actions_t* actions,
                          const posix_spawnattr_t* attributes, Words argv, Words environment) {
  return shim::hook::redirect_spawn({true, id, actions, attributes}, name, argv, environment);
}

EXPORTED int system(const char* command) {
  return shim::hook::run_in_shell(command, shim::hook::next_system.get());
}

EXPORTED FILE* popen(const char* command, const char* mode) {
  return shim::hook::run_in_shell(
      command, [mode](const char* line) { return shim::hook::next_popen.get()(line, mode); });
}
