#include "project/stamps.hpp"

#include "base/error.hpp"
#include "gather/mirror_record.hpp"
#include "os/files.hpp"
#include "plan/dependencies.hpp"
#include "policy/keys.hpp"

namespace shim::project {
namespace {

fs::file_time_type long_ago() {
  return std::chrono::file_clock::from_sys(std::chrono::sys_seconds(std::chrono::seconds(1)));
}

std::optional<plan::StampRecord> read_stamp_record(const fs::path& stamp) {
  return plan::parse_stamp_record(os::read_file(cat(stamp, plan::kRecordEnding)).value_or(""));
}

/// That of a compile in the tree, with `layers` in its environment. None if the tree's policy is broken.
std::optional<std::string> digest_under(const Layers& layers, const plan::StampRecord& record) {
  try {
    Layers all = configuration_layers();
    for (const Layers& more :
         {record.mirror.empty() ? Layers() : gather::read_mirror_layers(record.mirror), layers})
      all.insert(all.end(), more.begin(), more.end());
    return output_digest(load_policy(all), *record.dialect);
  } catch (const Error&) {
    return std::nullopt;  // a compile will say what is wrong
  }
}

/// Those under a directory that the command names, if there are any, or else those around the working one.
std::vector<std::pair<fs::path, plan::StampRecord>> stamps_of_build(const fs::path& stamps,
                                                                    const BuildCommand& build) {
  std::vector<std::pair<fs::path, plan::StampRecord>> named;
  std::vector<std::pair<fs::path, plan::StampRecord>> near;
  const fs::path here = os::real_path(".");
  for (const fs::path& file : os::list_directory(stamps)) {
    const fs::path stamp = fs::path(file).replace_extension();
    const auto record = file.extension() == plan::kRecordEnding ? read_stamp_record(stamp) : std::nullopt;
    if (!record) continue;
    const fs::path& directory = record->directory;
    if (!os::is_folder(directory)) {
      std::error_code gone;
      for (const fs::path& path : {stamp, file, fs::path(cat(stamp, plan::kObjectsEnding))})
        fs::remove_all(path, gone);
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

RenewedStamps::RenewedStamps(const fs::path& stamps, const Layers& layers, const BuildCommand& build) {
  std::map<std::pair<fs::path, const Dialect*>, std::optional<std::string>>
      digests;  // a tree has many directories
  for (const auto& [stamp, record] : stamps_of_build(stamps, build)) {
    const auto [known, is_new] = digests.try_emplace({record.mirror, record.dialect});
    if (is_new) known->second = digest_under(layers, record);
    const std::optional<std::string>& wanted = known->second;
    std::error_code absent;
    const auto time = fs::last_write_time(stamp, absent);
    if (wanted) age_objects(stamp, *wanted);
    if (!wanted || *wanted == record.digest || !os::write_atomically(stamp, *wanted)) continue;
    // An edit to the tree's own policy counts also for a build without `run`.
    if (!absent && (record.mirror.empty() || digest_under({}, record) == record.digest))
      renewals_.push_back({stamp, record.digest, time});
  }
}

void RenewedStamps::age_objects(const fs::path& stamp, const std::string& digest) {
  for (const fs::path& note : os::list_directory(cat(stamp, plan::kObjectsEnding))) {
    std::error_code error;
    const std::string text = fs::read_symlink(note, error);
    if (error || text.starts_with(digest)) continue;
    const fs::path object = text.substr(std::min(digest.size(), text.size()));
    const auto time = fs::last_write_time(object, error);
    if (error) {
      fs::remove(note, error);
    } else if (has_substring(object.native(), "/build/temp.device_objects/")) {
      fs::remove(object, error);  // CuPy goes by the time of the last change of any kind, which ageing renews
    } else if (aged_.emplace(object, Aged{note, text, time}).second) {
      fs::last_write_time(object, long_ago(), error);
    }
  }
}

void RenewedStamps::set_back_unused() const {
  for (const auto& [object, aged] : aged_) {
    std::error_code gone;
    if (fs::last_write_time(object, gone) == long_ago()) {
      fs::last_write_time(object, aged.time, gone);
    } else if (fs::read_symlink(aged.note, gone) == aged.text) {
      fs::remove(aged.note, gone);  // it was made again with a stamp, or by a compiler cache
    }
  }
  for (const Renewal& renewal : renewals_) {
    const auto record = read_stamp_record(renewal.stamp);
    std::error_code stays_new;
    if (record && record->digest == renewal.built_under &&
        os::write_atomically(renewal.stamp, renewal.built_under))
      fs::last_write_time(renewal.stamp, renewal.time, stays_new);
  }
}

}  // namespace shim::project
