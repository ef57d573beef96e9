#include "project/stamps.hpp"

#include "base/digest.hpp"
#include "base/error.hpp"
#include "gather/mirror_record.hpp"
#include "hook/protocol.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "project/compiler_cache.hpp"
#include "project/configure_probe.hpp"
#include "project/host_defines.hpp"

namespace shim::project {
namespace {

constexpr std::string_view kStampHeading = "nvcc-shim stamp 1";
constexpr std::string_view kRecordEnding = ".built";

struct StampRecord {
  Driver driver;
  std::string digest;
  fs::path directory;
  fs::path mirror;  ///< that the tree holds on to, if it does
};

std::string format_stamp_record(const StampRecord& record) {
  return cat(kStampHeading, '\0', record.driver == Driver::host ? "host" : "nvcc", '\0', record.digest, '\0',
             record.directory, '\0', record.mirror);
}

std::optional<StampRecord> read_stamp_record(const fs::path& stamp) {
  const std::string text = os::read_file(cat(stamp, kRecordEnding)).value_or("");
  auto fields = split(text, {"\0", 1});
  if (fields.size() < 4 || fields[0] != kStampHeading) return std::nullopt;
  fields.resize(5);
  return StampRecord{fields[1] == "host" ? Driver::host : Driver::nvcc, std::string(fields[2]), fields[3],
                     fields[4]};
}

/// The output of CMake or Meson, whose dependency files no user reads.
bool is_in_generated_tree(std::string_view output) {
  return has_substring(output, "CMakeFiles/") || has_substring(output, ".p/");
}

bool is_users_own(const gather::Setup& setup) {
  return !setup.policy.files.empty() || std::ranges::any_of(setup.layers, [](const Layer& layer) {
    return layer.kind != Layer::Kind::optional_file && !layer.text.starts_with("toolkit=");
  });
}

std::string for_makefile(std::string_view name) {
  return replace_all(backslash_escape(name, " #"), "$", "$$");
}

std::optional<fs::path> dependency_file_of(const passes::Rewrite& rewrite) {
  const Command& command = rewrite.command;
  const std::string output = output_of(command);
  if (rewrite.work.sources != 1 || command.has("dryrun") || is_configure_probe(rewrite)) return std::nullopt;
  if (output.ends_with(".NVCC-depend")) return output;  // FindCUDA's
  if (!writes_dependencies(command) || output.starts_with("bazel-out/")) return std::nullopt;
  if (const Argument* named = command.last("dependency-output")) {
    const bool is_stream = named->value == "-" || named->value.starts_with("/dev/");
    return is_stream ? std::nullopt : std::optional<fs::path>(named->value);
  }
  if (!stops_at_objects(command) || rewrite.work.includes(Phase::preprocess)) return std::nullopt;
  return (output.empty() ? fs::path(rewrite.work.inputs[0]).filename() : fs::path(output))
      .replace_extension(".d");
}

std::optional<fs::path> plan_stamp(const passes::Rewrite& rewrite, const gather::Setup& setup,
                                   PlannedFiles& files) {
  const auto mirrors = gather::mirrors_in_force(setup.mirror);
  const std::string output = output_of(rewrite.command);
  // A policy that the build gives to single calls is not that of its directory.
  const bool is_own_to_call =
      !os::variable("NVCC_SHIM_POLICY").empty() || !os::variable("NVCC_SHIM_TARGETS").empty();
  if (mirrors.empty() || is_own_to_call || !std::ranges::all_of(mirrors, is_stable_mirror))
    return std::nullopt;
  if (!is_in_generated_tree(output) && !is_users_own(setup)) return std::nullopt;

  const Driver driver = rewrite.command.driver;
  const bool holds_mirror = setup.mirror && (has_substring(output, "CMakeFiles/") ||
                                             *setup.mirror != os::variable(hook::kMirrorVariable));
  StampRecord record{driver, {}, os::real_path("."), holds_mirror ? *setup.mirror : fs::path()};
  const fs::path stamp = stamps_beside(mirrors.front()) / fingerprint(format_stamp_record(record));
  record.digest = gather::output_digest(setup.policy, driver);

  // A new stamp is a link to an older file, as Ninja takes any that is newer than the command for an edit.
  if (!os::path_exists(stamp)) {
    files.push_back({stamp, gather::record_of(mirrors.front()), true});
  } else if (const auto last = read_stamp_record(stamp); last && last->digest != record.digest) {
    files.push_back({stamp, record.digest});
  }
  files.push_back({cat(stamp, kRecordEnding), format_stamp_record(record)});
  return stamp;
}

/// That of a compile in the tree, with `layers` in its environment. None if the tree's policy is broken.
std::optional<std::string> digest_under(const Layers& layers, const StampRecord& record) {
  try {
    Layers all = configuration_layers();
    for (const Layers& more :
         {record.mirror.empty() ? Layers() : gather::read_mirror_layers(record.mirror), layers})
      all.insert(all.end(), more.begin(), more.end());
    return gather::output_digest(load_policy(all), record.driver);
  } catch (const Error&) {
    return std::nullopt;  // a compile will say what is wrong
  }
}

/// Those under a directory that the command names, if there are any, or else those around the working one.
std::vector<std::pair<fs::path, StampRecord>> stamps_of_build(const fs::path& stamps,
                                                              const BuildCommand& build) {
  std::vector<std::pair<fs::path, StampRecord>> named;
  std::vector<std::pair<fs::path, StampRecord>> near;
  const fs::path here = os::real_path(".");
  for (const fs::path& file : os::list_directory(stamps)) {
    const fs::path stamp = fs::path(file).replace_extension();
    const auto record = file.extension() == kRecordEnding ? read_stamp_record(stamp) : std::nullopt;
    if (!record) continue;
    const fs::path& directory = record->directory;
    if (!os::is_folder(directory)) {
      std::error_code gone;
      for (const fs::path& path : {stamp, file}) fs::remove(path, gone);
    } else if (std::ranges::any_of(build.named_directories(),
                                   [&](const fs::path& one) { return lies_within(directory, one); })) {
      named.emplace_back(stamp, *record);
    } else if (lies_within(directory, here) || lies_within(here, directory)) {
      near.emplace_back(stamp, *record);
    }
  }
  return named.empty() ? near : named;
}

}  // namespace

std::optional<OutputEdit> plan_dependencies(const passes::Rewrite& rewrite, const gather::Setup& setup,
                                            PlannedFiles& files) {
  const auto file = dependency_file_of(rewrite);
  if (!file) return std::nullopt;
  std::vector<fs::path> ours;
  for (const PlannedFile& planned : files) ours.push_back(planned.path);
  const auto stamp = plan_stamp(rewrite, setup, files);
  if (stamp) ours.push_back(*stamp);
  // With a rule of its own, a file that is gone leads to a rebuild, and not to an error. CMake writes such
  // rules itself, and reads only the first of a file; 3.22 none, if there are more.
  if (has_substring(file->native(), "CMakeFiles/")) ours.clear();
  if (!stamp && ours.empty()) return std::nullopt;
  return OutputEdit{
      .reason = "its dependency file is told of the shim's own files, so that a new policy rebuilds it",
      .addition = join(ours, "", [](const fs::path& path) { return for_makefile(path.native()) + ":\n"; }),
      .file = *file,
      .line_ending = stamp ? cat(" \\\n ", *stamp) : ""};
}

RenewedStamps::RenewedStamps(const fs::path& stamps, const Layers& layers, const BuildCommand& build) {
  std::map<std::pair<fs::path, Driver>, std::optional<std::string>> digests;  // a tree has many directories
  for (const auto& [stamp, record] : stamps_of_build(stamps, build)) {
    const auto [known, is_new] = digests.try_emplace({record.mirror, record.driver});
    if (is_new) known->second = digest_under(layers, record);
    const std::optional<std::string>& wanted = known->second;
    std::error_code absent;
    const auto time = fs::last_write_time(stamp, absent);
    if (!wanted || *wanted == record.digest || !os::write_atomically(stamp, *wanted)) continue;
    // An edit to the tree's own policy counts also for a build without `run`.
    if (!absent && (record.mirror.empty() || digest_under({}, record) == record.digest))
      renewals_.push_back({stamp, record.digest, time});
  }
}

void RenewedStamps::set_back_unused() const {
  for (const Renewal& renewal : renewals_) {
    const auto record = read_stamp_record(renewal.stamp);
    std::error_code stays_new;
    if (record && record->digest == renewal.built_under &&
        os::write_atomically(renewal.stamp, renewal.built_under))
      fs::last_write_time(renewal.stamp, renewal.time, stays_new);
  }
}

fs::path stamps_beside(const fs::path& mirror) { return mirror.parent_path().parent_path() / "stamps"; }

}  // namespace shim::project
