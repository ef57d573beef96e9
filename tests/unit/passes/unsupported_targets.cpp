#include "passes/rewriting.hpp"

namespace shim {

TEST_CASE("supported targets keep their spelling and order, and get no note") {
  Shim nvcc;
  for (const char* line :
       {"-c k.cu", "-c k.cu -arch sm_90a", "-c k.cu --gpu-architecture=all-major",
        "-gencode=code=sm_90,arch=compute_90 -c --generate-code arch=compute_75,code=\"sm_75,sm_80\" k.cu",
        "-c k.cu -arch=compute_80 -code=sm_86,compute_80"}) {
    CHECK(nvcc(line) == line);
    CHECK(nvcc.result.changes.empty());
    CHECK(nvcc.notes().empty());
  }
}

TEST_CASE("an old cubin hands its GPUs to the lowest cubin of its generation") {
  Shim nvcc;
  CHECK(nvcc("-c k.cu " + gencodes("70 80")) == "-c k.cu " + gencodes("75 80"));
  CHECK(nvcc.notes() == "targets 7.0 8.0 -> 7.5 8.0: CUDA 13.0 does not support sm_70");
  CHECK(nvcc("-c k.cu " + gencodes("60 80")) == "-c k.cu " + gencodes("80"));
  CHECK(nvcc("-c k.cu " + gencodes("70 80 75")) == "-c k.cu " + gencodes("80 75"));
  CHECK(nvcc.builds(gencodes("72 80")) == "8.0");  // Tegra code never served 7.5
}

TEST_CASE("old PTX is served from the lowest target") {
  Shim nvcc;
  CHECK(nvcc("-c k.cu -arch=sm_52") == "-c k.cu -arch=sm_75");
  CHECK(nvcc.builds("-gencode arch=compute_60,code=compute_60 " + gencodes("80")) == "75-virtual 8.0");
  CHECK(Shim("", cuda(12, 0))("-c k.cu -arch=sm_35") == "-c k.cu -arch=sm_50");
}

TEST_CASE("an old virtual target under a supported cubin is raised") {
  Shim nvcc;
  CHECK(nvcc("-c k.cu -gencode arch=compute_70,code=sm_80") == "-c k.cu -gencode arch=compute_75,code=sm_80");
  CHECK(nvcc("-c k.cu -arch=compute_70 -code=sm_80") == "-c k.cu -gencode arch=compute_75,code=sm_80");
}

TEST_CASE("a list that is too old throughout builds the lowest cubin and its PTX") {
  CHECK(Shim().builds(gencodes("60 61")) == "7.5+PTX");
}

TEST_CASE("a renamed target keeps its suffix") {
  CHECK(Shim()("-c k.cu " + gencodes("101a")) == "-c k.cu " + gencodes("110a"));
  CHECK(Shim("", cuda(12, 9))("-c k.cu " + gencodes("110f")) == "-c k.cu " + gencodes("101f"));
}

TEST_CASE("a plain target that is too new gets a cubin of its generation, else the highest PTX") {
  CHECK(Shim("", cuda(12, 8)).builds(gencodes("103")) == "10.0");
  CHECK(Shim("", cuda(12, 8)).builds(gencodes("100 103")) == "10.0");
  CHECK(Shim("", cuda(12, 0)).builds(gencodes("80 120")) == "8.0 90-virtual");
}

TEST_CASE("a family becomes its specific targets before CUDA 12.9") {
  CHECK(Shim("", cuda(12, 8))("-c k.cu " + gencodes("100f")) == "-c k.cu " + gencodes("100a"));
}

TEST_CASE("a suffix is never stripped") {
  Shim nvcc("", cuda(12, 0));
  CHECK(nvcc.builds(gencodes("90 100a")) == "9.0");
  CHECK_CONTAINS(nvcc.notes(), "warning: sm_100a cannot be built");
  CHECK_CONTAINS(nvcc.error("-c k.cu -arch=sm_100a"), "no target is left");
  CHECK(nvcc.builds("-arch=sm_103f " + gencodes("50")) == "5.0");
  CHECK_CONTAINS(nvcc.notes(), "no code is left for 10.3");
}

TEST_CASE("a cubin gives way to its family's") { CHECK(Shim().builds(gencodes("100 100f")) == "10.0f"); }

TEST_CASE("link, device-link and host-only lines are migrated alike") {
  Shim nvcc;
  for (const std::string line : {"a.o -o app ", "-dlink a.o ", "-c h.cpp ", "-E k.cu "}) {
    CHECK(nvcc(line + gencodes("70 80")) == line + gencodes("75 80"));
  }
}

TEST_CASE("an output that holds one target keeps one") {
  Shim nvcc;
  CHECK(nvcc("-cubin k.cu -arch=sm_60") == "-cubin k.cu -arch=sm_75");
  CHECK(nvcc("-ptx k.cu -arch=compute_60") == "-ptx k.cu -arch=compute_75");
  CHECK(nvcc("-cubin k.cu " + gencodes("60")) == "-cubin k.cu " + gencodes("75"));
}

TEST_CASE("LTO code stays LTO code") {
  Shim nvcc;
  CHECK(nvcc("-dc k.cu -dlto -arch=sm_70") == "-dc k.cu -dlto -arch=sm_75");
  CHECK(nvcc("-dc k.cu -gencode arch=compute_70,code=lto_70 -gencode arch=compute_80,code=lto_80") ==
        "-dc k.cu -gencode arch=compute_75,code=lto_75 -gencode arch=compute_80,code=lto_80");
}

TEST_CASE("what is no target is left for nvcc") {
  Shim nvcc;
  for (const char* line : {"-c k.cu -arch=sm_7x", "-c k.cu -gencode arch=compute_70",
                           "-c k.cu -Xcompiler -arch=sm_52", "-c k.cu -o -arch=sm_52"}) {
    CHECK(nvcc(line) == line);
  }
}

TEST_CASE("drop only removes, and names the GPUs lost") {
  Shim nvcc("{targets: {unsupported: drop}, quiet: true}");
  CHECK(nvcc.builds(gencodes("70 80")) == "8.0");
  CHECK(nvcc.notes() == "warning: no code is left for 7.5");
  CHECK_CONTAINS(nvcc.error("-c k.cu -arch=sm_70"), "no target is left");
}

TEST_CASE("error names the target, its origin and what is supported") {
  Shim nvcc("targets: {unsupported: error}");
  nvcc.files["f"] = "-arch=sm_61";
  const std::string message = nvcc.error("-c k.cu -optf f");
  CHECK_CONTAINS(message, "sm_61");
  CHECK_CONTAINS(message, "from options file f");
  CHECK_CONTAINS(message, "it supports 75 80 86");
}

TEST_CASE("a change records its rule, its place and its arguments' origin") {
  Shim nvcc;
  nvcc({{"-c", "k.cu"}, "", "-arch=sm_60"});
  REQUIRE(nvcc.result.changes.size() == 1);
  const AppliedChange& change = nvcc.result.changes[0];
  CHECK(change.rule == "targets.unsupported");
  CHECK(change.place.source == "<built-in>/default.yaml");
  CHECK(change.place.line > 0);
  CHECK(to_string(change.removed.at(0).origin) == "NVCC_APPEND_FLAGS");
  CHECK(to_string(change.added.at(0)) == "-arch=sm_75");
}

TEST_CASE("targets of every age migrate, however they are spelled") {
  for (const char* options :
       {"-arch=sm_10", "-arch sm_20", "-arch=sm_21", "--gpu-architecture compute_13", "-arch=sm_30",
        "-arch=sm_32", "-arch=compute_10 -code=compute_10,sm_11,sm_13",
        "-arch compute_20 -code sm_20 -code sm_21", "-arch=sm_11 -code=sm_11", "-code=sm_12,sm_13",
        "-gencode arch=compute_20,code=sm_21", "-gencode=arch=compute_10,code=\"sm_10,compute_10\"",
        R"(-gencode=arch=compute_20,code=\"sm_20,compute_20\")"}) {
    INFO(options);
    Shim nvcc;
    CHECK(nvcc.builds(options) == "7.5+PTX");
    CHECK_FALSE(nvcc.result.command.has("gpu-code"));
    CHECK(Shim("", cuda(12, 0)).builds(options) == "5.0+PTX");
  }
}

TEST_CASE("a number that no GPU has is not taken for a GPU to come") {
  Shim nvcc;
  for (const char* options :
       {"-arch=sm_860", "-arch=compute_750", "-arch=sm_85", "-arch=sm_99", "-arch=sm_40", "-arch=sm_200",
        "-arch=sm_80 -gencode arch=compute_36,code=sm_80"})
    CHECK_CONTAINS(nvcc.error(cat("-c k.cu ", options)), "no GPU has the target");
  CHECK(nvcc.builds("-arch=sm_130") == "121-virtual");
}

TEST_CASE("a GPU that is lost is named, though the toolkit does not know it") {
  Shim nvcc("quiet: true", cuda(12, 8));
  CHECK(nvcc.builds(gencodes("120f")) == "12.0a");
  CHECK(nvcc.notes() == "warning: no code is left for 12.1");
  nvcc.builds(gencodes("100f"));
  CHECK(nvcc.notes() == "warning: no code is left for 10.3");
}

TEST_CASE("a query loses a target that nvcc might refuse") {
  Shim nvcc;
  CHECK(nvcc({{"--version"}, "-arch=sm_20"}) == "--version");
  CHECK(nvcc.invocation.environment.contains(kPrependVariable));
  CHECK(nvcc("--version -arch=sm_80") == "--version -arch=sm_80");
}

}  // namespace shim
