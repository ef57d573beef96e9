#include "project/sccache.hpp"

#include <unistd.h>

#include <cstring>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "command/gcc.hpp"
#include "cures/overlay.hpp"
#include "gather/machine.hpp"
#include "journal/run_channel.hpp"
#include "os/child.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/probe_cache.hpp"
#include "project/cache_in_front.hpp"
#include "project/compiler_cache.hpp"

namespace shim::project {
namespace {

/// Earlier releases key an object on `nvcc -E`, which shows the source as one target sees it.
constexpr const char* kFirstSoundRelease = "0.9.1";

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

std::optional<std::string> reason_to_avoid_sccache(const fs::path& program, const Work& work) {
  if (broke_down_lately(program)) return out_of_order_warning(program);
  const std::string release = work.cuda_sources > 0 ? sccache_release(program) : "";
  if (release.empty() || strverscmp(release.c_str(), kFirstSoundRelease) >= 0) return std::nullopt;
  return cat("warning: sccache ", release,
             " returns stale objects for CUDA; compiling without it. Use sccache ", kFirstSoundRelease,
             " or later, or ccache");
}

void remember_breakdown(const fs::path& program) { os::write_atomically(breakdown_marker(program), ""); }

passes::Change warn_through_sccache(const passes::Rewrite& rewrite, const gather::Setup& setup) {
  if (!rewrite.command.has("dryrun") || !has_substring(name_of_parent(), "sccache")) return {};
  if (!rewrite.step_edits.empty()) {
    throw Error(
        "a cure has to edit nvcc's intermediate files, but sccache runs nvcc's steps itself; take it away "
        "from before nvcc, and set 'launcher: sccache'");
  }
  std::string messages;
  for (const std::string& note : rewrite.notes) {
    if (note.starts_with("warning:"))
      messages +=
          cat("#pragma message(\"nvcc-shim: ", backslash_escape(without_controls(note), "\\\""), "\")\n");
  }
  const auto root = gather::ThisMachine(setup.toolkit).overlay_root();
  if (messages.empty() || !root || journal::is_under_run()) return {};
  cures::Overlay overlay =
      cures::plan_overlay(*root, {{"warnings.h", cat("#ifndef __CUDA_ARCH__\n", messages, "#endif\n")}});
  return {.rule = "sccache",
          .place = {"the build"},
          .reason = "sccache drops the shim's warnings, so the host compiler prints them",
          .additions = {spell_for(rewrite.command, "pre-include", overlay.files[0].path)},
          .affects_output = false,
          .files = std::move(overlay.files)};
}

EnvironmentChanges variables_for_sccache(const gather::Setup& setup) {
  constexpr const char* kName = "SCCACHE_C_CUSTOM_CACHE_BUSTER";
  constexpr std::string_view kOurPart = "+nvcc-shim-";
  const std::string value = os::variable(kName);
  return {{kName, cat(value.substr(0, value.find(kOurPart)), kOurPart, key_for_caches_in_front(setup))}};
}

}  // namespace shim::project
