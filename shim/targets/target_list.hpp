#pragma once

#include "targets/gfx.hpp"
#include "targets/support.hpp"

// Target lists as people and other tools write them.

namespace shim::inline targets {

struct TargetList {
  Images images;
  // Words whose meaning depends on the toolkit or the machine.
  bool all = false;
  bool all_major = false;
  bool local = false;
  GfxTargets gfx = {};

  /// Of NVIDIA's GPUs. A list with none has no say in a CUDA compile, nor one with no `gfx` in a HIP compile.
  bool empty() const { return images.empty() && !all && !all_major && !local; }
};

/// What an item such as 90 builds. To CMake it is the cubin and its PTX.
enum class BareNumber { cubin, as_in_cmake };

/// Reads items such as 7.5, 75, sm_75, compute_75, 9.0a, 12.0+PTX, 80-real, 90-virtual, Ampere,
/// gfx90a:xnack+, all and local, in any letter case, split at semicolons, commas and spaces. Throws an Error
/// that names a bad one.
TargetList parse_target_list(std::string_view text, BareNumber bare = BareNumber::cubin);
std::string to_string(const TargetList& list);

/// The images that a list stands for, given the GPUs that `local` means.
Images resolve(const TargetList& list, const Support& support, const Gpus& local);

/// As PyTorch spells them, "7.5" and "9.0+PTX", but PTX without its cubin is "90-virtual".
Strings spell_images(const Images& images);

inline constexpr std::string_view kListFormats[] = {"torch", "cmake",   "nvte", "paddle",
                                                    "cupy",  "gencode", "hip"};
/// Replaces the images that a tool would refuse, though the toolkit has them, with what serves their GPUs.
Images fit_to_format(const Images& images, std::string_view format, const Support& support);
/// The same for a tool that takes only the `accepted` ones.
Images fit_to(const Images& images, const Images& accepted, const Support& support);
/// Those of the `images` that the tool does not build from the `fitted` ones.
Images left_out_by_format(Images images, const Images& fitted, std::string_view format);
/// A list for the tool that `format` names, one of kListFormats.
std::string format_target_list(const Images& images, std::string_view format);
/// Empty for a tool that does not build for AMD's GPUs.
std::string format_target_list(const GfxTargets& targets, std::string_view format);

}  // namespace shim::inline targets
