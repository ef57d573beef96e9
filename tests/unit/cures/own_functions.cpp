#include "cures/own_functions.hpp"

#include <random>

#include "testing.hpp"

namespace shim {
namespace {

constexpr std::string_view kIntrinsicsFile = "\n# 7 \"/cuda/include/sm_60_atomic_functions.hpp\" 1\n";
constexpr std::string_view kProjectFile = "\n# 1 \"sm_60_port/a.cu\" 2\n";

/// `@` marks where the toolkit's text must gain a template head.
void check_yielding(const std::string& toolkit, std::string_view project) {
  const auto source = [&](std::string_view head) {
    return cat(kIntrinsicsFile, replace_all(toolkit, "@", head), kProjectFile, project);
  };
  CHECK(cures::prefer_own_functions(source("")) == source("template <class...> "));
}

TEST_CASE("own functions: each declaration of a name that the project takes becomes a template") {
  check_yielding(
      "@static __attribute__((device)) double add(double*, double = 0);\n#pragma once\n"
      "@static double add(double* p, double v) { return add(p, v); } int other(int);",
      "namespace a { inline double add(double* p, double v) {} }");
  check_yielding(
      "@__half operator+(__half, __half); __half operator+=(__half&, __half); bool operator<(__half, "
      "__half);",
      "half operator+(half, half) {} bool operator<(Point, Point);");
}

TEST_CASE("own functions: what cannot be a template, or need not be, stays") {
  check_yielding(
      "extern \"C\" { int f(int); } extern \"C\" int f(int); template <class T> T f(T); @int f(long);",
      "int f(int);");
  check_yielding("int f(int);",
                 "template <class T> T f(T); struct S { int f(int); }; int x = f(1); int g() { f(2); }");
}

TEST_CASE("own functions: literals and bodies hide nothing and invent nothing") {
  const Strings noise = {"char a = '{';",
                         "const char* b = \"} int g(int); \\\"\";",
                         "int c = 1'000;",
                         "enum { d };",
                         "auto e = R\"x(\n{ )\" int g(int);\n)x\";",
                         "struct H { void g() {} } h;",
                         "namespace {}",
                         "int i[] = {1, 2};",
                         "auto j = [] { g(1); };",
                         "/* { */",
                         "using namespace std;"};
  std::mt19937 random(5);
  const auto some_noise = [&] { return noise[random() % noise.size()] + noise[random() % noise.size()]; };
  for (int round = 0; round < 300; ++round) {
    check_yielding(cat(some_noise(), "@int f(int);", some_noise(), "int g(int);"),
                   cat(some_noise(), "int f(int) {}", some_noise()));
  }
}

}  // namespace
}  // namespace shim
