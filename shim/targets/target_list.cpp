#include "targets/target_list.hpp"

#include <map>

#include "base/error.hpp"
#include "targets/gencode.hpp"
#include "targets/migration.hpp"
#include "targets/serving.hpp"

namespace shim::inline targets {
namespace {

/// As torch.utils.cpp_extension reads them.
constexpr std::pair<std::string_view, std::string_view> kGenerations[] = {
    {"kepler", "3.5+ptx"},
    {"kepler+tesla", "3.7"},
    {"maxwell", "5.0 5.2+ptx"},
    {"maxwell+tegra", "5.3"},
    {"pascal", "6.0 6.1+ptx"},
    {"volta", "7.0+ptx"},
    {"volta+tegra", "7.2"},
    {"turing", "7.5+ptx"},
    {"ampere", "8.0 8.6+ptx"},
    {"ampere+tegra", "8.7"},
    {"ada", "8.9+ptx"},
    {"hopper", "9.0+ptx"},
    {"blackwell", "10.0 10.3 12.0 12.1+ptx"},
    {"blackwell+tegra", "11.0"},
    {"rubin", "10.7+ptx"}};

/// From here on TransformerEngine wants only the first of each family, and picks the `a` and `f` targets
/// itself.
constexpr Gpu kFirstFamilyOfNvte{100};

/// The targets that a tool takes, if not all.
constexpr std::pair<std::string_view, std::string_view> kAcceptedTargets[] = {
    {"torch",
     "35 37 50 52 53 60 61 62 70 72 75 80 86 87 89 90 90a 100 100a 103 103a 107 107a 110 110a 120 120a 121 "
     "121a"},
    {"nvte", "70 72 75 80 86 87 88 89 90 90a 100 101 110 120"}};

bool take_prefix(std::string_view& text, std::string_view prefix) {
  if (!text.starts_with(prefix)) return false;
  text.remove_prefix(prefix.size());
  return true;
}

bool take_suffix(std::string_view& text, std::string_view suffix) {
  if (!text.ends_with(suffix)) return false;
  text.remove_suffix(suffix.size());
  return true;
}

/// Reads 86, 8.6, 90a and 9.0a.
std::optional<Arch> parse_dotted_arch(std::string_view text) {
  std::string digits(text);
  if (const auto dot = digits.find('.'); dot != std::string::npos) {
    const std::string_view minor = text.substr(dot + 1);
    if (minor.find_last_of("0123456789") != 0) return std::nullopt;
    digits.erase(dot, 1);
  }
  const auto arch = parse_arch(digits);
  return arch && arch->gpu.is_plausible() ? arch : std::nullopt;
}

Images parse_item(std::string_view item, BareNumber bare) {
  const bool is_bare = parse_arch(item).has_value();
  const bool with_ptx = take_suffix(item, "+ptx") || (is_bare && bare == BareNumber::as_in_cmake);
  bool is_virtual = take_suffix(item, "-virtual");
  if (!is_virtual) take_suffix(item, "-real");
  const bool is_compute = take_prefix(item, "compute_");
  const bool has_prefix = is_compute || take_prefix(item, "sm_") || take_prefix(item, "sm");
  is_virtual |= is_compute;
  const auto arch = parse_dotted_arch(item);
  if (!arch || (arch->gpu.generation() == 1 && !has_prefix))
    return {};  // a slip for 12.0, and not a GPU of 2008
  Images images;
  if (!is_virtual) images.push_back({Code::cubin, *arch});
  if (is_virtual || with_ptx) images.push_back({Code::ptx, *arch});
  return images;
}

/// The value of a table's row; empty if it has none.
template <class Table>
std::string_view look_up(const Table& table, std::string_view name) {
  const auto* row = std::ranges::find(table, name, [](const auto& one) { return one.first; });
  return row != std::end(table) ? row->second : "";
}

void add_new(Images& images, const Images& more) {
  for (const Image& image : more) {
    if (!contains(images, image)) images.push_back(image);
  }
}

struct Kinds {
  bool cubin = false;
  bool ptx = false;
};

/// One word for each architecture, ascending.
template <class Spell>
Strings spell_by_arch(const Images& images, Spell spell) {
  std::map<Arch, Kinds> archs;
  for (const Image& image : images)
    (image.is_native() ? archs[image.arch].cubin : archs[image.arch].ptx) = true;
  Strings words;
  for (const auto& [arch, kinds] : archs) words.push_back(spell(arch, kinds));
  return words;
}

std::string torch_word(Arch arch, Kinds kinds) {
  return cat(arch.gpu, arch.is_plain() ? "" : cat(static_cast<char>(arch.suffix)), kinds.ptx ? "+PTX" : "");
}

std::string cmake_word(Arch arch, Kinds kinds) {
  return cat(arch, !kinds.ptx ? "-real" : !kinds.cubin ? "-virtual" : "");
}

std::string bare_word(Arch arch, Kinds /*kinds*/) { return to_string(arch); }

}  // namespace

TargetList parse_target_list(std::string_view text, BareNumber bare) {
  TargetList list;
  for (const std::string_view spelling : split(text, ";, \t\r\n")) {
    const std::string item = lowercase(spelling);
    if (item == "all") {
      list.all = true;
    } else if (item == "all-major") {
      list.all_major = true;
    } else if (item == "local" || item == "native") {
      list.local = true;
    } else if (const std::string_view members = look_up(kGenerations, item); !members.empty()) {
      add_new(list.images, parse_target_list(members).images);
    } else if (const auto gfx = parse_gfx(item)) {
      if (!contains(list.gfx, *gfx)) list.gfx.push_back(*gfx);
    } else if (const Images images = parse_item(item, bare); !images.empty()) {
      add_new(list.images, images);
    } else {
      throw Error(
          cat("'", spelling,
              "' is not a GPU target; write it like 8.6, sm_86, 9.0a, 12.0+PTX, Ampere or gfx90a:xnack+"));
    }
  }
  return list;
}

std::string to_string(const TargetList& list) {
  Strings words = spell_images(list.images);
  for (const Gfx& gfx : list.gfx) words.push_back(to_string(gfx));
  if (list.all) words.emplace_back("all");
  if (list.all_major) words.emplace_back("all-major");
  if (list.local) words.emplace_back("local");
  return join(words, ", ");
}

Images resolve(const TargetList& list, const Support& support, const Gpus& local) {
  Images images = list.images;
  if (list.all) add_new(images, support.all());
  if (list.all_major) add_new(images, support.all_major());
  if (list.local) {
    for (const Gpu gpu : local) add_new(images, {{Code::cubin, {gpu}}});
  }
  return images;
}

Strings spell_images(const Images& images) {
  return spell_by_arch(images, [](Arch arch, Kinds kinds) {
    return kinds.cubin ? torch_word(arch, kinds) : cmake_word(arch, kinds);
  });
}

Images fit_to_format(const Images& images, std::string_view format, const Support& support) {
  Images asked = images;
  for (Image& image : asked) {
    // Paddle reads an item as two integers.
    if (format == "paddle" || (format == "nvte" && image.arch.gpu >= kFirstFamilyOfNvte))
      image.arch.suffix = Suffix::none;
  }
  Images fitted;
  for (Image image : fit_to(asked, parse_target_list(look_up(kAcceptedTargets, format)).images, support)) {
    if (format == "paddle" || format == "nvte") image.code = Code::cubin;  // neither embeds PTX
    add_new(fitted, {image});
  }
  return fitted;
}

Images left_out_by_format(Images images, const Images& fitted, std::string_view format) {
  std::erase_if(images, [&](Image image) {
    const bool is_picked = format == "nvte" && image.is_native() && image.arch.gpu >= kFirstFamilyOfNvte;
    return contains(fitted, image) || (is_picked && service(image.arch.gpu, fitted) == Service::native);
  });
  return images;
}

Images fit_to(const Images& images, const Images& accepted, const Support& support) {
  std::vector<Arch> archs = support.archs();
  std::erase_if(archs, [&](Arch arch) { return !contains(accepted, Image{Code::cubin, arch}); });
  if (std::ranges::none_of(archs, &Arch::is_plain)) return images;
  return images_of(migrate(requests_for(targets_for(images)), Support(std::move(archs))));
}

std::string format_target_list(const Images& images, std::string_view format) {
  if (format == "torch" || format == "paddle") return join(spell_by_arch(images, torch_word), ";");
  if (format == "hip") return {};
  if (format == "cmake") return join(spell_by_arch(images, cmake_word), ";");
  if (format == "nvte") return join(spell_by_arch(images, bare_word), ";");
  // One image a value: CuPy splits its list at semicolons, and a shell would glob the brackets.
  const bool is_cupy = format == "cupy";
  return join(targets_for(images), is_cupy ? ";" : " ", [is_cupy](const Target& target) {
    return cat(is_cupy ? "" : "-gencode=", format_gencodes({target}).front());
  });
}

std::string format_target_list(const GfxTargets& targets, std::string_view format) {
  if (format == "gencode")
    return join(targets, " ", [](const Gfx& gfx) { return cat("--offload-arch=", gfx); });
  if (format == "torch" || format == "cmake") return join(targets, ";");
  return format == "hip" || format == "cupy" ? join(targets, ",") : "";
}

}  // namespace shim::inline targets
