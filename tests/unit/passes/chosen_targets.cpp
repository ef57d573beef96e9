#include "passes/rewriting.hpp"

namespace shim {

TEST_CASE("naming a GPU keeps the a and f targets that serve it") {
  const auto builds = [](std::string_view only, const std::string& asked) {
    return Shim(cat("targets: {only: [", only, "]}")).builds(asked);
  };
  CHECK(builds("9.0", gencodes("80 90a")) == "9.0a");
  CHECK(builds("9.0", "-arch=sm_90a") == "9.0a");
  CHECK(builds("9.0", "-gencode arch=compute_90a,code=compute_90a") == "9.0a");
  CHECK(builds("9.0", gencodes("90 90a")) == "9.0 9.0a");
  CHECK(builds("9.0+PTX", gencodes("90a")) == "90-virtual 9.0a");
  CHECK(builds("8.0", gencodes("80 90a")) == "8.0");
  CHECK(builds("10.3", gencodes("90a 100f")) == "10.0f");
  CHECK(builds("10.0, 10.3", gencodes("100f 103a")) == "10.0f 10.3a");
  CHECK(builds("10.3", gencodes("100a")) == "10.3");
  CHECK(builds("11.0", gencodes("101a")) == "11.0a");
}

TEST_CASE("only replaces every spelling, and the default too") {
  Shim nvcc("targets: {only: [8.6, 12.0+PTX]}");
  CHECK(nvcc("-c k.cu -arch=sm_52 " + gencodes("90")) == "-c k.cu " + gencodes("86 120+"));
  CHECK(nvcc("-c k.cu -arch=compute_80 -code=sm_80") == "-c k.cu " + gencodes("86 120+"));
  CHECK(nvcc("-c k.cu") == "-c k.cu " + gencodes("86 120+"));
  CHECK_CONTAINS(nvcc.notes(), "no code for 7.5 8.0");
}

namespace {

std::string extension(const char* list) { return "-DTORCH_EXTENSION_NAME=e " + gencodes(list); }

}  // namespace

TEST_CASE("the fixed list of any other project stays, unless it is stale or the user names a GPU") {
  Shim nvcc;
  nvcc.local = {{120}};
  CHECK(nvcc.builds(gencodes("75")) == "7.5");
  CHECK(nvcc.builds(gencodes("61 75")) == "7.5 12.0");
  CHECK(Shim("targets: {native: [9.0]}").builds(gencodes("75")) == "7.5 9.0");
}

TEST_CASE("an extension's fixed list also serves the GPU that is here, or else the one that was named") {
  Shim nvcc("targets: {native: [9.0]}");
  CHECK(nvcc.builds(extension("61 75")) == "7.5 9.0");
  CHECK(nvcc.builds(extension("75 100+")) == "7.5 9.0 10.0+PTX");
  nvcc.local = {{86}, {120}};
  CHECK(nvcc.builds(extension("75")) == "7.5 8.6 12.0");
  CHECK(nvcc.builds(extension("80")) == "8.0 12.0");
}

TEST_CASE("a list that serves the GPU stays") {
  Shim nvcc("targets: {native: [9.0]}");
  for (const char* list : {"75+", "80 90", "80 90a"})
    CHECK(nvcc("-c k.cu " + extension(list)) == "-c k.cu " + extension(list));
  CHECK(Shim("targets: {native: [9.0], only: [8.0]}").builds(extension("75")) == "8.0");
  CHECK(Shim().builds(extension("75")) == "7.5");
}

TEST_CASE("a GPU that lacks features of the list is tried") {
  Shim nvcc("targets: {native: [9.0]}");
  CHECK(nvcc.builds(extension("100 120")) == "9.0 10.0 12.0");
  CHECK(nvcc.builds(extension("100a")) == "9.0a 10.0a");
  CHECK(Shim("targets: {native: [8.6]}").builds(extension("90a")) == "8.6 9.0a");
  nvcc.files["k.cu"] = "#if __CUDA_ARCH__ >= 800\n#endif\n";
  CHECK(nvcc.builds(extension("100")) == "9.0 10.0");
}

TEST_CASE("a GPU whose kernels may be empty, or whose failure would be final, gets a warning") {
  Shim nvcc("targets: {native: [9.0]}");
  for (const char* test : {"__CUDA_ARCH__ >= 1000", "defined(__CUDA_ARCH_FEAT_SM100_ALL)"}) {
    nvcc.files["k.cu"] = cat("#if ", test, "\n#endif\n");
    CHECK(nvcc.builds(extension("100a")) == "10.0a");
    CHECK_CONTAINS(nvcc.notes(), "no code for 9.0");
  }
  Shim strict("{targets: {native: [9.0]}, compat: off}");
  CHECK(strict.builds(extension("100")) == "10.0");
  CHECK_CONTAINS(strict.notes(), "may not compile");
}

TEST_CASE("only is itself fitted to the toolkit") {
  CHECK(Shim("targets: {only: 7.0;8.0}").builds("") == "7.5 8.0");
}

TEST_CASE("local means this machine's GPUs, else targets.native") {
  Shim nvcc("targets: {only: local}");
  CHECK_CONTAINS(nvcc.error("-c k.cu"), "'local' finds no GPU");
  nvcc.local = {{86}, {90}};
  CHECK(nvcc.builds("-arch=all") == "8.6 9.0");
  CHECK(Shim("targets: {only: local, native: 8.9}").builds("") == "8.9");
}

TEST_CASE("require adds only what is missing") {
  Shim nvcc("targets: {require: [7.5, 8.6, 8.0]}");
  CHECK(nvcc.builds(gencodes("90")) == "7.5 8.0 9.0");
  CHECK(nvcc("-c k.cu " + gencodes("75 80")) == "-c k.cu " + gencodes("75 80"));
  CHECK(nvcc("-c k.cu -arch=sm_75") == "-c k.cu -arch=sm_75");
}

TEST_CASE("require keeps the default target, which would lapse") {
  CHECK(Shim("targets: {require: 9.0a}").builds("") == "7.5+PTX 9.0a");
}

TEST_CASE("requiring a GPU that the toolkit dropped is an error") {
  CHECK_CONTAINS(Shim("targets: {require: 6.1}").error("-c k.cu"), "cannot build for 6.1");
}

TEST_CASE("-arch=native") {
  SUBCASE("with no GPU it takes the policy's list") {
    CHECK(Shim("targets: {native: [8.6, 8.9]}").builds("-arch=native") == "8.6 8.9");
  }
  SUBCASE("with no GPU and no list it warns") {
    Shim nvcc;
    CHECK(nvcc("-c k.cu -arch=native") == "-c k.cu -arch=native");
    CHECK_CONTAINS(nvcc.notes(), "set targets.native");
  }
  SUBCASE("with a GPU it is nvcc's business") {
    Shim nvcc("targets: {native: 8.6}");
    nvcc.local = {{90}};
    CHECK(nvcc("-c k.cu -arch=native") == "-c k.cu -arch=native");
  }
  SUBCASE("with a GPU that is too new it is migrated") {
    Shim nvcc("", cuda(12, 0));
    nvcc.local = {{120}};
    CHECK(nvcc.builds("-arch=native") == "90-virtual");
  }
}

TEST_CASE("ptx: highest leaves PTX for the highest target alone") {
  Shim nvcc("targets: {ptx: highest}");
  CHECK(nvcc.builds(gencodes("75+ 80+ 90")) == "7.5 8.0 9.0+PTX");
  CHECK(nvcc("-c k.cu -arch=sm_80") == "-c k.cu -arch=sm_80");
}

TEST_CASE("ptx: none removes PTX, and says who loses by it") {
  Shim nvcc("targets: {ptx: none}");
  CHECK(nvcc.builds("-arch=sm_120") == "12.0");
  CHECK(nvcc.builds("-arch=compute_90") == "9.0");
  CHECK_CONTAINS(nvcc.notes(), "no code for 10.0");
}

TEST_CASE("a required GPU outlives the PTX that served it") {
  CHECK(Shim("targets: {ptx: none, require: 9.0}").builds("-arch=sm_80") == "8.0 9.0");
}

TEST_CASE("compact omits a cubin whose GPUs an older one serves") {
  Shim nvcc("targets: {compact: true}");
  CHECK(nvcc.builds(gencodes("75 80 86 87 89 90 90a 100 103")) == "7.5 8.0 8.7 9.0 9.0a 10.0");
}

TEST_CASE("only, require and ptx leave an output of one target alone") {
  Shim nvcc("targets: {only: 9.0, require: 7.5, ptx: none}");
  for (const char* line : {"-cubin k.cu -arch=sm_80", "-ptx k.cu -arch=compute_80", "-optix-ir k.cu"}) {
    CHECK(nvcc(line) == line);
  }
}

TEST_CASE("a list under -dlto is spelled as LTO code, since nvcc refuses -dlto with -gencode") {
  CHECK(Shim("targets: {only: [8.0, 9.0]}")("-dc k.cu -dlto -arch=sm_75") ==
        "-dc k.cu -gencode arch=compute_80,code=lto_80 -gencode arch=compute_90,code=lto_90");
}

TEST_CASE("ptx: highest warns of the GPUs that lived on the PTX that goes") {
  Shim nvcc("{extends: transformer-engine, quiet: true}", cuda(12, 8));
  CHECK(nvcc.builds(gencodes("90+ 100a+ 120a+")) == "9.0 10.0a 12.0a+PTX");
  CHECK_CONTAINS(nvcc.notes(), "leaves no code for 10.1 10.3 12.1 and later GPUs");
  CHECK(nvcc.builds(gencodes("90 100a 120a")) == "9.0 10.0a 12.0a");
  CHECK_CONTAINS(nvcc.notes(), "no code for later GPUs: the highest target is 120a");
  nvcc.builds(gencodes("120+"));
  CHECK(nvcc.notes().empty());
}

}  // namespace shim
