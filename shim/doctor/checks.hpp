#pragma once

#include "doctor/diagnosis.hpp"
#include "gather/setup.hpp"
#include "os/directories.hpp"

namespace shim::doctor {

/// Runs every check, and gets as far as it can past a broken policy or a missing toolkit.
Diagnosis examine(const Layers& flags);

/// What the checks share. Each may rely on what the earlier ones filled in.
struct Examination {
  Layers flags;
  gather::Setup setup;
  std::optional<os::ScratchDirectory> scratch;
  fs::path trial;  ///< the program that the compile check built
};

/// CUDA's headers and driver write 12.8 as 12080.
inline Version version_from_cuda_number(int number) { return {number / 1000, number % 1000 / 10}; }

// In the order in which they run. One that throws has found a fault.
Observations check_policy(Examination& examination);
Observations check_toolkit(Examination& examination);
Observations check_environment(Examination& examination);
Observations check_path(Examination& examination);
Observations check_compiler(Examination& examination);
Observations check_glibc(Examination& examination);
Observations check_targets(Examination& examination);
Observations check_pytorch(Examination& examination);
Observations check_clang(Examination& examination);
Observations check_hip(Examination& examination);
Observations check_caches(Examination& examination);
Observations check_memory(Examination& examination);
Observations check_compile(Examination& examination);
Observations check_driver(Examination& examination);

}  // namespace shim::doctor
