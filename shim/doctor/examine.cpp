#include "doctor/checks.hpp"

namespace shim::doctor {
namespace {

struct Step {
  std::string_view name;
  Observations (*run)(Examination&);
  std::string_view cure_for_error;           ///< goes with the message of whatever it throws
  std::vector<std::string_view> needs = {};  ///< the checks that must have passed
};

bool has_passed(std::string_view name, const Diagnosis& diagnosis) {
  return std::ranges::none_of(
      std::ranges::find(diagnosis, name, &Check::name)->observations,
      [](const Observation& one) { return one.health == Health::fault || one.health == Health::skipped; });
}

Observations take_step(const Step& step, Examination& examination, const Diagnosis& so_far) {
  for (const std::string_view need : step.needs) {
    if (!has_passed(need, so_far)) return {{Health::skipped, cat("needs the check '", need, "' to pass")}};
  }
  try {
    return step.run(examination);
  } catch (const std::exception& error) {
    return {{Health::fault, error.what(), std::string(step.cure_for_error)}};
  }
}

}  // namespace

Diagnosis examine(const Layers& flags) {
  constexpr std::string_view kMendIt = "mend that, and run doctor again";
  const Step steps[] = {
      {"policy", check_policy, kMendIt},
      {"toolkit", check_toolkit, "install a CUDA toolkit, or name one with --toolkit or NVCC_SHIM_TOOLKIT"},
      {"environment", check_environment, kMendIt, {"toolkit"}},
      {"path", check_path, kMendIt, {"toolkit"}},
      {"compiler",
       check_compiler,
       "install a compiler that the toolkit accepts, and leave host.compiler at auto",
       {"toolkit"}},
      {"glibc", check_glibc, kMendIt, {"toolkit", "compiler"}},
      {"targets", check_targets, "change the policy's targets, or use another toolkit", {"toolkit"}},
      {"pytorch", check_pytorch, kMendIt, {"toolkit"}},
      {"clang", check_clang, kMendIt, {"toolkit"}},
      {"hip", check_hip, kMendIt},
      {"caches", check_caches, kMendIt},
      {"memory", check_memory, kMendIt},
      {"compile", check_compile, kMendIt, {"toolkit", "compiler", "glibc", "targets"}},
      {"driver", check_driver, kMendIt, {"compile"}},
  };
  Examination examination;
  examination.flags = flags;
  Diagnosis diagnosis;
  for (const Step& step : steps) diagnosis.push_back({step.name, take_step(step, examination, diagnosis)});
  return diagnosis;
}

}  // namespace shim::doctor
