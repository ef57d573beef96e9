#include "prune/prune.hpp"

#include <random>

#include "fuzz_target.hpp"

namespace shim {
namespace {

constexpr std::string_view kStartOfLibrary =
    "# 1 \"a.cu\"\n__attribute__((device)) int used(Kept);\n# 1 \"library.h\" 1 3\n";

void fuzz_prune(std::string_view input) {
  prune::prune(input);
  CHECK(prune::size_of_host_libraries(input) <= input.size());
  const std::string whole = cat(kStartOfLibrary, input);
  const auto pruned = prune::prune(whole);
  if (!pruned) return;
  CHECK(pruned->text.starts_with(kStartOfLibrary.substr(0, kStartOfLibrary.find(';'))));
  CHECK(std::ranges::count(pruned->text, '\n') == std::ranges::count(whole, '\n'));
  CHECK(pruned->text.size() <= 2 * whole.size());
  CHECK(prune::prune(pruned->text).has_value());  // its brackets still match
}

Strings prune_seeds() {
  return {"namespace a { struct Kept : B<1> { Kept() : x{1} { call(1, 2); } void f() const; }; }",
          "template <class T> requires C<T> __attribute__((global)) void k(T) {} inline void f() { k<<<1, "
          "1>>>(1); }",
          "#pragma unroll\nextern \"C\" { typedef void (*f)(int), g; enum { A }; } int a::operator()(int) "
          "try { g(); } "
          "catch (...) {}"};
}

[[maybe_unused]] const bool kPrune = register_fuzz_target("prune", {fuzz_prune, prune_seeds});

TEST_CASE("pruning any tokens keeps the lines and the brackets") {
  const auto words = split(
      "Kept T x ; ; ; , < > :: = * & ~ : -> ... 1 \"s\" () (x) [] [[x]] {} {call(x,x,x);} "
      "{T(){call(x,x,x);}} struct enum "
      "namespace template typename operator requires using typedef extern inline void auto decltype try "
      "catch friend "
      "__attribute__((global)) __attribute__((device)) \n#pragma\tunroll\n \n",
      " ");
  std::mt19937 random(2026);
  for (int round = 0; round < 2000; ++round) {
    std::string text;
    for (auto count = random() % 24; count > 0; --count) text += cat(words[random() % words.size()], ' ');
    INFO(text);
    fuzz_prune(text);
  }
}

}  // namespace
}  // namespace shim
