#pragma once

#include "facts/machine.hpp"
#include "policy/policy.hpp"

namespace shim::cures {

/// An attempt at a compile or link that failed.
struct Failure {
  std::string_view output;  ///< all that it printed, colours and all
  const Command& command;   ///< as it ran
  const Work& work;
  const Toolkit& toolkit;
  const Strings& cures_applied;
  bool may_cure = false;  ///< if not, a cure that would help can still be advised
  const Images& images_before;
  const Images& images_after;
  const Policy& policy;
  const Machine& machine;
};

struct Remedy {
  std::string cure;
  std::string note;  ///< one line for the build's output
  bool is_guess = false;
  bool is_per_file = false;
};

struct Remedies {
  std::vector<Remedy> cures;  ///< to try next, on top of those applied
  Strings advice;             ///< lines for under the error, which count only if there is no cure to try
};

/// Reads the table, and asks the machine whether paths exist. Gives only cures that the policy allows.
Remedies diagnose(const Failure& failure);

}  // namespace shim::cures
