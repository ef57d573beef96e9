#include "cures/standards.hpp"

#include <map>

#include "base/text.hpp"

namespace shim::cures {

std::optional<int> year_of(std::string_view standard) {
  const std::map<std::string_view, int> years = {{"98", 3},  {"03", 3},  {"0x", 11}, {"11", 11},
                                                 {"1y", 14}, {"14", 14}, {"1z", 17}, {"17", 17}};
  const auto year = years.find(text_after(standard, "++", ""));
  return year != years.end() ? std::optional(year->second) : std::nullopt;
}

std::string standard_of(std::string_view dialect, int year) {
  return cat(dialect, year < 10 ? "++0" : "++", year);
}

}  // namespace shim::cures
