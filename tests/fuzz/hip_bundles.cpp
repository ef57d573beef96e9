// Clang's offload bundles, plain and compressed.

#include "audit/hip_samples.hpp"
#include "base/error.hpp"
#include "fuzz_target.hpp"
#include "object/hip_bundle.hpp"

namespace shim {
namespace {

/// None if the file is refused.
std::optional<std::string> hip_targets_in(std::string_view file) {
  try {
    return join(object::read_hip_bundles(file), "|", [](const object::HipBundle& bundle) {
      CHECK_FALSE(bundle.targets.empty());
      for (const Gfx& target : bundle.targets) CHECK((parse_gfx(to_string(target)) == target));
      return join(bundle.targets, " ");
    });
  } catch (const Error&) {
    return std::nullopt;
  }
}

void fuzz_hip_bundles(std::string_view input) {
  const auto targets = hip_targets_in(input);
  if (!object::is_offload_bundle(input)) return;
  CHECK((hip_targets_in(samples::elf({{".hip_fatbin", std::string(input)}})) == targets));
  // The fuzzer cannot find its own way through a compressor.
  for (const bool is_zstd : {false, true}) {
    const auto first = hip_targets_in(samples::compressed_bundle(std::string(input), 2, is_zstd));
    if (targets && !input.starts_with("CCOB")) CHECK((first && targets->starts_with(*first)));
  }
}

Strings hip_bundle_seeds() {
  using namespace samples;
  const std::string bundle = hip_bundle("gfx906 gfx90a:sramecc+:xnack-");
  return {bundle + '\0' + hip_bundle("gfx11-generic"),
          compressed_bundle(bundle, 1, false) + compressed_bundle(bundle, 2, true),
          compressed_bundle(bundle, 3, true),
          elf({{"__CLANG_OFFLOAD_BUNDLE__hip-amdgcn-amd-amdhsa--gfx90a", "code"}}),
          elf({{".note",
                "\xb9"
                "amdgcn-amd-amdhsa--gfx906"}},
              EM_AMDGPU)};
}

[[maybe_unused]] const bool kHipBundles =
    register_fuzz_target("hip_bundles", {fuzz_hip_bundles, hip_bundle_seeds});

}  // namespace
}  // namespace shim
