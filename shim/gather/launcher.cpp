#include "gather/launcher.hpp"

#include <unistd.h>

#include "base/digest.hpp"
#include "gather/discovery.hpp"
#include "os/child.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/probe_cache.hpp"

namespace shim::gather {
namespace {

std::string sccache_release(const fs::path& program) {
  return os::cached(cat("the release of ", program), [&]() -> os::Finding {
    const os::Captured answer = os::capture({{program, "--version"}});
    if (answer.status != 0) return {};
    return {std::string(text_after(answer.output, "sccache ", " \n")), {program}};
  });
}

/// Other settings may well work.
fs::path breakdown_marker(const fs::path& program) {
  std::string settings = cat(program, os::variable("HOME"));
  for (char** entry = environ; *entry != nullptr; ++entry) {
    if (std::string_view(*entry).starts_with("SCCACHE_")) settings += *entry;
  }
  const auto directory = os::runtime_directory();
  return directory ? *directory / cat("down.", fingerprint(settings)) : fs::path();
}

bool broke_down_lately(const fs::path& program) {
  std::error_code never;
  const auto time = fs::last_write_time(breakdown_marker(program), never);
  return !never && fs::file_time_type::clock::now() < time + std::chrono::minutes(1);
}

}  // namespace

std::optional<Launcher> find_launcher(const std::string& name) {
  const auto program = os::find_program(name);
  if (!program || is_shim(*program)) return std::nullopt;
  // Any other program may well be a script that runs ccache.
  if (!has_substring(program->filename().native(), "sccache")) return Launcher{*program};
  return Launcher{*program, true, sccache_release(*program), broke_down_lately(*program)};
}

bool is_out_of_order(const Launcher& launcher, const Invocation& through_cache) {
  const auto directory = os::runtime_directory();
  if (!directory) return false;
  // An empty source takes the cache through all of its own work, in a few milliseconds.
  const fs::path source = *directory / "empty.c";
  const fs::path object = *directory / cat("empty.", getpid(), ".o");
  if (!os::is_plain_file(source)) os::write_atomically(source, "");
  const auto compiles = [&](Strings words) {
    words.insert(words.end(), {"-c", source, "-o", object});
    return os::capture({std::move(words), through_cache.environment}).status == 0;
  };
  const std::string& nvcc = through_cache.argv[1];
  const bool is_broken = !compiles({launcher.program, nvcc}) && compiles({nvcc});
  unlink(object.c_str());
  if (is_broken && launcher.has_server) os::write_atomically(breakdown_marker(launcher.program), "");
  return is_broken;
}

}  // namespace shim::gather
