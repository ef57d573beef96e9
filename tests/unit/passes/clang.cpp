#include "passes/rewriting.hpp"
#include "plan/plan.hpp"

namespace shim {
namespace {

/// A machine whose Clang 15 answers as the real one does. tests/e2e/test_clang.py has that.
class WithClang : public Shim {
 public:
  explicit WithClang(std::string_view yaml = "", Toolkit facts = cuda(12, 0)) : Shim(yaml, std::move(facts)) {
    installed.push_back({"/usr/bin/clang++", HostCompiler::Family::clang, 15, "x86_64"});
  }

  std::string dry_run(const fs::path& /*clang*/, const Strings& words) const override {
    ++questions;
    const Strings known = words_of(
        "sm_35 sm_50 sm_52 sm_60 sm_70 sm_75 sm_80 sm_86 gfx906 gfx90a gfx90a:xnack+ gfx90a:xnack- gfx1030");
    std::string answer =
        contains(words, "hip") ? R"("-target-cpu" "gfx803")" : R"("-target-cpu" "sm_35" profile=compute_35)";
    if (contains(words, "-fstack-protector-strong")) answer += R"("-stack-protector")";
    for (const std::string& word : words) {
      if (word.starts_with("-parallel-jobs")) return "error: unknown argument";
      const std::string_view name = text_after(word, "--offload-arch=", "");
      if (!name.empty() && !contains(known, name)) return cat("error: invalid target ID '", name, '\'');
    }
    return answer + lacks;
  }

  /// The arguments that Clang gets.
  std::string gets(std::string_view line) {
    result = passes::rewrite(call(cat("clang++ ", line)));
    return join(result.command.arguments, " ");
  }
  std::string fault(std::string_view line) {
    return error_of([&] { gets(line); });
  }

