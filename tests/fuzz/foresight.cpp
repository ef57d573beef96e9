#include "cures/foresight.hpp"

#include "fuzz_target.hpp"
#include "passes/rewriting.hpp"

namespace shim {
namespace {

void fuzz_foresight(std::string_view input) {
  Shim shim;
  shim.files = {
      {"t/torch/headeronly/version.h", "#define TORCH_VERSION_MAJOR 2\n#define TORCH_VERSION_MINOR 11\n"},
      {"k.cu", std::string(input)}};
  if (!cures::foresee(shim.call("nvcc -c k.cu -It")).cures.empty()) CHECK(has_substring(input, "AT_"));
}

Strings foresight_seeds() {
  return {"#define CHECK_CUDA(x) AT_CHECK(x)\n#if A\n#undef B\n#endif\nvoid f() { CHECK_CUDA(x); }",
          "AT_DISPATCH_FLOATING_TYPES(x.type(), \"f\", [&] {});"};
}

[[maybe_unused]] const bool kForesight = register_fuzz_target("foresight", {fuzz_foresight, foresight_seeds});

}  // namespace
}  // namespace shim
