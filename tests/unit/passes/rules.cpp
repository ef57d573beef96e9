#include "passes/rewriting.hpp"

namespace shim {

TEST_CASE("one spelling in a rule stands for all") {
  Shim nvcc("rules: [{name: cxx17, replace: {-std=c++14: -std=c++17}}]");
  for (const char* line : {"-c k.cu -std=c++14", "-c k.cu -std c++14", "-c k.cu --std=c++14"}) {
    CHECK(nvcc(line) == "-c k.cu -std=c++17");
    CHECK(nvcc.result.changes.at(0).rule == "cxx17");
  }
  CHECK(nvcc("-c k.cu -std=c++20") == "-c k.cu -std=c++20");
}

TEST_CASE("every condition of a rule must hold") {
  const char* yaml =
      "rules: [{when: {cuda: '>=13', phase: compile, file: '*.cu', has: -G, lacks: -O3}, add: -DX}]";
  Shim nvcc(yaml);
  CHECK(nvcc("-c src/k.cu --device-debug") == "-c src/k.cu --device-debug -DX");
  for (const char* line : {"-c k.cu", "-c h.cpp -G", "-E k.cu -G", "-c k.cu -G -O 3"})
    CHECK(nvcc(line) == line);
  CHECK(Shim(yaml, cuda(12, 9))("-c k.cu -G") == "-c k.cu -G");
}

TEST_CASE("has looks at the occurrence that wins") {
  Shim nvcc("rules: [{when: {has: -std=c++14}, add: -DOLD}]");
  CHECK(nvcc("-c k.cu -std=c++14 -std=c++17") == "-c k.cu -std=c++14 -std=c++17");
}

TEST_CASE("remove takes an option with any value, a wildcard, or one item of a list") {
  Shim nvcc("rules: [{remove: [-maxrregcount, -DDEBUG*, -Xcompiler -Werror]}]");
  CHECK(nvcc("-c k.cu --maxrregcount 32 -DDEBUG=1 -DA") == "-c k.cu -DA");
  CHECK(nvcc("-c k.cu -Xcompiler -Wall,-Werror,-fPIC") == "-c k.cu -Xcompiler -Wall,-fPIC");
}

TEST_CASE("a rule matches a -gencode by its meaning") {
  Shim nvcc("rules: [{remove: '-gencode arch=compute_90,code=sm_90'}]");
  CHECK(nvcc("-c k.cu -arch=sm_80 --generate-code=code=[sm_90],arch=compute_90") == "-c k.cu -arch=sm_80");
}

TEST_CASE("add neither repeats an argument nor leaves two that clash") {
  Shim nvcc("rules: [{add: [-lineinfo, -std=c++17]}]");
  CHECK(nvcc("-c k.cu --generate-line-info -std=c++14") == "-c k.cu --generate-line-info -std=c++17");
}

TEST_CASE("the value of -Xptxas is no option that wants a value itself") {
  Shim nvcc("rules: [{remove: [-Xptxas, -maxrregcount, -G]}]");
  CHECK(nvcc("-c k.cu -G -Xptxas -maxrregcount") == "-c k.cu");
}

TEST_CASE("targets that a rule adds are migrated") {
  CHECK(Shim("rules: [{add: -arch=sm_60}]")("-c k.cu") == "-c k.cu -arch=sm_75");
}

TEST_CASE("a rule finds a word among those that the shell cuts apart") {
  Shim nvcc("rules: [{remove: [-Xptxas -v, -Xcompiler -O*, '-Xcompiler \"-include x.h\"']}]");
  const auto left_of = [&](const char* option, const char* value) {
    return nvcc(NvccInput{{"-c", "k.cu", option, value}});
  };
  CHECK(left_of("-Xptxas", "-O3 -v") == "-c k.cu -Xptxas -O3");
  CHECK(left_of("-Xptxas", "\"-v -O3\",-w") == "-c k.cu -Xptxas -O3,-w");
  CHECK(left_of("-Xcompiler", "-O2 -Wl\\,-z -g") == "-c k.cu -Xcompiler -Wl\\,-z,-g");
  CHECK(left_of("-Xcompiler", "-include x.h") == "-c k.cu");
  CHECK(left_of("-Xcompiler", "-DA='x -O2'") == "-c k.cu -Xcompiler -DA='x -O2'");
}

TEST_CASE("each rule sees what the earlier ones made, and adds before NVCC_APPEND_FLAGS") {
  Shim nvcc(
      "rules: [{add: -DA1}, {replace: {-DA*: -DB -DC}}, {when: {has: -DB, lacks: -DA1}, remove: -DC, add: "
      "-G}]");
  CHECK(nvcc({{"-c", "k.cu"}, "", "-O2"}) == "-c k.cu -DB -G");
  CHECK(nvcc.invocation.environment.empty());
  CHECK(nvcc.result.changes.size() == 3);
}

}  // namespace shim
