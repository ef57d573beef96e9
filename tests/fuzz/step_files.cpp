#include "cures/cuda_namespace.hpp"
#include "cures/own_functions.hpp"
#include "cures/warp_ptx.hpp"
#include "fuzz_target.hpp"

namespace shim {
namespace {

/// So that diagnostics keep their line numbers, and nothing of the program is lost.
void check_only_grew_within_lines(std::string_view before, std::string_view after) {
  CHECK(std::ranges::count(before, '\n') == std::ranges::count(after, '\n'));
  std::size_t kept = 0;
  for (const char letter : after) kept += kept < before.size() && letter == before[kept] ? 1 : 0;
  CHECK(kept == before.size());
}

void fuzz_step_files(std::string_view input) {
  const std::string with_masks = cures::add_warp_masks(input);
  check_only_grew_within_lines(input, with_masks);
  if (cures::function_that_needs_lock_step(with_masks))
    CHECK(has_substring(with_masks, cures::kLockStepRegister));
  CHECK(std::ranges::count(cures::with_target(input, "sm_60"), '\n') <= std::ranges::count(input, '\n'));
  if (cures::exchanges_without_barrier(input)) CHECK_FALSE(cures::is_straight(input));
  check_only_grew_within_lines(input, cures::with_register_limit(input, 63));
  check_only_grew_within_lines(input, cures::prefer_own_functions(input));
  check_only_grew_within_lines(input, cures::rename_cuda_namespace(input));
}

Strings step_file_seeds() {
  return {
      ".target sm_90a\n.entry k() { L: atom.add.u32 %r1, [p], 1; @!%p1 vote.any.pred %p1, %r1; bra L; call "
      "f; }",
      "# 1 \"cuda_fp16.h\"\nextern \"C\" { int f(); } __half operator+(__half) {}\n# 2 \"a.cu\"\n"
      "namespace { half operator+(half); auto s = R\"x()x\"; }",
      "# 1 \"/include/cuda/atomic\" 3\nnamespace cuda {}\n# 2 \"a.cu\"\nint cuda;"};
}

[[maybe_unused]] const bool kStepFiles =
    register_fuzz_target("step_files", {fuzz_step_files, step_file_seeds});

}  // namespace
}  // namespace shim
