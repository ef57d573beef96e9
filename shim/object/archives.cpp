#include "object/archives.hpp"

#include <ar.h>
#include <archive.h>
#include <archive_entry.h>

#include <climits>
#include <clocale>

#include "base/error.hpp"
#include "base/text.hpp"

namespace shim::object {
namespace {

constexpr std::string_view kThinMagic = "!<thin>\n";
constexpr std::size_t kStreamPiece = 256 << 10;
constexpr std::int64_t kTarBlock = 512;
constexpr const char* kMoreFollows =
    "more follows the end of the archive; unpack all of it and audit the directory";

std::uint64_t leading_number(std::string_view field) {
  std::uint64_t number = 0;
  if (std::from_chars(field.data(), field.data() + field.size(), number).ec != std::errc())
    throw Error("damaged: a member's header lacks a number");
  return number;
}

std::string_view name_up_to(Bytes text, char end) {
  text = text.substr(0, PATH_MAX);
  text = text.substr(0, text.find(end));
  return text.substr(0, text.size() - (text.ends_with('/') ? 1 : 0));
}

/// A long name is "/OFFSET" into a table, or in BSD's format "#1/SIZE" and stands before the content.
LibraryMember name_member(std::string_view field, Bytes long_names, std::optional<Bytes> content) {
  if (field.starts_with('/')) {
    const std::uint64_t offset = leading_number(field.substr(1));
    slice(long_names, offset, 1, "the table of member names");
    return {name_up_to(long_names.substr(offset), '\n'), content};
  }
  if (field.starts_with("#1/") && content) {
    const Bytes name = slice(*content, 0, leading_number(field.substr(3)), "a member's name");
    return {name_up_to(name, '\0'), content->substr(name.size())};
  }
  return {name_up_to(field, '/'), content};
}

/// A library that is cut between two members looks whole, but for its index: big-endian numbers of `width`
/// bytes, a count and then where each symbol's member starts.
void check_symbol_index(Bytes index, std::uint64_t width, Bytes file) {
  const auto number = [&](std::uint64_t position) {
    std::uint64_t value = 0;
    for (const char byte : slice(index, position * width, width, "the index of symbols"))
      value = value << 8U | static_cast<unsigned char>(byte);
    return value;
  };
  for (std::uint64_t symbol = index.empty() ? 0 : number(0); symbol > 0; --symbol) {
    if (number(symbol) >= file.size()) throw Error("truncated: its index names a member that is missing");
  }
}

[[noreturn]] void refuse_excess(const std::string& excess) {
  throw Error(cat(excess, ", which is the limit; unpack it and audit the directory"));
}

[[noreturn]] void fail_to_unpack(archive* reader) {
  const char* reason = archive_error_string(reader);
  throw Error(
      cat("truncated or damaged, so it cannot be unpacked", reason != nullptr ? cat(": ", reason) : ""));
}

/// The next header, or null at the end. libarchive drops a name that the locale cannot spell.
archive_entry* next_header(archive* reader) {
  static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
  const locale_t before = uselocale(utf8);
  archive_entry* entry = nullptr;
  const int status = archive_read_next_header(reader, &entry);
  uselocale(before);
  if (status == ARCHIVE_EOF) return nullptr;
  if (status != ARCHIVE_OK && status != ARCHIVE_WARN) fail_to_unpack(reader);
  return entry;
}

std::uint64_t declared_size(archive_entry* entry) {
  return static_cast<std::uint64_t>(archive_entry_size(entry));
}

/// Of several hard links to a file, one has the content.
bool has_content(archive_entry* entry) {
  if (archive_entry_filetype(entry) == AE_IFLNK) return false;
  const bool is_link = archive_entry_hardlink(entry) != nullptr || archive_entry_nlink(entry) > 1;
  return declared_size(entry) > 0 || (archive_entry_filetype(entry) == AE_IFREG && !is_link);
}

}  // namespace

bool is_ar(Bytes start) { return start.starts_with(ARMAG) || start.starts_with(kThinMagic); }

bool is_deb(Bytes start) { return start.starts_with(ARMAG "debian-binary"); }

std::vector<LibraryMember> read_ar(Bytes file) {
  std::vector<LibraryMember> members;
  Bytes long_names;
  for (std::uint64_t at = SARMAG; at < file.size(); at += at % 2) {
    const Bytes header = slice(file, at, sizeof(ar_hdr), "a member's header");
    if (!header.ends_with(ARFMAG)) throw Error("damaged: a member's header is out of place");
    at += header.size();
    const std::string_view name = trim(header.substr(0, sizeof ar_hdr::ar_name));
    const bool is_table = name == "/" || name == "//" || name == "/SYM64/";
    std::optional<Bytes> content;
    if (is_table || !file.starts_with(kThinMagic)) {
      const Bytes size = header.substr(offsetof(ar_hdr, ar_size), sizeof ar_hdr::ar_size);
      content = slice(file, at, leading_number(size), "a member");
      at += content->size();
    }
    if (name == "//") long_names = *content;
    if (name == "/" || name == "/SYM64/") check_symbol_index(*content, name == "/" ? 4 : 8, file);
    if (!is_table) members.push_back(name_member(name, long_names, content));
  }
  return members;
}

Bytes deb_payload(Bytes file) {
  for (const LibraryMember& member : read_ar(file)) {
    if (member.content && trim(member.name).starts_with("data.tar")) return *member.content;
  }
  throw Error("truncated or damaged: the package has no data.tar");
}

void UnpackingBudget::check_depth(int depth) const {
  if (depth > limits_.depth) refuse_excess(cat("archives nest more than ", limits_.depth, " deep"));
}

void UnpackingBudget::spend(std::uint64_t members, std::uint64_t bytes) {
  if (members > limits_.members - members_)
    refuse_excess(cat("it has more than ", limits_.members, " members"));
  if (bytes > limits_.unpacked.bytes - bytes_)
    refuse_excess(cat("it unpacks to more than ", limits_.unpacked));
  members_ += members;
  bytes_ += bytes;
}

ArchiveReader::ArchiveReader(const Zip& zip, UnpackingBudget& budget)
    : budget_(budget), members_(nullptr, archive_read_free) {
  if (zip.archive.empty()) return;
  const Handle directory = open_zip(zip.archive);
  while (archive_entry* entry = next_header(directory.get())) budget_.spend(1, declared_size(entry));
  members_ = open_zip(zip.archive);
}

ArchiveReader::ArchiveReader(Bytes file, UnpackingBudget& budget)
    : budget_(budget), is_rpm_(is_rpm(file)), members_(new_handle()) {
  const Bytes frames = after_skippable_frames(file);
  if (frames.empty()) throw Error("truncated: it has only skippable frames");
  open_stream(frames);
}

std::int64_t ArchiveReader::Stream::advance() {
  const la_ssize_t count = archive_read_data(decompressor.get(), buffer.data(), buffer.size());
  if (count <= 0) return count;
  const std::size_t last = buffer.find_last_not_of('\0', static_cast<std::size_t>(count) - 1);
  if (last != std::string::npos) padding_at = size + static_cast<std::int64_t>(last) + 1;
  size += count;
  return count;
}

ArchiveReader::Handle ArchiveReader::new_handle() { return {archive_read_new(), archive_read_free}; }

ArchiveReader::Handle ArchiveReader::open_zip(Bytes file) {
  Handle zip = new_handle();
  archive_read_support_format_zip_seekable(zip.get());
  if (archive_read_open_memory(zip.get(), file.data(), file.size()) != ARCHIVE_OK)
    throw Error("truncated or damaged: the zip file's directory cannot be read");
  return zip;
}

/// One handle could both decompress and read members, but it would stop at the last member and so miss a cut
/// after it.
void ArchiveReader::open_stream(Bytes file) {
  stream_ = std::make_unique<Stream>(Stream{file, new_handle(), std::string(kStreamPiece, '\0')});
  archive* decompressor = stream_->decompressor.get();
  for (const auto support :
       {archive_read_support_filter_gzip, archive_read_support_filter_bzip2, archive_read_support_filter_xz,
        archive_read_support_filter_lzma, archive_read_support_filter_zstd, archive_read_support_filter_lz4,
        archive_read_support_filter_rpm, archive_read_support_format_raw, archive_read_support_format_empty})
    support(decompressor);
  if (archive_read_open_memory(decompressor, file.data(), file.size()) != ARCHIVE_OK)
    fail_to_unpack(decompressor);
  if (next_header(decompressor) == nullptr) {
    if (is_rpm_) throw Error("truncated or damaged: the package has no files");
    members_.reset();
    return;
  }

  const auto read_piece = [](archive* reader, void* source, const void** piece) {
    Stream& stream = *static_cast<Stream*>(source);
    *piece = stream.buffer.data();
    const la_ssize_t size = stream.advance();
    if (size < 0) archive_copy_error(reader, stream.decompressor.get());
    return size;
  };
  archive_read_support_format_tar(members_.get());
  archive_read_support_format_cpio(members_.get());
  archive_read_support_format_raw(members_.get());
  if (archive_read_open(members_.get(), stream_.get(), nullptr, read_piece, nullptr) != ARCHIVE_OK)
    fail_to_unpack(members_.get());
}

bool ArchiveReader::is_single_file() const { return archive_format(members_.get()) == ARCHIVE_FORMAT_RAW; }

std::optional<std::string> ArchiveReader::next() {
  if (is_broken_) throw Error("truncated or damaged, so the rest of it cannot be unpacked");
  const bool is_done = !members_ || (archive_file_count(members_.get()) > 0 && is_single_file());
  while (archive_entry* entry = is_done ? nullptr : next_header(members_.get())) {
    if (is_single_file()) {
      if (is_rpm_)
        throw Error("its payload is damaged, or is not plain cpio; unpack it and audit the directory");
      if (archive_filter_count(stream_->decompressor.get()) == 1)
        throw Error("truncated or damaged, or compressed with settings that audit cannot undo");
      return "";
    }
    bytes_left_ = declared_size(entry);
    if (stream_) budget_.spend(1, bytes_left_);
    if (!has_content(entry)) continue;
    const char* path = archive_entry_pathname(entry);
    const std::string_view name = path != nullptr && *path != '\0' ? path : "(no readable name)";
    return std::string(name.substr(name.starts_with("./") && name.size() > 2 ? 2 : 0));
  }
  if (!stream_) return std::nullopt;
  if (!is_done) check_end();
  // A decompressor stops in silence at what it does not know.
  const auto used = static_cast<std::size_t>(archive_filter_bytes(stream_->decompressor.get(), -1));
  const Bytes rest = stream_->file.substr(std::min(used, stream_->file.size()));
  if (starts_as_archive(rest) || find_zip(rest)) throw Error(kMoreFollows);
  return std::nullopt;
}

void ArchiveReader::check_end() {
  archive* reader = members_.get();
  const bool is_tar = (archive_format(reader) & ARCHIVE_FORMAT_BASE_MASK) == ARCHIVE_FORMAT_TAR;
  if (is_tar && archive_filter_bytes(reader, 0) - archive_read_header_position(reader) < kTarBlock)
    throw Error("truncated: the tar file has no mark of its end");
  while (const std::int64_t size = stream_->advance()) {
    if (size < 0) fail_to_unpack(stream_->decompressor.get());
    budget_.spend(0, static_cast<std::uint64_t>(size));
  }
  // It could be a second archive, as in an initramfs.
  if (stream_->padding_at > archive_filter_bytes(reader, 0)) throw Error(kMoreFollows);
}

Bytes ArchiveReader::read(std::size_t most) {
  buffer_.resize(most);
  const la_ssize_t count = archive_read_data(members_.get(), buffer_.data(), most);
  is_broken_ = count == ARCHIVE_FATAL && !is_single_file();
  if (count < 0) fail_to_unpack(members_.get());
  const auto size = static_cast<std::size_t>(count);
  if (is_single_file()) {
    budget_.spend(0, size);
  } else if (size > bytes_left_) {
    throw Error("damaged: it is larger than it claims");
  } else {
    bytes_left_ -= size;
  }
  return {buffer_.data(), size};
}

}  // namespace shim::object
