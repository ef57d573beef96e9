#pragma once

#include <zlib.h>

#include "audit/samples.hpp"

namespace shim::samples {

/// With an empty entry for the host, and one for each of the `targets`, which have spaces between them.
inline std::string hip_bundle(std::string_view targets, const std::string& code = "code") {
  Strings ids = {"host-x86_64-unknown-linux-gnu-"};
  for (const std::string_view target : split(targets, " "))
    ids.push_back(cat("hipv4-amdgcn-amd-amdhsa--", target));
  std::string table = "__CLANG_OFFLOAD_BUNDLE__" + pack(u64{ids.size()});
  const u64 start = table.size() + ids.size() * 3 * sizeof(u64) + join(ids, "").size();
  for (const std::string& id : ids)
    table += pack(start, u64{id == ids[0] ? 0 : code.size()}, u64{id.size()}) + id;
  return table + code;
}

inline std::string compressed_bundle(const std::string& bundle, u16 version, bool is_zstd) {
  uLongf size = compressBound(bundle.size());
  std::string stream(size, '\0');
  compress(reinterpret_cast<Bytef*>(stream.data()), &size, reinterpret_cast<const Bytef*>(bundle.data()),
           bundle.size());
  stream = is_zstd ? packed(bundle, Packing::zstd) : stream.substr(0, size);
  const auto field = [version](u64 value) { return pack(value).substr(0, version == 3 ? 8 : 4); };
  return cat("CCOB", pack(version, static_cast<u16>(is_zstd)),
             version == 1 ? "" : field(stream.size() + (version == 3 ? 32 : 24)), field(bundle.size()),
             pack(u64{0}), stream);
}

}  // namespace shim::samples
