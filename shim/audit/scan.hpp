#pragma once

#include "base/text.hpp"
#include "object/archives.hpp"
#include "object/fat_binary.hpp"
#include "object/hip_bundle.hpp"

namespace shim::audit {

/// What is loaded or linked as a whole: an object, a library or a program.
struct Binary {
  std::string name;  ///< a path, which goes on through a package as through a directory
  object::FatBinaries code;
  object::HipBundles hip = {};

  bool empty() const { return code.empty() && hip.empty(); }
};

struct Unreadable {
  std::string name;
  std::string reason;
};

struct Scan {
  /// Those with device code, and each path that was asked about and has none.
  std::vector<Binary> binaries;
  std::vector<Unreadable> unreadable;
};

/// Finds the device code in files, packages and directories. A bad file never stops it.
Scan scan_paths(const Strings& paths, const object::ArchiveLimits& limits = {});

}  // namespace shim::audit
