#include "base/version.hpp"

#include "base/text.hpp"

namespace shim::inline base {

std::optional<Version> parse_version(std::string_view text) {
  const auto dot = text.find('.');
  const auto major = parse_count(text.substr(0, dot));
  const auto minor = dot == std::string_view::npos ? 0 : parse_count(text.substr(dot + 1));
  if (!major || !minor) return std::nullopt;
  return Version{*major, *minor};
}

std::string to_string(Version version) { return cat(version.major, '.', version.minor); }

std::optional<VersionRange> VersionRange::parse(std::string_view text) {
  static constexpr std::string_view kRelations[] = {"", "=", "==", "!=", "<", "<=", ">", ">="};
  VersionRange range;
  range.spelling_ = text;
  std::string relation;  // may stand apart from its number: ">= 13"
  for (std::string_view word : split(text, " ,")) {
    const auto digits = std::min(word.find_first_not_of("<>=!"), word.size());
    relation += word.substr(0, digits);
    word.remove_prefix(digits);
    if (word.empty()) continue;
    const auto version = parse_version(word);
    if (!version || !contains(kRelations, relation)) return std::nullopt;
    range.bounds_.push_back({relation.empty() ? "=" : relation, *version, !contains(word, '.')});
    relation.clear();
  }
  if (range.bounds_.empty() || !relation.empty()) return std::nullopt;
  return range;
}

bool VersionRange::includes(Version version) const {
  return std::ranges::all_of(bounds_, [version](const Bound& bound) {
    const Version compared{version.major, bound.whole_major ? 0 : version.minor};
    if (bound.relation == "!=") return compared != bound.version;
    if (compared == bound.version) return contains(bound.relation, '=');
    return contains(bound.relation, compared < bound.version ? '<' : '>');
  });
}

}  // namespace shim::inline base
