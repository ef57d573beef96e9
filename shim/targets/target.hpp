#pragma once

#include <compare>
#include <optional>
#include <string>
#include <vector>

namespace shim::inline targets {

/// A compute capability: 8.6 is {86}.
struct Gpu {
  int number = 0;

  int generation() const { return number / 10; }
  /// Tegra chips share no cubins with other GPUs. Only some drivers let 8.7 load 8.0's, so none is counted
  /// on.
  bool is_tegra() const;
  /// False for a slip such as 860 or 85: no GPU had that number, and none is about to.
  bool is_plausible() const;
  auto operator<=>(const Gpu&) const = default;
};

/// The other number of a GPU that NVIDIA renamed.
std::optional<Gpu> other_name(Gpu gpu);

enum class Suffix : char { none = 0, specific = 'a', family = 'f' };

/// What follows `sm_` or `compute_`, such as 90a.
struct Arch {
  Gpu gpu;
  Suffix suffix = Suffix::none;

  bool is_plain() const { return suffix == Suffix::none; }
  auto operator<=>(const Arch&) const = default;
};

enum class Code { cubin, ptx, lto };

/// One piece of device code in a fat binary.
struct Image {
  Code code = Code::cubin;
  Arch arch;

  /// LTO code counts, because the device link turns it into a cubin.
  bool is_native() const { return code != Code::ptx; }
  auto operator<=>(const Image&) const = default;
};

/// An image, and the virtual architecture that it is compiled from.
struct Target {
  Arch from;
  Image image;

  auto operator<=>(const Target&) const = default;
};

using Gpus = std::vector<Gpu>;
using Images = std::vector<Image>;
using Targets = std::vector<Target>;

/// Those that NVIDIA has shipped, ascending. A toolkit may know fewer, or more.
Gpus released_gpus();

inline Target make_target(Code code, Arch arch) { return {arch, {code, arch}}; }
Targets targets_for(const Images& images);
Images images_of(const Targets& targets);

std::string to_string(Gpu gpu);      ///< 8.6
std::string to_string(Arch arch);    ///< 90a
std::string to_string(Image image);  ///< sm_90a, compute_90a or lto_90a

/// These read what `to_string` writes, and nothing else.
std::optional<Arch> parse_arch(std::string_view text);
std::optional<Image> parse_image(std::string_view text);

/// The GPUs in a list such as "86,90 86", sorted and each once. Other words are passed over.
Gpus gpus_listed_in(std::string_view text);

}  // namespace shim::inline targets
