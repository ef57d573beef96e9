#include "audit/scan.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <map>
#include <set>

#include "audit/device_code.hpp"
#include "audit/mapped_file.hpp"
#include "audit/static_library.hpp"
#include "audit/zip_reader.hpp"

namespace shim {
namespace {

constexpr std::size_t kSniffedBytes = 4096;
constexpr std::size_t kUnpackedAtOnce = 256 << 10;

/// Whether a file that was found, and not named, is worth reading. Most zip files are data.
bool is_worth_reading(std::string_view name, Bytes start) {
  return may_hold_device_code(start) || is_static_library(start) ||
         (is_zip(start) && lowercase(name).ends_with(".whl"));
}

/// Through a nameless file, because one library can be larger than the free memory.
Descriptor unpack_member(Bytes start, ZipReader& zip) {
  std::error_code error;
  const fs::path folder = fs::temp_directory_path(error);
  std::string name = (error ? "/tmp" : folder) / "nvcc-shim.XXXXXX";
  Descriptor file(mkostemp(name.data(), O_CLOEXEC));
  if (file) unlink(name.c_str());
  for (Bytes piece = start; !piece.empty(); piece = zip.read(kUnpackedAtOnce)) {
    if (!file || !write_all(file.get(), piece))
      throw Error(cat("cannot unpack it: ", std::strerror(errno), "; set TMPDIR to a directory with room"));
  }
  return file;
}

/// Bare cubins and PTX files hold one image each, so those of one folder are judged together.
void merge_loose_files(std::vector<Binary>& binaries, std::size_t first) {
  std::map<fs::path, std::size_t> folders;
  std::size_t kept = first;
  for (std::size_t i = first; i < binaries.size(); ++i) {
    Binary binary = std::move(binaries[i]);
    if (binary.code[0].stage == FatBinary::Stage::loose && binary.code[0].member.empty()) {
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
  explicit Scanner(const ZipLimits& limits) : limits_(limits) {}

  void scan_operand(const std::string& path) {
    const std::size_t binaries_before = scan_.binaries.size();
    const std::size_t unreadable_before = scan_.unreadable.size();
    attempt(path, [&] {
      is_folder(path) ? scan_folder(path, real_path(path)) : scan_bytes(path, MappedFile(path).bytes());
    });
    merge_loose_files(scan_.binaries, binaries_before);
    if (scan_.binaries.size() == binaries_before && scan_.unreadable.size() == unreadable_before)
      scan_.binaries.push_back({path, {}});
  }

  Scan take_scan() { return std::move(scan_); }

 private:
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
    for (const fs::path& entry : list_directory(folder)) {
      // A link within the tree would count a library twice, and one to a directory could lead anywhere.
      std::error_code ignored;
      if (fs::is_symlink(entry, ignored) &&
          (is_folder(entry) || real_path(entry).native().starts_with((root / "").native())))
        continue;
      attempt(entry, [&] {
        if (is_folder(entry)) scan_folder(entry, root);
        if (!is_plain_file(entry)) return;
        const MappedFile file(entry);
        if (is_worth_reading(entry.native(), file.bytes().substr(0, kSniffedBytes)))
          scan_bytes(entry, file.bytes());
      });
    }
  }

  void scan_bytes(const std::string& name, Bytes file, int zip_depth = 0) {
    if (is_zip(file)) return scan_zip(name, file, zip_depth + 1);
    if (!is_static_library(file) && !may_hold_device_code(file)) {
      throw Error(
          file.empty()
              ? "the file is empty"
              : "not a 64-bit Linux object, library or program, nor a wheel, cubin, PTX or fat binary");
    }
    FatBinaries code =
        is_static_library(file) ? read_library(name, file, zip_depth == 0) : read_device_code(file);
    if (!code.empty()) scan_.binaries.push_back({name, after_device_link(std::move(code))});
  }

  FatBinaries read_library(const fs::path& library, Bytes file, bool may_be_thin) {
    FatBinaries code;
    std::set<std::string_view>
        followed;  // a thin archive names an inner archive once for each of its members
    for (const LibraryMember& member : read_static_library(file)) {
      if (!member.content && !may_be_thin) throw Error("a thin archive is of no use away from its members");
      if (!member.content && !followed.insert(member.name).second) continue;
      attempt(cat(library, '(', member.name, ')'), [&] {
        FatBinaries found = member.content ? read_member(*member.content)
                                           : read_thin_member(library.parent_path() / member.name);
        for (FatBinary& fat : found)
          code.push_back({std::move(fat.images), fat.stage, fat.offset, std::string(member.name)});
      });
    }
    return code;
  }

  static FatBinaries read_member(Bytes member) {
    return may_hold_device_code(member) ? read_device_code(member) : FatBinaries();
  }

  FatBinaries read_thin_member(const fs::path& path) {
    const MappedFile file(path);
    return is_static_library(file.bytes()) ? read_library(path, file.bytes(), false)
                                           : read_member(file.bytes());
  }

  void scan_zip(const std::string& name, Bytes file, int depth) {
    if (depth == 1) left_ = limits_;
    charge_for_zip(file, depth);
    ZipReader zip(file);
    while (const auto member = zip.next()) {
      const std::string path = cat(name, '/', member->name);
      attempt(path, [&] {
        const Bytes start = zip.read(kSniffedBytes);
        if (is_worth_reading(member->name, start))
          scan_bytes(path, MappedFile(unpack_member(start, zip)).bytes(), depth);
      });
    }
  }

  /// By the directory alone, so that a zip bomb is refused before anything is unpacked.
  void charge_for_zip(Bytes file, int depth) {
    const auto refuse = [](const std::string& excess) {
      throw Error(cat(excess, ", which is the limit; unpack it and audit the directory"));
    };
    if (depth > limits_.depth) refuse(cat("zip files nest more than ", limits_.depth, " deep"));
    ZipReader zip(file);
    if (zip.member_count() > left_.members) refuse(cat("it has more than ", limits_.members, " members"));
    left_.members -= zip.member_count();
    while (const auto member = zip.next()) {
      if (member->size > left_.unpacked) refuse(cat("it unpacks to more than ", limits_.unpacked));
      left_.unpacked.bytes -= member->size.bytes;
    }
  }

  ZipLimits limits_;
  ZipLimits left_;
  Scan scan_;
};

}  // namespace

Scan scan_paths(const Strings& paths, const ZipLimits& limits) {
  Scanner scanner(limits);
  for (const std::string& path : paths) scanner.scan_operand(path);
  return scanner.take_scan();
}

}  // namespace shim
