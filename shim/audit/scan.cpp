#include "audit/scan.hpp"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <set>

#include "base/error.hpp"
#include "object/device_code.hpp"
#include "os/files.hpp"

namespace shim::audit {
namespace {

constexpr std::size_t kSniffedBytes = 4096;
constexpr std::size_t kUnpackedAtOnce = 256 << 10;
constexpr const char* kUnknownFormat =
    "not a 64-bit Linux object, library or program, nor a cubin, PTX or fat binary, nor a wheel, .deb, .rpm, "
    "zip or tar file";

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions) {
  const std::string lower = lowercase(name);
  return std::ranges::any_of(extensions,
                             [&](std::string_view extension) { return lower.ends_with(extension); });
}

/// Whether a file that was found, and not named, must be read or refused. Its name counts where its start
/// cannot tell: most zip files are data, and a file may be cut before the end of its first bytes.
bool is_worth_reading(std::string_view path, object::Bytes start) {
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (has_extension(name, {".whl", ".deb", ".rpm", ".conda", ".tar", ".cubin", ".fatbin", ".ptx"}))
    return true;
  if (object::is_zip(start)) return has_extension(name, {".zip", ".egg", ".jar", ".nupkg", ".pt2"});
  if (object::Bytes(ELFMAG).starts_with(start) || object::Bytes("!<arch>").starts_with(start))
    return has_extension(name, {".so", ".o", ".a"}) || has_substring(name, ".so.") ||
           has_substring(name, ".tar.");
  return object::may_hold_device_code(start) || object::is_ar(start) || object::is_archive(start) ||
         object::is_foreign_archive(start);
}

/// Through a nameless file, because one library can be larger than the free memory.
os::Descriptor unpack_member(object::Bytes start, object::ArchiveReader& archive) {
  std::error_code error;
  const fs::path folder = fs::temp_directory_path(error);
  std::string name = (error ? "/tmp" : folder) / "nvcc-shim.XXXXXX";
  os::Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  bool is_written = file && unlink(name.c_str()) == 0;
  for (object::Bytes piece = start; is_written && !piece.empty();) {
    is_written = os::write_all(file.get(), piece);
    if (is_written) piece = archive.read(kUnpackedAtOnce);
  }
  if (!is_written)
    throw Error(cat("cannot unpack it: ", std::strerror(errno), "; set TMPDIR to a directory with room"));
  return file;
}

/// Bare cubins and PTX files hold one image each, so those of one folder are judged together.
void merge_loose_files(std::vector<Binary>& binaries, std::size_t first) {
  std::map<fs::path, std::size_t> folders;
  std::size_t kept = first;
  for (std::size_t i = first; i < binaries.size(); ++i) {
    Binary binary = std::move(binaries[i]);
    if (binary.code[0].stage == object::FatBinary::Stage::loose && binary.code[0].member.empty()) {
      const fs::path path = binary.name;
      binary.code[0].member = path.filename();
      const auto [folder, is_new] = folders.emplace(path.parent_path(), kept);
      if (!is_new) {
        binaries[folder->second].name = path.parent_path() / "*.{cubin,ptx}";
        binaries[folder->second].code.push_back(std::move(binary.code[0]));
        continue;
      }
    }
    binaries[kept++] = std::move(binary);
  }
  binaries.resize(kept);
}

class Scanner {
 public:
  explicit Scanner(const object::ArchiveLimits& limits) : limits_(limits), budget_(limits) {}

  void scan_operand(const std::string& path) {
    const std::size_t binaries_before = scan_.binaries.size();
    const std::size_t unreadable_before = scan_.unreadable.size();
    attempt(path, [&] {
      if (os::is_folder(path)) return scan_folder(path, os::real_path(path));
      const os::MappedFile file(path);
      scan_bytes(path, file.bytes(), Origin::named);
    });
    merge_loose_files(scan_.binaries, binaries_before);
    if (scan_.binaries.size() == binaries_before && scan_.unreadable.size() == unreadable_before)
      scan_.binaries.push_back({path, {}});
  }

  Scan take_scan() { return std::move(scan_); }

 private:
  /// A file that the user named must be one that we can read. One that we found need only have nothing to
  /// hide.
  enum class Origin { named, found };

  template <class Action>
  void attempt(const std::string& name, Action action) {
    try {
      action();
    } catch (const Error& error) {
      scan_.unreadable.push_back({name, error.what()});
    }
  }

