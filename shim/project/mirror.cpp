#include "project/mirror.hpp"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <unistd.h>
#include <set>

#include "base/error.hpp"
#include "cures/table.hpp"
#include "facts/mirror_layout.hpp"
#include "gather/discovery.hpp"
#include "gather/installed_torch.hpp"
#include "gather/mirror_record.hpp"
#include "gather/stable_mirror.hpp"
#include "gather/toolkit.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/planned_files.hpp"
#include "policy/document_cache.hpp"
#include "project/host_defines.hpp"
#include "project/toolkit_links.hpp"
#include "project/upkeep.hpp"

namespace shim::project {
namespace {

void place_link(const fs::path& link, const fs::path& target) {
  std::error_code not_empty;
  if (fs::is_directory(fs::symlink_status(link)) && !fs::remove(link, not_empty))
    throw Error(
        cat(link, " holds files of your own, and must now become a link to ", target, "; move them away"));
  fs::create_directories(link.parent_path());  // open to others, like the toolkit
  os::write_planned({link, target, true});
}

/// The links that an earlier `mirror` may have made here. Any other is the user's.
class EarlierLinks {
 public:
  EarlierLinks(const fs::path& mirror, const gather::Setup& setup) : mirror_(mirror), setup_(setup) {}

  bool has(const fs::path& name) {
    std::error_code absent;
    const fs::path nvcc = fs::read_symlink(mirror_ / gather::kMirroredNvcc, absent);
    const fs::path target = fs::read_symlink(mirror_ / name, absent);
    if (nvcc.empty()) return false;
    if (!os::path_exists(mirror_ / name))
      return target.is_relative() || lies_within(target, nvcc.parent_path().parent_path());
    if (links_.empty() && os::is_program(nvcc)) {
      const Toolkit toolkit = nvcc == setup_.toolkit.nvcc ? setup_.toolkit : gather::probe_toolkit(nvcc);
      Policy policy = setup_.policy;
      policy.host.cccl_headers = {};
      for (const bool with_old_places : {false, true}) {
        policy.compat.value = {with_old_places};
        for (const auto& link : toolkit_links(toolkit, policy)) links_.insert(link);
      }
    }
    return links_.contains({name, target});
  }

