#include "targets/gencode.hpp"

namespace shim::inline targets {
namespace {

bool is_compatible(Arch from, Image image) {
  if (image.code == Code::ptx) return image.arch == from;
  if (from.suffix == Suffix::specific) return image.arch == from;
  return from.gpu <= image.arch.gpu;
}

/// The fields of a -gencode value, less their quotes and brackets, which both protect commas.
Strings split_fields(std::string_view value) {
  Strings fields(1);
  bool quoted = false;
  bool bracketed = false;
  for (const char letter : value) {
    if (letter == '"') {
      quoted = !quoted;
    } else if (letter == '\\') {
      continue;  // before a quote, left by one shell too few
    } else if (letter == '[' || letter == ']') {
      bracketed = letter == '[';
    } else if (letter == ',' && !quoted && !bracketed) {
      fields.emplace_back();
    } else {
      fields.back() += letter;
    }
  }
  return quoted || bracketed ? Strings() : fields;
}

}  // namespace

std::optional<Targets> parse_gencode(std::string_view value) {
  std::optional<std::string> arch;
  std::optional<std::string> codes;
  for (const std::string& spaced : split_fields(value)) {
    const std::string_view field = trim(spaced);
    if (field.empty()) continue;
    auto* slot = field.starts_with("arch=") ? &arch : field.starts_with("code=") ? &codes : nullptr;
    if (slot == nullptr || slot->has_value()) return std::nullopt;
    *slot = field.substr(field.find('=') + 1);
  }
  return arch && codes ? parse_arch_and_code(*arch, *codes) : std::nullopt;
}

Strings format_gencodes(const Targets& targets) {
  Strings values;
  std::vector<Arch> done;
  for (const Target& first : targets) {
    if (contains(done, first.from)) continue;
    done.push_back(first.from);
    Images images;
    for (const Target& target : targets) {
      if (target.from == first.from) images.push_back(target.image);
    }
    const std::string codes = join(images, ",");
    values.push_back(
        cat("arch=compute_", first.from, ",code=", images.size() > 1 ? cat('[', codes, ']') : codes));
  }
  return values;
}

std::optional<Targets> parse_arch_and_code(std::string_view arch, std::string_view codes) {
  const auto from = parse_image(arch);
  if (!from) return std::nullopt;
  Targets targets;
  for (const std::string_view code : split(codes, ",\"[]")) {
    auto image = parse_image(code);
    if (!image || !is_compatible(from->arch, *image)) return std::nullopt;
    // A cubin made from family PTX is a family cubin, however it is spelled.
    if (from->arch.suffix == Suffix::family && image->arch.is_plain()) image->arch.suffix = Suffix::family;
    targets.push_back({from->arch, *image});
  }
  return targets.empty() ? std::nullopt : std::optional(targets);
}

std::optional<Targets> parse_code_alone(std::string_view codes) {
  Images images;
  for (const std::string_view code : split(codes, ",\"[]")) {
    const auto image = parse_image(code);
    if (!image) return std::nullopt;
    images.push_back(*image);
  }
  return targets_for(images);
}

Targets expand_arch(Image value, bool lto) {
  if (value.code == Code::lto) return {make_target(Code::lto, value.arch)};
  Targets targets;
  if (lto || value.code == Code::cubin)
    targets.push_back(make_target(lto ? Code::lto : Code::cubin, value.arch));
  targets.push_back(make_target(Code::ptx, value.arch));
  if (!value.arch.is_plain()) {
    if (lto) targets.push_back(make_target(Code::lto, {value.arch.gpu}));
    targets.push_back(make_target(Code::ptx, {value.arch.gpu}));
  }
  return targets;
}

std::optional<Image> abbreviate_as_arch(const Targets& targets, bool lto) {
  for (const Target& target : targets) {
    for (const Code code : {Code::cubin, Code::ptx, Code::lto}) {
      const Image value{code, target.image.arch};
      if (std::ranges::is_permutation(expand_arch(value, lto), targets)) return value;
    }
  }
  return std::nullopt;
}

}  // namespace shim::inline targets
