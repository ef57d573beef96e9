#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

// The bytes of an audited file. Its offsets and sizes are untrusted, so all reading goes through `slice` and
// `read_record`.

namespace shim::object {

static_assert(std::endian::native == std::endian::little, "CUDA hosts, and their files, are little-endian");

using Bytes = std::string_view;

/// Throws an Error that names `what` if the range does not lie within `bytes`.
Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, std::string_view what);

template <class Record>
Record read_record(Bytes bytes, std::uint64_t offset, std::string_view what) {
  Record record;
  std::memcpy(&record, slice(bytes, offset, sizeof record, what).data(), sizeof record);
  return record;
}

}  // namespace shim::object
