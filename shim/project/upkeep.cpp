#include "project/upkeep.hpp"

#include "base/digest.hpp"
#include "gather/discovery.hpp"
#include "gather/mirror_record.hpp"
#include "os/files.hpp"
#include "os/planned_files.hpp"
#include "project/host_defines.hpp"
#include "project/mirror.hpp"

namespace shim::project {
namespace {

/// In a mirror: a link to each tree that was configured with it.
constexpr const char* kTrees = ".nvcc-shim/trees";

/// Which trees need a mirror of the first release is not known, so those stay.
bool is_abandoned(const fs::path& mirror) {
  std::error_code absent;
  const auto last_use = fs::last_write_time(mirror / gather::kRecordDirectory, absent);
  return last_use < fs::file_time_type::clock::now() - kUnusedLasts && is_stable_mirror(mirror) &&
         std::ranges::none_of(os::list_directory(mirror / kTrees), os::is_folder);
}

}  // namespace

PlannedFile mark_of_use(const fs::path& directory) {
  const auto today = std::chrono::floor<std::chrono::days>(std::chrono::system_clock::now());
  return {directory / "used", cat(today.time_since_epoch().count(), '\n')};
}

PlannedFile hold_for_tree(const fs::path& mirror, const fs::path& tree) {
  return {mirror / kTrees / fingerprint(tree.native()), tree, true};
}

PlannedFiles backup_of(const fs::path& mirror, const fs::path& backups) {
  const fs::path copy = backups / mirror.filename();
  PlannedFiles files = {{gather::record_of(copy), os::read_file(gather::record_of(mirror)).value_or("")},
                        {copy / gather::kMirroredNvcc, os::real_path(mirror / gather::kMirroredNvcc), true}};
  if (os::path_exists(mirror / gather::kWrappedNvcc))
    files.push_back({copy / gather::kWrappedNvcc, os::real_path(mirror / gather::kWrappedNvcc), true});
  for (const fs::path& policy : os::list_directory(gather::copies_of(mirror)))
    files.push_back({gather::copies_of(copy) / policy.filename(), os::read_file(policy).value_or("")});
  return files;
}

std::vector<fs::path> restore_mirrors(const fs::path& backups) {
  std::vector<fs::path> restored;
  for (const fs::path& copy : os::list_directory(backups)) {
    const fs::path mirror = mirrors_directory() / copy.filename();
    if (gather::is_mirror(mirror) || !os::is_program(copy / gather::kMirroredNvcc)) continue;
    restored.push_back(make_stable_mirror(setup_of_mirror(copy), mirror));
  }
  return restored;
}

void prune_state() {
  const fs::path state = mirrors_directory().parent_path();
  for (const fs::path& mirror : os::list_directory(mirrors_directory())) {
    std::error_code left_for_next_time;
    if (is_abandoned(mirror)) fs::remove_all(mirror, left_for_next_time);  // links are not followed
  }
  for (const char* kind : {"overlays", "libraries"}) os::remove_older_than(kUnusedLasts, state / kind);
}

}  // namespace shim::project
