#include "cures/foresight.hpp"

#include <random>

#include "passes/rewriting.hpp"

namespace shim {
namespace {

Shim with_torch(std::string_view source, std::string_view yaml = "") {
  Shim shim(yaml);
  shim.files = {
      {"t/torch/headeronly/version.h", "#define TORCH_VERSION_MAJOR 2\n#define TORCH_VERSION_MINOR 11\n"},
      {"k.cu", std::string(source)}};
  return shim;
}

std::string foreseen(const Shim& shim, std::string_view line = "nvcc -c k.cu -It") {
  return join(cures::foresee(shim.call(line)).cures, " ",
              [](const cures::Remedy& remedy) { return remedy.cure.name; });
}

constexpr std::string_view kDispatch = "AT_DISPATCH_FLOATING_TYPES(x.type(), \"f\", [&] {});\n";

}  // namespace

TEST_CASE("an error that the source makes certain is cured before the first attempt") {
  CHECK(foreseen(with_torch(kDispatch)) == "torch-dispatch");
  CHECK(foreseen(with_torch("AT_DISPATCH_ALL_TYPES_AND(at::kHalf,\n x[0].type(), \"f\", f);")) ==
        "torch-dispatch");
  CHECK(foreseen(with_torch("#if A\n#endif\nAT_CHECK(x);")) == "torch-names");
  CHECK(foreseen(with_torch("#define A(x) AT_CHECK(x, #x)\n#define B(x) \\\n A(x)\nB(y);")) == "torch-names");
}

TEST_CASE("a source that may compile is left to the compiler") {
  for (const char* source :
       {"// AT_CHECK(x);", "#if OLD\nAT_CHECK(x);\n#endif", "#define A(x) AT_CHECK(x)\nf(x);",
        "#ifndef AT_CHECK\n#define AT_CHECK TORCH_CHECK\n#endif\nAT_CHECK(x);",
        "#if OLD\n#define A AT_CHECK\n#else\n#define A TORCH_CHECK\n#endif\nA(x);",
        "AT_DISPATCH_FLOATING_TYPES(x.type().scalarType(), \"f\", [&] { g(x.type(), 1); });"})
    CHECK(foreseen(with_torch(source)).empty());
  CHECK(foreseen(with_torch("AT_CHECK(x);"), "nvcc -c k.cu -It -DAT_CHECK=TORCH_CHECK").empty());
  CHECK(foreseen(with_torch(kDispatch), "nvcc -E k.cu -It").empty());
  CHECK(foreseen(with_torch(kDispatch), "nvcc -c k.cu").empty());
  CHECK(foreseen(with_torch(kDispatch, "compat: off")).empty());
  Shim older = with_torch(kDispatch);
  older.files["t/ATen/Dispatch.h"] = "ScalarType scalar_type(const at::DeprecatedTypeProperties&);";
  CHECK(foreseen(older).empty());
}

TEST_CASE("nothing under #if is foreseen") {
  constexpr std::string_view kParts[] = {"AT_CHECK(x);", kDispatch,     "\n#define A AT_CHECK\n",
                                         "A(",           "\"",          "/*",
                                         "*/",           "\n#else\n",   "\n#if B\n",
                                         "\n#\n",        "\n#define\n", "\\"};
  std::mt19937 random(1);
  Shim shim = with_torch("");
  for (int round = 0; round < 200; ++round) {
    std::string& source = shim.files["k.cu"] = "#if C\n";
    for (int i = 0; i < 12; ++i) source += kParts[random() % std::size(kParts)];
    CHECK(foreseen(shim).empty());
  }
}

TEST_CASE("only a file for PyTorch 1.4 or earlier gets contiguous tensors") {
  const auto gets_them = [](std::string_view source, std::string_view standard) {
    Shim shim = with_torch(source, "compat: torch-names");
    return has_substring(shim(cat("-c k.cu -It -std=", standard)), "torch-strides");
  };
  CHECK(gets_them("AT_CHECK(x);", "c++17"));
  CHECK(gets_them("", "c++11"));
  CHECK(!gets_them(kDispatch, "c++14"));
  CHECK(!gets_them("#define TORCH_CHECK AT_CHECK\n", "c++17"));
}

}  // namespace shim
