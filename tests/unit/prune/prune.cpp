#include "prune/prune.hpp"

#include "testing.hpp"

namespace shim::prune {
namespace {

std::string with_header(std::string_view header, std::string_view own,
                        std::string_view marker = "\"h\" 1 3") {
  return cat("# 1 \"/p/a.cu\"\n__attribute__((device)) int d;\n# 1 ", marker, '\n', header,
             "\n# 2 \"/p/a.cu\" 2\n", own);
}

/// What is left of the header, with single spaces.
std::string left_of(std::string_view header, std::string_view own = "",
                    std::string_view marker = "\"h\" 1 3") {
  const auto pruned = prune(with_header(header, own, marker));
  REQUIRE(pruned);
  const std::string_view rest = text_after(pruned->text, cat(marker, '\n'), "");
  return join(split(rest.substr(0, rest.find("# 2 ")), " \n"), " ");
}

TEST_CASE("a host function loses its body, and what only that named goes") {
  CHECK(left_of("struct A {}; int g(A); inline int f() { return g(A()); }", "int x = f();") ==
        "inline int f() {for(;;); }");
  CHECK(left_of("struct A { A() : x(1) { x = x + 1; } int x; };", "A a;") ==
        "struct A { A() : x(1) {for(;;); } int x; };");
}

TEST_CASE("bodies that the compiler may need stay") {
  for (const char* header :
       {"constexpr int f() { return 1 + 1; }", "inline auto f() { return 1 + 1; }",
        "inline void f(auto x) { x = x + 1; }", "template <class T> void f() { T x = T(); }",
        "__attribute__((device)) inline int f() { return 1 + 1; }",
        "__attribute__((host, device)) int f(); int f() { return 1 + 1; }", "struct f { f() { } };",
        "inline void f() { [] __attribute__((device)) {}; }",
        "inline void f() __attribute__((novel)) { x = x + 1; }",
        "template <class T> struct f { struct B { void g() { x = x + 1; } }; };"})
    CHECK(left_of(header, "int x = f();") == header);
}

TEST_CASE("declarations with an effect of their own stay") {
  for (const char* header :
       {"bool operator<(A, A);", "static_assert(true);", "using namespace std;", "template struct A<int>;",
        "int global;", "static __attribute__((constant)) int table[2];", "T(variable);", "int begin(A);",
        "auto [a, b] = pair;", "#pragma novel struct A {};"}) {
    const std::string text = replace_all(header, "novel ", "novel\n");
    CHECK(left_of(text) == header);
  }
}

TEST_CASE("a declaration goes with the pragmas that belong to it") {
  CHECK(left_of("#pragma nv_exec_check_disable\n#pragma pack(1)\ntemplate <class T> void f() {\n#pragma "
                "unroll\n}") == "#pragma pack(1)");
}

TEST_CASE("a name stands for all that may declare it") {
  for (const char* header :
       {"typedef int a, *x;", "enum { a, x };", "typedef void (*x)(int);", "using a::x;",
        "template <> struct x<int> {};", "static int a = 1, x = 2;", "extern template class x<int>;"}) {
    CHECK(left_of(header, "int y = x;") == header);
    CHECK(left_of(header, "int y = z.x;").empty());
  }
}

TEST_CASE("only libraries are pruned") {
  CHECK(left_of("struct A {};", "", "\"/p/own.h\" 1") == "struct A {};");
  CHECK(left_of("struct A {};", "", "\"/cuda/include/cuda_runtime.h\" 1 3") == "struct A {};");
  CHECK(left_of("struct A {};", "", "\"/env/site-packages/torch/include/a.h\" 1").empty());
}

TEST_CASE("what may be gained is the text of libraries for the host") {
  const std::string text(1000, ';');
  CHECK(size_of_host_libraries(with_header(text, text)) / 100 == 10);
  CHECK(size_of_host_libraries(with_header(text, text, "\"/cuda/include/cccl/cub.cuh\" 1 3")) == 0);
}

TEST_CASE("host code after a kernel stays only if it may reach it") {
  const std::string kernel =
      "template <int> __attribute__((global)) void k() {} template <int N> void go() { k<N>(); } ";
  CHECK(left_of(kernel + "inline void f() { go<1>(); }") == kernel + "inline void f() { go<1>(); }");
  CHECK(left_of(kernel + "inline void f() { other<1>(); }") + ' ' == kernel);
  CHECK(left_of("inline void f() { go<1>(); } " + kernel) + ' ' == kernel);
}

TEST_CASE("what stays keeps its line and its column") {
  const std::string whole =
      with_header("struct A {\n}; inline int f() { return 1 + 1; } int stays;", "int x = f();");
  const Pruned pruned = prune(whole).value();
  CHECK_CONTAINS(pruned.text, "\n\n   inline int f() {for(;;);       } int stays;");
}

TEST_CASE("text that cannot be read for certain is left whole") {
  CHECK_FALSE(prune("struct A {};"));
  for (const char* header : {"struct A {", "(]", "void f() <% %>"})
    CHECK_FALSE(prune(with_header(header, "")));
  std::string nested;
  for (int depth = 0; depth < 100; ++depth) nested = cat("namespace a {", nested, '}');
  CHECK_FALSE(prune(with_header(nested, "")));
}

}  // namespace
}  // namespace shim::prune
