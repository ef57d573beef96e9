#include "facts/conditions.hpp"
#include "passes/rewriting.hpp"

namespace shim {
namespace {

bool holds_for(const Shim& shim, std::string_view when, std::string_view line) {
  return holds(read_condition(parse_document(when, "when")), passes::rewrite(shim.call(line)));
}

}  // namespace

TEST_CASE("conditions nest with all, any and not") {
  const Shim shim;
  CHECK(holds_for(shim, "{}", "nvcc -c k.cu"));
  CHECK(holds_for(shim, "{any: [{cuda: '12'}, {file: '*.cu'}]}", "nvcc -c k.cu"));
  CHECK_FALSE(holds_for(shim, "{all: [{cuda: '12'}, {file: '*.cu'}]}", "nvcc -c k.cu"));
  CHECK(holds_for(shim, "{not: {cuda: '12', file: '*.cu'}}", "nvcc -c k.cu"));
  CHECK_FALSE(holds_for(shim, "{any: []}", "nvcc -c k.cu"));
}

TEST_CASE("an argument in a condition matches in any dialect") {
  const Shim shim;
  CHECK(holds_for(shim, "{has: -DA=*, compiler: host}", "g++ -c a.cpp --define-macro A=1"));
  CHECK(holds_for(shim, "{lacks: -std=c++11, standard: '*17'}", "g++ -c a.cpp -std=c++11 -std=gnu++17"));
  CHECK(holds_for(shim, "{word: -pie}", "nvcc a.o -Xcompiler -O2,-pie"));
}

TEST_CASE("targets are tested as they will be built") {
  const Shim shim;
  CHECK(holds_for(shim, "{targets: '7.5', migration: raised}", "nvcc -c k.cu -arch=sm_52"));
  CHECK_FALSE(holds_for(shim, "{targets: '<9'}", cat("nvcc -c k.cu ", gencodes("80 90"))));
}

TEST_CASE("a library's version is that of the headers which the call finds") {
  Shim shim;
  shim.files = {
      {"t/torch/csrc/api/include/torch/version.h",
       "#define TORCH_VERSION_MAJOR 1\n#define TORCH_VERSION_MINOR 13\n"},
      {"c/thrust/version.h", "#define THRUST_VERSION 101501 // 1.15.1\n"},
      {"v/opencv2/core/version.hpp", "#define CV_VERSION_EPOCH    2\n#define CV_VERSION_MAJOR    4\n"}};
  CHECK(holds_for(shim, "{torch: '>=1.13 <2', cccl: '1.15', opencv: '2.4', gcc: '12'}",
                  "g++ -c a.cpp -It -Ic -isystem v"));
  CHECK_FALSE(holds_for(shim, "{torch: '>=0'}", "g++ -c a.cpp -Ic"));
  CHECK_FALSE(holds_for(shim, "{clang: '>=0'}", "g++ -c a.cpp"));
}

TEST_CASE("a condition reads back as it is shown") {
  const auto shown = [](std::string_view text) {
    return to_string(read_condition(parse_document(text, "when")));
  };
  const std::string once =
      shown("{not: {torch: '<2', has: -G}, any: [{phase: link}, {word: 'a\"b'}], setting: quiet=true}");
  CHECK(shown(once) == once);
  CHECK_CONTAINS(error_of([&] { shown("{torh: '2'}"); }), "did you mean 'torch'");
  CHECK_CONTAINS(error_of([&] { shown("{language: rust}"); }), "not a value of 'language'");
}

}  // namespace shim