 private:
  const fs::path& mirror_;
  const gather::Setup& setup_;
  std::set<std::pair<fs::path, fs::path>> links_;
};

void find_stale_links(const fs::path& mirror, const fs::path& subdirectory, const Links& links,
                      EarlierLinks& earlier, std::vector<fs::path>& stale) {
  for (const fs::path& entry : os::list_directory(mirror / subdirectory)) {
    const fs::path name = subdirectory / entry.filename();
    if (fs::is_symlink(entry)) {
      // One that stands where a directory must come goes in any case, or files would be written through it.
      const auto next = links.upper_bound(name);
      const bool is_in_the_way = next != links.end() && lies_within(next->first, name);
      if (!links.contains(name) && (is_in_the_way || earlier.has(name))) stale.push_back(name);
    } else if (os::is_folder(entry) && name != kRecordDirectory) {
      find_stale_links(mirror, name, links, earlier, stale);
    }
  }
}

/// Takes away the links of an earlier toolkit or policy, and the directories that held only those.
void remove_stale_links(const fs::path& mirror, const Links& links, const gather::Setup& setup) {
  EarlierLinks earlier(mirror, setup);
  std::vector<fs::path> stale;
  find_stale_links(mirror, "", links, earlier, stale);
  for (fs::path& name : stale) {
    for (std::error_code not_empty; !name.empty() && fs::remove(mirror / name, not_empty);)
      name = name.parent_path();
  }
}

/// Meson compares it with what `nvcc --version` says.
void write_version(const fs::path& mirror, const gather::Setup& setup) {
  const ReportedVersion& wish = setup.policy.report_version.value;
  const auto torch = wish.follows_torch ? gather::find_torch() : std::nullopt;
  const std::string text =
      cat("CUDA Version ", torch ? torch->cuda : wish.fixed.value_or(setup.toolkit.version), ".0\n");
  if (os::read_file(mirror / "version.txt") != text) os::write_atomically(mirror / "version.txt", text);
}

void fill(const fs::path& mirror, const gather::Setup& setup) {
  const Toolkit& toolkit = setup.toolkit;
  fs::create_directories(mirror);
  const os::Descriptor lock(open(mirror.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  TEMP_FAILURE_RETRY(flock(lock.get(), LOCK_EX));
  if (!fs::is_empty(mirror) && !fs::is_directory(fs::symlink_status(mirror / kRecordDirectory))) {
    throw Error(cat(mirror, " has other content and is not a mirror; name a new or empty directory"));
  }
  fs::create_directory(mirror / kRecordDirectory);  // marks it as ours, even if we are killed now

  Links links = toolkit_links(toolkit, setup.policy);
  links["bin/nvcc"] = os::own_executable();
  remove_stale_links(mirror, links, setup);
  place_link(mirror / gather::kMirroredNvcc, toolkit.nvcc);
  if (toolkit.is_wrapper) place_link(mirror / gather::kWrappedNvcc, toolkit.bin / "nvcc");
  gather::write_mirror_layers(mirror, setup.layers, setup.policy);
  for (const auto& [name, target] : links) place_link(mirror / name, target);
  if (toolkit.needs_mirror_as_root) os::write_if_different(mirror / kRootedProfile, rooted_profile(toolkit));
  if (!links.contains("version.txt")) write_version(mirror, setup);
}

}  // namespace

fs::path make_mirror(const fs::path& directory, const gather::Setup& setup) {
  cures::check_cures(setup.policy, recall_document);  // before a build starts
  fs::path mirror = os::real_path(directory);
  if (!setup.toolkit.root.empty() && lies_within(mirror, setup.toolkit.root) &&
      setup.toolkit.root != "/usr") {
    throw Error(cat(mirror, " is inside the toolkit, which is never written to; name another directory"));
  }
  try {
    fill(mirror, gather::without_toolkit_layers(setup));
  } catch (const fs::filesystem_error& error) {
    throw Error(
        cat("cannot make the mirror ", mirror, ": ", error.code().message(), " (", error.path1(), ')'));
  }
  return mirror;
}

fs::path make_stable_mirror(const gather::Setup& setup, fs::path mirror) {
  if (mirror.empty()) mirror = gather::stable_mirror_path(setup);
  os::make_private_directories(mirror.parent_path());
  make_mirror(mirror, gather::without_tuning(setup));
  place_link(mirror / gather::kMirroredShim, os::own_executable());
  write_host_defines(mirror, setup.policy);
  utimensat(AT_FDCWD, (mirror / kRecordDirectory).c_str(), nullptr, 0);  // its last use
  return mirror;
}

void add_new_links(const fs::path& mirror, const Toolkit& toolkit, const Policy& policy) {
  if (os::real_path(mirror / gather::kMirroredNvcc) != toolkit.nvcc) return;
  for (const auto& [name, target] : toolkit_links(toolkit, policy)) {
    std::error_code is_there;
    // Never through a link, which leads into the toolkit.
    if (lies_within(os::real_path((mirror / name).parent_path()), os::real_path(mirror)))
      fs::create_symlink(target, mirror / name, is_there);
  }
}

fs::path record_tuning(const fs::path& mirror, const gather::Setup& setup) {
  if (std::ranges::none_of(setup.layers, gather::is_tuning)) return {};
  const Layers layers = gather::without_toolkit_layers(setup).layers;
  fs::path record = gather::tuned_record_of(mirror, layers);
  os::make_private_directories(record.parent_path());
  os::remove_older_than(kUnusedLasts, record.parent_path());
  if (!os::write_atomically(record, gather::format_mirror_record(layers)))
    throw Error(cat("cannot write ", record));
  return record;
}

gather::Setup setup_of_mirror(const fs::path& mirror) {
  Layers layers = gather::read_mirror_layers(mirror);
  Policy policy = load_policy(layers);
  const fs::path nvcc = gather::find_named_nvcc(mirror / gather::kMirroredNvcc, cat("the mirror ", mirror));
  return {std::move(layers), std::move(policy), gather::probe_toolkit(os::real_path(nvcc)), nvcc, mirror};
}

}  // namespace shim::project
