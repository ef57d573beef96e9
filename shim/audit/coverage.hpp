#pragma once

#include <set>

#include "audit/scan.hpp"
#include "base/text.hpp"

// What it means for a library of many fat binaries to serve a GPU, and the verdict on a scan.

namespace shim::audit {

/// A GPU that must be served; with `by_ptx`, from PTX, so that later GPUs are served too.
struct Need {
  Gpu gpu;
  bool by_ptx = false;

  auto operator<=>(const Need&) const = default;
};

using Needs = std::set<Need>;

std::string to_string(Need need);  ///< 8.6 or 12.0+PTX

enum class Coverage {
  none,
  partial,  ///< some fat binaries have no image for the GPU
  jit,      ///< all have one, but some only as PTX
  native,
};

std::string to_string(Coverage coverage);
Coverage coverage(Need need, const object::FatBinaries& library);
Coverage coverage(const Gfx& gpu, const object::HipBundles& library);

/// Whether a GPU that only some of a library's kernels serve counts as served.
enum class PartialRule { automatic, allow, fail };

struct Requirement {
  Needs needs;
  PartialRule partial = PartialRule::automatic;
  bool allows_jit = true;  ///< otherwise each GPU needs a cubin
  std::set<Gfx> gfx = {};

  bool empty() const { return needs.empty() && gfx.empty(); }
};

/// The required GPUs that one binary fails. One with no device code fails none. Where both makers' GPUs are
/// required, one with code for only one of them answers only for that one's.
Needs missing_from(const Binary& binary, const Requirement& required);
std::set<Gfx> gfx_missing_from(const Binary& binary, const Requirement& required);

struct Verdict {
  Requirement required;
  /// What some binary fails; everything if there is no device code at all, as after a build that fell back to
  /// the CPU.
  Needs missing;
  /// A line for each failure, and for each gap that was let pass.
  Strings messages;
  std::set<Gfx> missing_gfx = {};
};

Verdict judge(const Scan& scan, const Requirement& required);

}  // namespace shim::audit
