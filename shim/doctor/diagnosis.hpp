#pragma once

#include "base/format.hpp"

namespace shim::doctor {

enum class Health {
  ok,
  cured,    ///< stock nvcc would fail, and the shim sees to it
  skipped,  ///< an earlier fault stands in the way
  warning,  ///< some builds, or their results, may suffer
  fault,
};

std::string to_string(Health health);

struct Observation {
  Health health = Health::ok;
  std::string finding;
  std::string cure = {};  ///< every warning and fault has one
};

using Observations = std::vector<Observation>;

/// `problems`, or else that all is well.
inline Observations or_else_ok(Observations problems, std::string finding) {
  if (problems.empty()) problems.push_back({Health::ok, std::move(finding)});
  return problems;
}

struct Check {
  std::string_view name;
  Observations observations;
};

using Diagnosis = std::vector<Check>;

std::size_t count_of(Health health, const Diagnosis& diagnosis);
std::string diagnosis_text(const Diagnosis& diagnosis, const Painter& paint);
std::string diagnosis_json(const Diagnosis& diagnosis);

}  // namespace shim::doctor
