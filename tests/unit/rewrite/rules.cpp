#include "rewrite/rewriting.hpp"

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

TEST_CASE("targets that a rule adds are migrated") {
  CHECK(Shim("rules: [{add: -arch=sm_60}]")("-c k.cu") == "-c k.cu -arch=sm_75");
}

}  // namespace shim