  std::string lacks;
  mutable int questions = 0;
};

TEST_CASE("only Clang with a GPU's language gets the dialect, and no other call asks it anything") {
  const WithClang machine;
  for (const char* line : {"clang++ -c a.cpp", "clang++ -x c++ -c a.cu", "g++ -c a.cu", "clang++ a.o -x hip"})
    CHECK(machine.call(line).command.is_for(kGcc));
  CHECK(machine.questions == 0);
  CHECK(machine.call("clang++ -c a.cu").work.cuda_sources == 1);
  const Work work = machine.call("clang++ -x hip a.cpp -x none b.o -Xarch_host -O2").work;
  CHECK(cat(work.hip_sources, work.sources, work.inputs.size()) == "112");
}

TEST_CASE("Clang's CUDA targets are fitted to it and to the toolkit") {
  WithClang clang;
  CHECK(clang.gets("-c k.cu --cuda-gpu-arch=sm_80") == "-c k.cu --cuda-gpu-arch=sm_80");
  CHECK(clang.gets("-c k.cu --cuda-gpu-arch=sm_35") == "-c k.cu --offload-arch=sm_50");
  CHECK(clang.gets("-c k.cu") == "-c k.cu --offload-arch=sm_50");
  CHECK(clang.gets("-c k.cu --offload-arch=sm_80,sm_90") ==
        "-c k.cu --offload-arch=sm_80 --offload-arch=sm_86");
  CHECK_CONTAINS(clang.notes(), "Clang 15 with CUDA 12.0 does not support sm_90");
  CHECK(clang.gets("-c k.cu --offload-arch=sm_35 --no-offload-arch=all --offload-arch=sm_80")
            .ends_with("all --offload-arch=sm_80"));
  CHECK(clang.gets("-c k.cu --cuda-host-only") == "-c k.cu --cuda-host-only");
  CHECK_CONTAINS(WithClang("targets: {unsupported: error}").fault("-c k.cu"), "(the default)");
}

TEST_CASE("the policy's targets reach Clang's CUDA mode") {
  WithClang clang("targets: {only: [7.5, 8.6+PTX, gfx90a]}");
  CHECK(clang.gets("-c k.cu --offload-arch=sm_80") ==
        "-c k.cu --offload-arch=sm_75 --offload-arch=sm_86 --no-cuda-include-ptx=sm_75");
  CHECK(clang.gets("-S k.cu --cuda-device-only --offload-arch=sm_80").ends_with("--offload-arch=sm_80"));
  CHECK(WithClang("targets: {native: 8.0}").gets("-c k.cu --offload-arch=native") ==
        "-c k.cu --offload-arch=sm_80");
  CHECK_CONTAINS(WithClang().fault("-c k.cu --offload-arch=native"), "set targets.native");
}

TEST_CASE("Clang cannot keep lock step, and says so") {
  WithClang clang("written_for: auto", cuda(13, 0));
  CHECK_CONTAINS(clang.fault("-c k.cu --cuda-gpu-arch=sm_52"), "set written_for=now");
  CHECK(clang.fault("-c k.cu --cuda-gpu-arch=sm_52 --cuda-gpu-arch=sm_80").empty());
  CHECK(clang.fault("-c k.cu").empty());
  clang.files["k.cu"] = "volatile __shared__ int partial[32];";
  CHECK_CONTAINS(clang.fault("-c k.cu"), "lock step");
}

TEST_CASE("HIP gets a list that Clang reads") {
  WithClang clang;
  CHECK(clang.gets("-c v.hip --offload-arch=gfx906,gfx90a") == "-c v.hip --offload-arch=gfx906,gfx90a");
  CHECK(clang.gets("-c v.hip --offload-arch=gfx906;gfx90a -parallel-jobs=4") ==
        "-c v.hip --offload-arch=gfx906 --offload-arch=gfx90a");
  CHECK(clang.gets("-c v.hip --amdgpu-target=gfx1030:xnack-") == "-c v.hip --offload-arch=gfx1030");
  CHECK(clang.gets("-c v.hip --offload-arch=gfx90a,gfx90a:xnack+") ==
        "-c v.hip --offload-arch=gfx90a:xnack- --offload-arch=gfx90a:xnack+");
  CHECK(clang.gets("-c v.hip --offload-arch=gfx906,gfx1201") == "-c v.hip --offload-arch=gfx906");
  CHECK_CONTAINS(clang.notes(), "warning: no code is left for gfx1201");
  CHECK_CONTAINS(clang.fault("-c v.hip --offload-arch=gfx1201"), "cannot build for gfx1201");
  CHECK_CONTAINS(clang.fault("-c v.hip --offload-arch=gfx906,gfx9O6"), "write a target like");
}

TEST_CASE("HIP is never built for a default GPU in silence") {
  WithClang clang("targets: {only: 8.0}");
  CHECK(clang.gets("-c v.hip") == "-c v.hip");
  CHECK_CONTAINS(clang.notes(),
                 "warning: the build names no GPU and there is none here, so Clang builds for gfx803");
  CHECK(WithClang("targets: {native: gfx1030}").gets("-c v.hip") == "-c v.hip --offload-arch=gfx1030");
  CHECK(WithClang("targets: {only: gfx1030}").gets("--hip-link -fgpu-rdc v.o --offload-arch=gfx906") ==
        "--hip-link -fgpu-rdc v.o --offload-arch=gfx1030");
  CHECK(WithClang("targets: {require: [gfx906, gfx90a]}").gets("-c v.hip --offload-arch=gfx90a:xnack-") ==
        "-c v.hip --offload-arch=gfx90a:xnack- --offload-arch=gfx906");
  CHECK_CONTAINS(WithClang("targets: {require: gfx1201}").fault("-c v.hip"), "which targets.require lists");

  clang.files = {
      {"/sys/class/kfd/kfd/topology/nodes/1", ""},
      {"/sys/class/kfd/kfd/topology/nodes/1/properties", "simd_count 4\ngfx_target_version 90010\n"}};
  for (const char* line : {"-c v.hip", "-c v.hip --offload-arch=native"})
    CHECK(clang.gets(line) == "-c v.hip --offload-arch=gfx90a");
}

TEST_CASE("hardening stays on the host side of Clang") {
  const char* line =
      "-c v.hip --offload-arch=gfx906 -O2 -fcf-protection -fstack-protector-strong -Xarch_host "
      "-fcf-protection";
  CHECK(WithClang().gets(line) ==
        "-c v.hip --offload-arch=gfx906 -O2 -Xarch_host -fcf-protection -Xarch_host -fstack-protector-strong "
        "-Xarch_host -fcf-protection");
  CHECK(WithClang("host: {flags: keep}").gets(line) == line);
}

TEST_CASE("HIP gets its device libraries and the defines, but no cure and none of NVIDIA's headers") {
  WithClang clang("{defines: A, compat: [moved-headers]}");
  clang.lacks = "error: cannot find ROCm device library; provide its path";
  clang.files["/usr/lib/x86_64-linux-gnu/amdgcn/bitcode/ocml.bc"] = "";
  clang.variables = {{kOwnCcclVariable, "/cccl"}, {"CPLUS_INCLUDE_PATH", "/own:/cccl"}};
  const plan::Plan plan =
      plan::plan_call(clang.call("clang++ -c v.hip --offload-arch=gfx906 -idirafter/cccl"));
  CHECK(join(plan.invocation.argv, " ") ==
        "clang++ -c v.hip --offload-arch=gfx906 "
        "--rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode -DA");
  CHECK((plan.invocation.environment.at("CPLUS_INCLUDE_PATH") == "/own"));
  CHECK((plan.job && !plan.may_cure));
}

}  // namespace
}  // namespace shim
