#include "os/preload.hpp"

#include <sys/statvfs.h>

#include "base/digest.hpp"
#include "hook/programs.hpp"
#include "os/environment.hpp"
#include "os/invocation.hpp"

namespace shim::os {

std::string_view intercept_library();  // generated from the built library

namespace {

constexpr std::string_view kLibraryPrefix = "libnvcc-shim-";

bool can_hold_code(const fs::path& directory) {
  struct statvfs mount {};
  return statvfs(nearest_existing(directory).c_str(), &mount) == 0 && (mount.f_flag & ST_NOEXEC) == 0;
}

/// LD_PRELOAD less any release of our libraries.
Strings other_preloads() {
  const std::string libraries = variable("LD_PRELOAD");
  Strings others;
  for (const std::string_view library : split(libraries, ": ")) {
    if (!has_substring(library, cat('/', kLibraryPrefix))) others.emplace_back(library);
  }
  return others;
}

std::optional<std::string> preload_value(const Strings& libraries) {
  return libraries.empty() ? std::nullopt : std::optional(join(libraries, ":"));
}

}  // namespace

std::optional<PlannedFile> plan_library(std::string_view bytes, Storage storage) {
  auto directory = plain_directory(storage, "libraries");
  if (!directory || !can_hold_code(*directory)) {
    directory = private_temporary_directory();
    if (!directory || !can_hold_code(*directory)) return std::nullopt;
  }
  return PlannedFile{*directory / cat(kLibraryPrefix, digest(bytes).substr(0, 16), ".so"),
                     std::string(bytes)};
}

EnvironmentChanges preloading(const fs::path& library) {
  Strings libraries = other_preloads();
  libraries.push_back(library);
  return {{"LD_PRELOAD", preload_value(libraries)}};
}

std::optional<Preload> plan_preload(std::string_view mode) {
  // A shell keeps the path that `env` gave it, and must not lose the file with a cleared cache.
  auto library =
      plan_library(intercept_library(), mode == hook::kCatchSteps ? Storage::cache : Storage::state);
  if (!library) return std::nullopt;
  EnvironmentChanges environment = preloading(library->path);
  environment.insert({{hook::kCatchVariable, std::string(mode)}, {hook::kProgramVariable, own_executable()}});
  return Preload{std::move(*library), std::move(environment)};
}

EnvironmentChanges without_preload() {
  if (variable(hook::kCatchVariable).empty()) return {};
  return {{"LD_PRELOAD", preload_value(other_preloads())}, {hook::kCatchVariable, hook::kCatchNothing}};
}

Invocation redirected(Invocation command) {
  const auto mode = command.environment.find(hook::kCatchVariable);
  if (mode == command.environment.end() || !mode->second) return command;
  const fs::path path = find_program_for(command).value_or(command.argv[0]);
  if (hook::is_caught(mode->second->c_str(), path.c_str())) {
    command.argv.insert(command.argv.begin(), {own_executable(), hook::kCaughtFlag, path});
  } else if (hook::kind_of(path.c_str()) == hook::Kind::refuses_library) {
    command.environment["LD_PRELOAD"] = preload_value(other_preloads());
  }
  return command;
}

bool is_out_of_reach(const fs::path& program) {
  if (real_path(program) == own_executable()) return false;  // it needs no library to be seen
  const hook::Kind kind = hook::kind_of(program.c_str());
  return kind == hook::Kind::statically_linked || kind == hook::Kind::refuses_library;
}

}  // namespace shim::os
