#include "doctor/diagnosis.hpp"

#include "base/json.hpp"

namespace shim::doctor {
namespace {

constexpr std::size_t kHealthWidth = 9;
constexpr std::size_t kNameWidth = 13;

std::string padded_to(std::size_t width, std::string text) {
  text.resize(std::max(width, text.size()), ' ');
  return text;
}

Style style_of(Health health) {
  constexpr Style kStyles[] = {Style::green, Style::green, Style::dim, Style::yellow, Style::red};
  return kStyles[static_cast<int>(health)];
}

std::string tally(Health health, const Diagnosis& diagnosis) {
  return counted(static_cast<std::int64_t>(count_of(health, diagnosis)), to_string(health));
}

}  // namespace

std::string to_string(Health health) {
  constexpr const char* kNames[] = {"ok", "cured", "skipped", "warning", "fault"};
  return kNames[static_cast<int>(health)];
}

std::size_t count_of(Health health, const Diagnosis& diagnosis) {
  std::size_t count = 0;
  for (const Check& check : diagnosis)
    count += static_cast<std::size_t>(std::ranges::count(check.observations, health, &Observation::health));
  return count;
}

std::string diagnosis_text(const Diagnosis& diagnosis, const Painter& paint) {
  const std::string next_line = '\n' + std::string(kHealthWidth + kNameWidth, ' ');
  std::string text;
  for (const Check& check : diagnosis) {
    for (const auto& [health, finding, cure] : check.observations) {
      text += cat(paint(style_of(health), padded_to(kHealthWidth, to_string(health))),
                  padded_to(kNameWidth, cat(check.name)), join(split(finding, "\n"), next_line),
                  cure.empty() ? "" : cat(next_line, paint(Style::bold, "cure: "), cure), '\n');
    }
  }
  return cat(text, '\n', tally(Health::fault, diagnosis), ", ", tally(Health::warning, diagnosis), '\n');
}

std::string diagnosis_json(const Diagnosis& diagnosis) {
  Json checks = Json::array();
  for (const Check& check : diagnosis) {
    for (const auto& [health, finding, cure] : check.observations) {
      checks.push_back({{"check", check.name},
                        {"status", to_string(health)},
                        {"finding", finding},
                        {"cure", text_or_null(cure)}});
    }
  }
  return format_json({{"version", 1},
                      {"faults", count_of(Health::fault, diagnosis)},
                      {"warnings", count_of(Health::warning, diagnosis)},
                      {"checks", checks}});
}

}  // namespace shim::doctor