  void scan_folder(const fs::path& folder, const fs::path& root) {
    if (access(folder.c_str(), R_OK | X_OK) != 0) throw Error(std::strerror(errno));
    for (const fs::path& entry : os::list_directory(folder)) {
      // A link within the tree would count a library twice, and one to a directory could lead anywhere.
      std::error_code ignored;
      if (fs::is_symlink(entry, ignored) &&
          (os::is_folder(entry) || os::real_path(entry).native().starts_with((root / "").native())))
        continue;
      attempt(entry, [&] {
        if (os::is_folder(entry)) scan_folder(entry, root);
        if (!os::is_plain_file(entry)) return;
        const os::MappedFile file(entry);
        if (is_worth_reading(entry.native(), file.bytes().substr(0, kSniffedBytes)))
          scan_bytes(entry, file.bytes(), Origin::found);
      });
    }
  }

  /// `depth` counts the archives round the file.
  void scan_bytes(const std::string& name, object::Bytes file, Origin origin, int depth = 0) {
    if (object::is_deb(file)) return scan_archive(name, object::deb_payload(file), Origin::named, depth + 1);
    if (object::is_archive(file)) return scan_archive(name, file, origin, depth + 1);
    if (file.empty()) throw Error("the file is empty");
    if (!object::is_ar(file) && !object::may_hold_device_code(file)) throw Error(kUnknownFormat);
    object::FatBinaries code =
        object::is_ar(file) ? read_library(name, file, depth == 0) : object::read_device_code(file);
    if (origin == Origin::named && !object::is_ar(file) && !object::can_read_device_code(file))
      throw Error(kUnknownFormat);
    if (!code.empty()) scan_.binaries.push_back({name, object::after_device_link(std::move(code))});
  }

  object::FatBinaries read_library(const fs::path& library, object::Bytes file, bool may_be_thin) {
    object::FatBinaries code;
    // A thin archive names an inner archive once for each of its members.
    std::set<std::string_view> followed;
    for (const object::LibraryMember& member : object::read_ar(file)) {
      if (!member.content && !may_be_thin) throw Error("a thin archive is of no use away from its members");
      if (!member.content && !followed.insert(member.name).second) continue;
      attempt(cat(library, '(', member.name, ')'), [&] {
        object::FatBinaries found = member.content ? read_member(*member.content)
                                                   : read_thin_member(library.parent_path() / member.name);
        for (object::FatBinary& fat : found)
          code.push_back({std::move(fat.images), fat.stage, fat.offset, std::string(member.name)});
      });
    }
    return code;
  }

  static object::FatBinaries read_member(object::Bytes member) {
    if (object::is_ar(member) || object::is_archive(member) || object::is_foreign_archive(member))
      throw Error("an archive within a static library is not read; unpack it and audit the files");
    return object::may_hold_device_code(member) ? object::read_device_code(member) : object::FatBinaries();
  }

  object::FatBinaries read_thin_member(const fs::path& path) {
    const os::MappedFile file(path);
    return object::is_ar(file.bytes()) ? read_library(path, file.bytes(), false) : read_member(file.bytes());
  }

  void scan_archive(const std::string& name, object::Bytes file, Origin origin, int depth) {
    if (depth == 1) budget_ = object::UnpackingBudget(limits_);
    budget_.check_depth(depth);
    object::ArchiveReader archive(file, budget_);
    while (const auto member = archive.next()) {
      // A compressed file stands for its content.
      const std::string path = member->empty() ? name : cat(name, '/', *member);
      const Origin member_origin = member->empty() ? origin : Origin::found;
      attempt(path, [&] {
        const object::Bytes start = archive.read(kSniffedBytes);
        const bool is_wanted =
            is_worth_reading(member->empty() ? fs::path(name).stem().native() : *member, start);
        if (!is_wanted && member_origin == Origin::named) throw Error(kUnknownFormat);
        if (is_wanted)
          scan_bytes(path, os::MappedFile(unpack_member(start, archive)).bytes(), member_origin, depth);
      });
    }
  }

  object::ArchiveLimits limits_;
  object::UnpackingBudget budget_;
  Scan scan_;
};

}  // namespace

Scan scan_paths(const Strings& paths, const object::ArchiveLimits& limits) {
  Scanner scanner(limits);
  for (const std::string& path : paths) scanner.scan_operand(path);
  return scanner.take_scan();
}

}  // namespace shim::audit
