#include "project/upkeep.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <set>

#include "base/digest.hpp"
#include "facts/mirror_layout.hpp"
#include "gather/discovery.hpp"
#include "gather/mirror_record.hpp"
#include "gather/stable_mirror.hpp"
#include "os/files.hpp"
#include "os/planned_files.hpp"
#include "project/cmake.hpp"
#include "project/mirror.hpp"

namespace shim::project {
namespace {

/// In a mirror: a link to each tree that was configured with it.
constexpr const char* kTrees = ".nvcc-shim/trees";

/// Which trees need a mirror of the first release is not known, so those stay.
bool is_abandoned(const fs::path& mirror) {
  std::error_code absent;
  const auto last_use = fs::last_write_time(mirror / kRecordDirectory, absent);
  return last_use < fs::file_time_type::clock::now() - kUnusedLasts && gather::is_stable_mirror(mirror) &&
         std::ranges::none_of(os::list_directory(mirror / kTrees), os::is_folder);
}

/// For a probe of a build system: the top of the build tree.
fs::path tree_being_configured() {
  const std::string here = cat(os::real_path("."), '/');
  return here.substr(0, std::min({here.find("/CMakeFiles/"), here.find("/meson-private/"), here.size() - 1}));
}

void mark_use(const fs::path& directory) { utimensat(AT_FDCWD, directory.c_str(), nullptr, 0); }

}  // namespace

PlannedFiles backup_of(const fs::path& mirror, const fs::path& backups) {
  const fs::path copy = backups / mirror.filename();
  PlannedFiles files = {{record_of(copy), os::read_file(record_of(mirror)).value_or("")},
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
    const fs::path mirror = gather::mirrors_directory() / copy.filename();
    if (gather::is_mirror(mirror) || !os::is_program(copy / gather::kMirroredNvcc)) continue;
    restored.push_back(make_stable_mirror(setup_of_mirror(copy), mirror));
  }
  return restored;
}

std::vector<fs::path> trees_configured_with(const fs::path& prefix) {
  constexpr const char* kRecords[] = {"CMakeCache.txt", "meson-private/coredata.dat", "config.status"};
  std::vector<fs::path> trees;
  for (const fs::path& mirror : os::list_directory(gather::mirrors_directory())) {
    if (!lies_within(os::real_path(mirror / gather::kMirroredNvcc), prefix)) continue;
    for (const fs::path& link : os::list_directory(mirror / kTrees)) {
      // A probe may have run elsewhere, and a tree may have been configured afresh.
      const auto names_mirror = [&](const char* file) {
        return has_substring(os::read_file(link / file).value_or(""), mirror.filename().native());
      };
      if (std::ranges::any_of(kRecords, names_mirror)) trees.push_back(os::real_path(link));
    }
  }
  return trees;
}

void prune_state() {
  const fs::path state = gather::mirrors_directory().parent_path();
  for (const fs::path& mirror : os::list_directory(gather::mirrors_directory())) {
    std::error_code left_for_next_time;
    if (is_abandoned(mirror)) fs::remove_all(mirror, left_for_next_time);  // links are not followed
  }
  for (const char* kind : {"overlays", "libraries"}) os::remove_older_than(kUnusedLasts, state / kind);
}

void keep_from_pruning(const plan::Plan& plan) {
  const Facts& facts = *plan.rewrite.facts;
  if (const auto overlays = plan.files.empty() ? std::nullopt : facts.directory(Area::overlays)) {
    std::set<fs::path> in_use;
    for (const PlannedFile& file : plan.files) {
      if (lies_within(file.path, *overlays))
        in_use.insert(*overlays / *file.path.lexically_relative(*overlays).begin());
    }
    std::ranges::for_each(in_use, mark_use);
  }
  const auto mirrors = facts.mirrors().in_force;
  if (mirrors.empty() || !facts.is_stable(mirrors.front())) return;
  const fs::path& mirror = mirrors.front();
  mark_use(mirror / kRecordDirectory);
  if (!plan.rewrite.is_probe()) return;
  const fs::path tree = tree_being_configured();
  PlannedFiles files = backup_for_cmake(mirror, tree);
  files.push_back({mirror / kTrees / fingerprint(tree.native()), tree, true});
  os::write_where_possible(files);
}

}  // namespace shim::project
