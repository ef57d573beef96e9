#pragma once

#include <optional>

#include "object/bytes.hpp"

// How archives are told from other files. Each function takes a whole file, and costs at most one pass.

namespace shim::object {

bool is_rpm(Bytes file);
/// Whether it is a tar, cpio or RPM file, or compressed in a way that ArchiveReader undoes.
bool is_stream_archive(Bytes file);
/// Whether it is an archive or disk image that nothing here reads.
bool is_foreign_archive(Bytes file);
/// Whether it starts as a zip file does. One that has something before it is still found by `find_zip`.
bool starts_as_zip(Bytes file);
/// Any of the three.
bool starts_as_archive(Bytes file);

/// Zstandard and LZ4 share these frames, so the one that follows them tells the format.
Bytes after_skippable_frames(Bytes file);

struct Zip {
  Bytes prefix;   ///< what stands before its first member: a #! line or a program, but most often nothing
  Bytes archive;  ///< from where its offsets count to the end of its directory; empty if it has no members
};

/// By the directory at its end, as installers find it. A truncated one has none.
std::optional<Zip> find_zip(Bytes file);

/// Whether an archive follows the end of this Linux or Windows program, within its first `size` bytes.
bool program_has_payload(Bytes file, std::size_t size);
/// Whether binary data or an encoded archive follows the text of a script.
bool script_has_payload(Bytes script);

}  // namespace shim::object
