#include "object/hip_bundle.hpp"

#include <random>

#include "audit/coverage.hpp"
#include "audit/hip_samples.hpp"
#include "targets/target_list.hpp"
#include "testing.hpp"

namespace shim::samples {
namespace {

/// "gfx906 gfx90a | gfx1030"
std::string hip_in(const std::string& file) {
  return join(object::read_hip_bundles(file), " | ",
              [](const auto& bundle) { return join(bundle.targets, " "); });
}

std::string hip_fault_in(const std::string& file) {
  return error_of([&] { hip_in(file); });
}

TEST_CASE("HIP code is found in objects, in those of -fgpu-rdc, and in code objects") {
  CHECK(hip_in(elf({{".hip_fatbin", hip_bundle("gfx90a:xnack+ gfx906")}})) == "gfx906 gfx90a:xnack+");
  CHECK(hip_in(elf({{"__CLANG_OFFLOAD_BUNDLE__hip-amdgcn-amd-amdhsa--gfx90a:sramecc+:xnack-", "code"},
                    {"__CLANG_OFFLOAD_BUNDLE__hip-amdgcn-amd-amdhsa-gfx906", "code"},
                    {"__CLANG_OFFLOAD_BUNDLE__host-x86_64-pc-linux-gnu", "x"}})) ==
        "gfx906 gfx90a:sramecc+:xnack-");
  CHECK(hip_in(elf({{".note",
                     "amdhsa.target\xb9"
                     "amdgcn-amd-amdhsa--gfx906more"}},
                   EM_AMDGPU)) == "gfx906");
  CHECK(hip_in(object("sm_80")).empty());
}

TEST_CASE("HIP code that cannot be read is refused") {
  CHECK_CONTAINS(hip_fault_in(elf({{".hip_fatbin", "junk"}})), "not a bundle");
  CHECK_CONTAINS(hip_fault_in(elf({{".hipFatBinSegment", "wrapper"}})), "is gone");
  CHECK_CONTAINS(hip_fault_in(elf({{"__CLANG_OFFLOAD_BUNDLE__openmp-nvptx64", "code"}})), "not HIP's");
  CHECK_CONTAINS(hip_fault_in(elf({{".text", "code"}}, EM_AMDGPU)), "names no target");
  CHECK_CONTAINS(hip_fault_in(compressed_bundle(hip_bundle("gfx906"), 4, true)), "version 4");
  CHECK_CONTAINS(hip_fault_in(compressed_bundle(compressed_bundle(hip_bundle("gfx906"), 2, true), 2, true)),
                 "not a bundle");
  const std::string endless = hip_bundle(join(Strings(400, "gfx906"), " "));
  for (const std::string& file : {endless, compressed_bundle(endless, 2, true)})
    CHECK_CONTAINS(hip_fault_in(file), "16 KiB");
}

TEST_CASE("random rows of HIP bundles read back, and none that is cut within a bundle does") {
  std::mt19937 random(1);
  for (int round = 0; round < 200; ++round) {
    std::string file;
    Strings lists;
    std::size_t last = 0;
    for (auto left = 1 + random() % 4; left > 0; --left) {
      Strings targets = {"gfx1030"};
      for (const char* target : {"gfx11-generic", "gfx906:sramecc-", "gfx90a:xnack+", "gfx942"}) {
        if (random() % 2 == 0) targets.emplace_back(target);
      }
      lists.push_back(join(targets, " "));
      const std::string bundle =
          hip_bundle(lists.back(), std::string(1 + random() % 40'000, "CB"[random() % 2]));
      const auto version = static_cast<u16>(random() % 4);
      file.append(file.empty() ? 0 : random() % 9, '\0');
      last = file.size();
      file += version == 0 ? bundle : compressed_bundle(bundle, version, random() % 2 == 0);
    }
    INFO("round ", round);
    CHECK(hip_in(file) == join(lists, " | "));
    file.resize(last + 1 + random() % (file.size() - last - 1));
    CHECK_FALSE(hip_fault_in(elf({{".hip_fatbin", file}})).empty());
  }
}

TEST_CASE("a file answers for the GPUs of its own maker, if any of those are required") {
  const auto missing = [](const std::vector<audit::Binary>& files, const char* list) {
    audit::Requirement required;
    const TargetList named = parse_target_list(list);
    for (const Image image : named.images) required.needs.insert({image.arch.gpu});
    required.gfx = {named.gfx.begin(), named.gfx.end()};
    const audit::Verdict verdict = audit::judge({files, {}}, required);
    CHECK(verdict.messages.empty() == (verdict.missing.empty() && verdict.missing_gfx.empty()));
    return join(verdict.missing, " ") + join(verdict.missing_gfx, " ");
  };
  const audit::Binary cuda{"cuda.so", {{parse_target_list("8.0").images}}};
  const audit::Binary hip{
      "hip.so", {}, object::read_hip_bundles(hip_bundle("gfx906 gfx90a") + hip_bundle("gfx90a"))};
  CHECK(missing({cuda, hip}, "8.0 gfx90a").empty());
  CHECK(missing({cuda, hip}, "8.0") == "8.0");
  CHECK(missing({cuda, hip}, "gfx90a") == "gfx90a");
  CHECK(missing({cuda}, "8.0 gfx90a") == "gfx90a");
  CHECK(missing({hip}, "gfx906 gfx90a") == "gfx906");
}

}  // namespace
}  // namespace shim::samples
