#include "targets/arch_tests.hpp"

#include "testing.hpp"

namespace shim {
namespace {

std::string arch_tests_in(std::string_view source) {
  return join(find_arch_tests(source), "; ",
              [](const ArchTest& test) { return cat(test.line, ": ", test.relation, ' ', test.number); });
}

TEST_CASE("tests of __CUDA_ARCH__ are found in directives and in code, with their lines") {
  CHECK(arch_tests_in("#if (__CUDA_ARCH__)>=800 && \\\n  900L > __CUDA_ARCH__\n"
                      "if (__CUDA_ARCH__ != 860 || 750==__CUDA_ARCH__) {}") ==
        "1: >= 800; 2: < 900; 3: != 860; 3: == 750");
  CHECK(arch_tests_in("#error don't\nchar c = '\"'; bool b = __CUDA_ARCH__ <= 700;") == "2: <= 700");
}

TEST_CASE("tests of __CUDA_ARCH__ in comments and strings do not count") {
  CHECK(arch_tests_in("#if A /* was\n__CUDA_ARCH__ > 1 */ // __CUDA_ARCH__ > 2\n"
                      "\"\\\" __CUDA_ARCH__ > 3\" R\"(\n__CUDA_ARCH__ > 4)\" __CUDA_ARCH__ > 5") == "4: > 5");
  CHECK(arch_tests_in("MY__CUDA_ARCH__ > 1; __CUDA_ARCH__ > = 2; __CUDA_ARCH__ = 3").empty());
}

}  // namespace
}  // namespace shim
