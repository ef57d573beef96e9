#include "object/lock_step.hpp"

#include "audit/samples.hpp"
#include "base/error.hpp"
#include "fuzz_target.hpp"

namespace shim {
namespace {

void fuzz_lock_step(std::string_view input) {
  try {
    const auto function = object::function_that_lost_lock_step(input, "mark_");
    if (function) CHECK_FALSE(contains(*function, '\0'));
  } catch (const Error&) {
    // It may refuse a damaged file.
  }
}

Strings lock_step_seeds() {
  using namespace samples;
  const std::string yield = std::string("\x46\x79") + std::string(14, '\0');
  const std::string linked =
      elf({{".text.k", yield}, {".strings", std::string("mark_k") + '\0'}}, EM_CUDA, 75, 7);
  const std::string ptx = ".version 9.0\n.target sm_75\n.global .u8 mark_k;";
  return {linked, fat_binary_of(entry("sm_75", linked)), fat_binary_of(group({{"sm_75", linked}})),
          elf({{"__nv_relfatbin", fat_binary_of(entry("compute_75", ptx))}})};
}

TEST_CASE("a marked function that yields is found in each kind of file") {
  for (const std::string& seed : lock_step_seeds()) {
    CHECK(object::function_that_lost_lock_step(seed, "mark_") == "k");
    CHECK_FALSE(object::function_that_lost_lock_step(seed, "other_"));
  }
}

[[maybe_unused]] const bool kLockStepTarget =
    register_fuzz_target("lock_step", {fuzz_lock_step, lock_step_seeds});

}  // namespace
}  // namespace shim
