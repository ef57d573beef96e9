#include "audit/scan.hpp"

#include <elf.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <set>

#include "base/error.hpp"
#include "object/device_code.hpp"
#include "object/elf.hpp"
#include "os/files.hpp"

namespace shim::audit {
namespace {

constexpr std::size_t kUnpackedAtOnce = 256 << 10;
constexpr const char* kUnknownFormat =
    "not a 64-bit Linux object, library or program, nor a cubin, PTX, fat binary or HIP bundle, nor a wheel, "
    ".deb, .rpm, "
    "zip or tar file";
constexpr const char* kUnreadArchive =
    "an archive of a kind that audit cannot read, or a damaged one; unpack it and audit the directory";

bool has_extension(std::string_view name, std::initializer_list<std::string_view> extensions) {
  const std::string lower = lowercase(name);
  return std::ranges::any_of(extensions,
                             [&](std::string_view extension) { return lower.ends_with(extension); });
}

bool has_compression_suffix(std::string_view name) {
  return has_extension(name, {".gz", ".bz2", ".xz", ".lzma", ".zst", ".zstd", ".lz4", ".lz", ".lzo", ".br"});
}

/// Some formats have no magic, as Brotli has none, and an archive may be encrypted or have lost its start.
bool is_named_as_archive(const fs::path& path, object::Bytes file) {
  const std::string name = path.filename();
  // Unlike a.tar.gpg, a.tar.sha256 is text.
  const auto is_binary = [](unsigned char byte) { return byte == 0 || byte > 0x7f; };
  if (has_extension(path.stem().native(), {".tar"}) && !has_extension(name, {".sig"}) &&
      std::ranges::any_of(file.substr(0, 64), is_binary))
    return true;
  return has_compression_suffix(name) ||
         has_extension(name,
                       {".whl",  ".deb", ".rpm", ".conda", ".zip", ".egg",  ".jar",      ".nupkg", ".pt2",
                        ".pyz",  ".pex", ".tar", ".tgz",   ".tbz", ".tbz2", ".txz",      ".tlz",   ".tzst",
                        ".cpio", ".7z",  ".rar", ".cab",   ".iso", ".dmg",  ".squashfs", ".sqsh"});
}

/// A library may be cut before the end of its first bytes.
bool is_named_as_code(const fs::path& path, object::Bytes file) {
  const std::string name = path.filename();
  if (has_extension(name, {".cubin", ".fatbin", ".ptx"})) return true;
  return (object::Bytes(ELFMAG).starts_with(file) || object::Bytes("!<arch>").starts_with(file)) &&
         (has_extension(name, {".so", ".o", ".a"}) || has_substring(name, ".so."));
}

/// Throws an Error if the first `size` bytes of a file are an archive, or end with one. The rest was read.
void refuse_unread_archive(std::string_view name, object::Bytes file, std::size_t size) {
  const object::Bytes front = file.substr(0, size);
  if (object::starts_as_zip(front))
    throw Error("truncated or damaged: the zip file's directory cannot be read");
  if (object::starts_as_archive(front)) throw Error(kUnreadArchive);
  const bool is_script = front.starts_with("#!") || (has_extension(name, {".run", ".sh", ".shar"}) &&
                                                     !object::may_hold_device_code(file));
  if (is_script ? object::script_has_payload(front) : object::program_has_payload(file, size))
    throw Error("it carries an archive, as an installer does; extract that and audit the directory");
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

/// All of a small member, or else its first kUnpackedAtOnce bytes.
std::string read_start(object::ArchiveReader& archive) {
  constexpr std::size_t kPiece = 16 << 10;
  std::string start;
  while (start.size() < kUnpackedAtOnce) {
    const object::Bytes piece = archive.read(kPiece);
    if (piece.empty()) break;
    start += piece;
  }
  return start;
}

/// Bare cubins and PTX files hold one image each, so those of one folder are judged together.
void merge_loose_files(std::vector<Binary>& binaries, std::size_t first) {
  std::map<fs::path, std::size_t> folders;
  std::size_t kept = first;
  for (std::size_t i = first; i < binaries.size(); ++i) {
    Binary binary = std::move(binaries[i]);
    if (!binary.code.empty() && binary.code[0].stage == object::FatBinary::Stage::loose &&
        binary.code[0].member.empty()) {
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
      scan_bytes({path, path, Origin::named}, file.bytes());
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

  struct Place {
    std::string name;   ///< as it is reported
    fs::path unpacked;  ///< the same, less the suffixes of the compression that was undone
    Origin origin = Origin::found;
    int depth = 0;  ///< counts the archives round the file
  };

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
        scan_bytes({entry, entry}, os::MappedFile(entry).bytes());
      });
    }
  }

