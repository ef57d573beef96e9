#include "facts/era.hpp"

#include <tuple>

namespace shim::inline facts {

void Era::merge(const Era& other) {
  const auto age = [](const Era& era) {
    const Version version = era.release.value_or(Version());
    return std::tuple(era.release.has_value(), era.lock_step != LockStep::no, -version.major, -version.minor);
  };
  if (age(other) > age(*this)) evidence = other.evidence;
  if (other.release) release = std::min(release.value_or(*other.release), *other.release);
  lock_step = std::max(lock_step, other.lock_step);
  architectures.insert(other.architectures.begin(), other.architectures.end());
  cures.insert(other.cures.begin(), other.cures.end());
}

std::string format_era(const Era& era) {
  std::string text = cat("lock_step=", static_cast<int>(era.lock_step));
  if (era.release) text += cat("\trelease=", *era.release);
  for (const int number : era.architectures) text += cat("\tarchitecture=", number);
  for (const std::string& name : era.cures) text += cat("\tcure=", name);
  return cat(text, "\tevidence=", join(split(era.evidence, "\t\n"), " "));
}

Era parse_era(std::string_view text) {
  Era era;
  for (const std::string_view field : split(text, "\t\n")) {
    const std::string_view name = field.substr(0, field.find('='));
    const std::string_view value = text_after(field, "=", "");
    const int number = parse_count(value).value_or(0);
    if (name == "lock_step" && number <= static_cast<int>(Era::LockStep::by_source))
      era.lock_step = static_cast<Era::LockStep>(number);
    if (name == "release") era.release = parse_version(value);
    if (name == "architecture") era.architectures.insert(number);
    if (name == "cure") era.cures.emplace(value);
    if (name == "evidence") era.evidence = value;
  }
  return era;
}

}  // namespace shim::inline facts
