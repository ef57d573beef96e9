#include "hook/redirect.hpp"

#include <alloca.h>
#include <sys/auxv.h>

#include <cerrno>
#include <cstdlib>

#include "hook/programs.hpp"

namespace shim::hook {
namespace {

constexpr const char* kPreloadEntry = "LD_PRELOAD=";
constexpr std::size_t kMostSettings = 24;

// Copies, since a process that sets its title overwrites the originals.
char setting_texts[8192];
char* settings[kMostSettings + 1];
const char* own_path = nullptr;  ///< null until the library is ready, and where it has nothing to do

bool starts_with(const char* text, const char* start) {
  return std::strncmp(text, start, std::strlen(start)) == 0;
}

std::size_t count(Words words) {
  std::size_t size = 0;
  while (words != nullptr && words[size] != nullptr) ++size;
  return size;
}

const char* value_in(Words environment, const char* name, std::size_t size) {
  for (Words entry = environment; entry != nullptr && *entry != nullptr; ++entry) {
    if (std::strncmp(*entry, name, size) == 0 && (*entry)[size] == '=') return *entry + size + 1;
  }
  return nullptr;
}

const char* value_in(Words environment, const char* name) {
  return value_in(environment, name, std::strlen(name));
}

void remember_settings(Words environment) {
  char* free_text = setting_texts;
  char** free_setting = settings;
  for (Words entry = environment; *entry != nullptr && free_setting != settings + kMostSettings; ++entry) {
    if (!starts_with(*entry, kVariablePrefix)) continue;
    const std::size_t size = std::strlen(*entry) + 1;
    if (free_text + size > setting_texts + sizeof setting_texts) continue;
    *free_setting++ = static_cast<char*>(std::memcpy(free_text, *entry, size));
    free_text += size;
  }
}

/// What execvp would run; empty if there is nothing.
void find_on_path(const char* name, Path& found) {
  const char* directories = std::getenv("PATH");
  for (const char* at = directories != nullptr ? directories : "/bin:/usr/bin";; ++at) {
    const std::size_t size = std::strcspn(at, ":");
    Path candidate;
    candidate.add(size > 0 ? at : ".", size > 0 ? size : 1).add("/").add(name);
    if (permits(candidate.c_str(), X_OK)) return static_cast<void>(found.add(candidate.c_str()));
    at += size;
    if (*at == '\0') return;
  }
}

/// The path of the file behind a `link` of /proc. That of argv[0] is best if it leads there: Clang and ccache
/// go by the name that they are called by.
void find_behind(const char* link, Words argv, Path& found) {
  Path real;
  real.add_target_of(link);
  if (!permits(real.c_str(), F_OK)) return static_cast<void>(found.add(link));  // deleted, or only in memory
  const char* name = count(argv) > 0 ? argv[0] : "";
  Path called;
  if (std::strchr(name, '/') != nullptr) {
    called.add(name);
  } else {
    find_on_path(name, called);
  }
  Path behind_called;
  add_real_path(called.c_str(), behind_called);
  found.add(equal(behind_called.c_str(), real.c_str()) ? called.c_str() : real.c_str());
}

/// Writes LD_PRELOAD's entry with the libraries of others, and ours last if it is wanted: some must be first.
void write_preload(char* entry, const char* libraries, bool with_ours) {
  char* const first = stpcpy(entry, kPreloadEntry);
  char* end = first;
  const auto add = [&](const char* library, std::size_t size) {
    if (end != first) *end++ = ':';
    end = static_cast<char*>(mempcpy(end, library, size));
  };
  for (const char* at = libraries; *at != '\0'; at += std::strspn(at, ": ")) {
    const std::size_t size = std::strcspn(at, ": ");
    const bool is_ours = size == std::strlen(own_path) && starts_with(at, own_path);
    if (size > 0 && !is_ours) add(at, size);
    at += size;
  }
  if (with_ours) add(own_path, std::strlen(own_path));
  *end = '\0';
}

void report_unwatched(const char* program) {
  const char* channel = setting_at_start(kRunVariable);
  if (channel == nullptr) return;
  const long file = syscall(SYS_openat, AT_FDCWD, channel, O_WRONLY | O_APPEND | O_CLOEXEC | O_NOFOLLOW);
  if (file < 0) return;
  Path line;
  line.add(kUnwatchedTag).add(program).add("\n");
  syscall(SYS_write, file, line.c_str(), std::strlen(line.c_str()));
  syscall(SYS_close, file);
}

bool can_take_library(const char* program, Words environment) {
  // ldd would list the library among the program's own, and another user or root directory may not see it.
  if (value_in(environment, "LD_TRACE_LOADED_OBJECTS") != nullptr || !permits(own_path, R_OK)) return false;
  if (kind_of(program) != Kind::refuses_library) return true;
  report_unwatched(program);
  return false;
}

int start_with_settings(const Starter& starter, const char* program, Words argv, Words environment,
                        bool with_library) {
  const char* libraries = value_in(environment, "LD_PRELOAD");
  if (libraries == nullptr) libraries = "";
  auto* preload = static_cast<char*>(
      alloca(std::strlen(kPreloadEntry) + std::strlen(libraries) + std::strlen(own_path) + 2));
  write_preload(preload, libraries, with_library);

  const std::size_t size = count(environment);
  auto** result = static_cast<char**>(alloca((size + kMostSettings + 2) * sizeof(char*)));
  char** end = result;
  for (std::size_t i = 0; i < size; ++i) {
    if (!starts_with(environment[i], kPreloadEntry)) *end++ = environment[i];
  }
  if (!equal(preload, kPreloadEntry)) *end++ = preload;
  // While one of the settings is there, the others are as someone wants them.
  const bool was_cleared = with_library && value_in(environment, kCatchVariable) == nullptr;
  for (Words setting = settings; was_cleared && *setting != nullptr; ++setting) {
    if (value_in(environment, *setting, std::strcspn(*setting, "=")) == nullptr) *end++ = *setting;
  }
  *end = nullptr;
  return starter.start(starter.context, program, argv, result);
}

int start_shim(const Starter& starter, const char* shim, const char* path, Words argv, Words environment) {
  const std::size_t size = count(argv);
  auto** words = static_cast<const char**>(alloca((size + 4) * sizeof(char*)));
  words[0] = shim;
  words[1] = kCaughtFlag;
  words[2] = path;
  std::memcpy(words + 3, argv, (size + 1) * sizeof(char*));
  return start_with_settings(starter, shim, const_cast<Words>(words), environment, true);
}

/// The shim, if the exec of `path` goes to it.
const char* shim_for(const char* path, Words argv, Words environment) {
  const Words source = value_in(environment, kCatchVariable) != nullptr ? environment : settings;
  const char* shim = value_in(source, kProgramVariable);
  const bool goes_to_shim =
      shim != nullptr && count(argv) > 0 && is_caught(value_in(source, kCatchVariable), path);
  return goes_to_shim && permits(shim, X_OK) ? shim : nullptr;
}

constexpr Starter kByKernel{[](const void*, const char* program, Words argv, Words environment) {
  return static_cast<int>(syscall(SYS_execve, program, argv, environment));
}};

/// A compiler that a static program started, or the shell that evaluated `env`, is caught as it loads.
void catch_this_process(Words argv, Words environment) {
  const auto* path =
      reinterpret_cast<const char*>(getauxval(AT_EXECFN));  // NOLINT(performance-no-int-to-ptr)
  if (path == nullptr) return;
  Path found;
  if (starts_with(path, "/dev/fd/")) {  // started by a descriptor, which may be closed by now
    find_behind("/proc/self/exe", argv, found);
    path = found.c_str();
  }
  const char* shim = shim_for(path, argv, environment);
  if (shim == nullptr) return;
  start_shim(kByKernel, shim, path, argv, environment);
}

[[gnu::constructor]] void on_load(int, char** argv, char** environment) {
  const int error_before = errno;
  Dl_info self{};
  if (value_in(environment, kCatchVariable) != nullptr && dladdr(&own_path, &self) != 0) {
    remember_settings(environment);
    if (value_in(settings, kCatchVariable) != nullptr) own_path = self.dli_fname;
  }
  if (own_path != nullptr) catch_this_process(argv, environment);
  errno = error_before;
}

char* add_quoted(char* end, const char* word) {
  end = stpcpy(end, " '");
  for (; *word != '\0'; ++word) {
    if (*word == '\'') end = stpcpy(end, "'\\'");
    *end++ = *word;
  }
  return stpcpy(end, "'");
}

}  // namespace

const char* setting_at_start(const char* name) { return value_in(settings, name); }

int redirect(const Starter& starter, const char* program, Words argv, Words environment) {
  const char* mode = value_in(environment, kCatchVariable);
  if (own_path == nullptr || program == nullptr || (mode != nullptr && equal(mode, kCatchNothing)))
    return starter.start(starter.context, program, argv, environment);

  const int error_before = errno;
  Path found;
  const bool is_bare_name = starter.searches_path && std::strchr(program, '/') == nullptr;
  if (is_bare_name) find_on_path(program, found);
  const char* path = is_bare_name ? found.c_str() : program;
  if (const char* shim = shim_for(path, argv, environment))
    return start_shim(starter, shim, path, argv, environment);
  const bool with_library = can_take_library(path, environment);
  errno = error_before;
  return start_with_settings(starter, program, argv, environment, with_library);
}

int redirect_at(const Starter& starter, int directory, const char* name, Words argv, Words environment) {
  Path path;
  if (*name == '/' || directory < 0) {
    path.add(name);
  } else if (*name == '\0') {
    find_behind(Path().add_descriptor(directory).c_str(), argv, path);
  } else {
    path.add_target_of(Path().add_descriptor(directory).c_str()).add("/").add(name);
  }
  const bool goes_to_shim = own_path != nullptr && shim_for(path.c_str(), argv, environment) != nullptr;
  return redirect(goes_to_shim ? kByKernel : starter, path.c_str(), argv, environment);
}

char* with_settings_restored(const char* command) {
  if (own_path == nullptr || command == nullptr || std::getenv(kCatchVariable) != nullptr) return nullptr;
  constexpr std::size_t kLongestEscape = 4;
  const std::size_t room =
      kLongestEscape * (sizeof setting_texts + std::strlen(own_path) + std::strlen(command) + 64);
  auto* restored = static_cast<char*>(std::malloc(room));
  if (restored == nullptr) return nullptr;
  char* end = stpcpy(restored, "export LD_PRELOAD=\"${LD_PRELOAD:+$LD_PRELOAD:}\"");
  end = stpcpy(end, own_path);  // the shim keeps it at a path that needs no quotes
  for (Words setting = settings; *setting != nullptr; ++setting) end = add_quoted(end, *setting);
  add_quoted(stpcpy(end, "; exec /bin/sh -c"), command);
  return restored;
}

}  // namespace shim::hook

/// For a sanitized program that is started where the library cannot step aside, as by the shell that
/// evaluated `env`.
EXPORTED const char* __asan_default_options() { return "verify_asan_link_order=0"; }