  void scan_bytes(const Place& place, object::Bytes file) {
    if (object::is_deb(file))
      return scan_archive({place.name, place.unpacked, Origin::named, place.depth},
                          object::deb_payload(file));
    if (object::is_stream_archive(file)) return scan_archive(place, file);
    if (object::is_ar(file)) return add_binary(place.name, read_library(place.name, file, place.depth == 0));

    // A program with a zip file at its end is both.
    const auto zip = object::find_zip(file);
    if (zip) scan_archive(place, *zip);
    const object::Bytes front = zip ? zip->prefix : file;
    refuse_unread_archive(place.unpacked.native(), file, front.size());
    if (object::may_hold_device_code(front))
      add_binary(place.name, read_code(object::is_elf(file) ? file : front));
    if (zip || object::can_read_device_code(file)) return;

    const bool is_archive = is_named_as_archive(place.unpacked, file);
    if (is_archive || place.origin == Origin::named || is_named_as_code(place.unpacked, file))
      throw Error(file.empty() ? "the file is empty" : is_archive ? kUnreadArchive : kUnknownFormat);
  }

  static Binary read_code(object::Bytes file) {
    return {{}, object::read_device_code(file), object::read_hip_bundles(file)};
  }

  void add_binary(const std::string& name, Binary found) {
    if (!found.empty())
      scan_.binaries.push_back(
          {name, object::after_device_link(std::move(found.code)), std::move(found.hip)});
  }

  Binary read_library(const fs::path& library, object::Bytes file, bool may_be_thin) {
    Binary all;
    // A thin archive names an inner archive once for each of its members.
    std::set<std::string_view> followed;
    for (const object::LibraryMember& member : object::read_ar(file)) {
      if (!member.content && !may_be_thin) throw Error("a thin archive is of no use away from its members");
      if (!member.content && !followed.insert(member.name).second) continue;
      attempt(cat(library, '(', member.name, ')'), [&] {
        Binary found = member.content ? read_member(member.name, *member.content)
                                      : read_thin_member(library.parent_path() / member.name);
        for (object::FatBinary& fat : found.code) {
          fat.member = member.name;
          all.code.push_back(std::move(fat));
        }
        for (object::HipBundle& bundle : found.hip)
          all.hip.push_back({std::move(bundle.targets), std::string(member.name)});
      });
    }
    return all;
  }

  static Binary read_member(std::string_view name, object::Bytes member) {
    if (object::is_ar(member) || object::starts_as_archive(member) ||
        (!object::is_elf(member) && (object::find_zip(member) || is_named_as_archive(name, member))))
      throw Error("an archive within a static library is not read; unpack it and audit the files");
    refuse_unread_archive(name, member, member.size());
    return object::may_hold_device_code(member) ? read_code(member) : Binary();
  }

  Binary read_thin_member(const fs::path& path) {
    const os::MappedFile file(path);
    return object::is_ar(file.bytes()) ? read_library(path, file.bytes(), false)
                                       : read_member(path.native(), file.bytes());
  }

  /// Every member is unpacked, since only its end shows whether it is a zip file.
  template <class Archive>
  void scan_archive(const Place& outer, const Archive& file) {
    const int depth = outer.depth + 1;
    if (depth == 1) budget_ = object::UnpackingBudget(limits_);
    budget_.check_depth(depth);
    object::ArchiveReader archive(file, budget_);
    while (const auto member = archive.next()) {
      Place place{cat(outer.name, '/', *member), *member, Origin::found, depth};
      if (member->empty()) {  // a compressed file stands for its content
        place = {outer.name, outer.unpacked, outer.origin, depth};
        if (has_compression_suffix(place.unpacked.native())) place.unpacked.replace_extension();
      }
      attempt(place.name, [&] {
        const std::string start = read_start(archive);
        if (start.size() < kUnpackedAtOnce) return scan_bytes(place, start);
        scan_bytes(place, os::MappedFile(unpack_member(start, archive)).bytes());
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
