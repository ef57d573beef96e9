#include "passes/rewriting.hpp"
#include "targets/serving.hpp"

namespace shim {
namespace {

constexpr std::string_view kSharing = "targets: {share: generation}";

std::string with_sharing(std::string_view options) { return Shim(kSharing)(cat("-c k.cu ", options)); }

struct MachineWithSources : Shim {
  using Shim::Shim;
  std::map<fs::path, std::string> texts;

  std::optional<std::string> text_of(const fs::path& path) const override {
    const auto found = texts.find(path.lexically_normal());
    return found != texts.end() ? std::optional(found->second) : std::nullopt;
  }
};

std::string sharing_warning(std::map<fs::path, std::string> texts, std::string_view options = "") {
  MachineWithSources machine(kSharing);
  machine.texts = std::move(texts);
  machine(cat("-c k.cu ", gencodes("80 86 89 90"), ' ', options));
  const Strings& notes = machine.result.notes;
  return notes.back().starts_with("warning:") ? notes.back() : "";
}

TEST_CASE("the lowest target of a generation lends its front end") {
  CHECK(with_sharing(gencodes("75 80 86 89 90")) == cat("-c k.cu ", gencodes("75"),
                                                        " -gencode arch=compute_80,code=[sm_80,sm_86,sm_89] ",
                                                        gencodes("90")));
  CHECK(with_sharing(gencodes("89+ 86+")) ==
        "-c k.cu -gencode arch=compute_86,code=[sm_89,sm_86,compute_86]");
  CHECK(Shim()(cat("-c k.cu ", gencodes("80 86"))) == cat("-c k.cu ", gencodes("80 86")));
}

TEST_CASE("a, f, Tegra and LTO targets keep their own front end") {
  for (const std::string& options :
       {gencodes("90 90a"), gencodes("100 103a"), gencodes("120f 121"), gencodes("80 87"),
        gencodes("80") + " -gencode arch=compute_86,code=lto_86"})
    CHECK(with_sharing(options) == "-c k.cu " + options);
}

TEST_CASE("property: sharing takes no GPU's cubin or PTX") {
  const Strings archs = {"80", "86+", "87", "89", "90a", "100+", "103", "120", "121+"};
  Shim shim(kSharing);
  for (unsigned choice = 1; choice < 1U << archs.size(); choice += 3) {
    std::string chosen;
    for (unsigned i = 0; i < archs.size(); ++i) chosen += (choice >> i & 1U) != 0 ? archs[i] + ' ' : "";
    shim(cat("-c k.cu ", gencodes(chosen)));
    const passes::Rewrite& result = shim.result;
    CHECK(lost_gpus(shim.own_toolkit.support.gpus(), result.images_before, result.images_after).empty());
    for (const Image& image : result.images_before)
      CHECK((!image.is_native() || contains(result.images_after, image)));
  }
}

TEST_CASE("a test of __CUDA_ARCH__ between shared targets gets a warning") {
  CHECK(sharing_warning({{"k.cu", "\n#if __CUDA_ARCH__ >= 890\n"}}) ==
        "warning: k.cu:2 tests __CUDA_ARCH__ >= 890, and with targets.share the code for 8.9 takes the "
        "branch of "
        "8.0; set targets.share to none if it needs its own");
  for (const char* test : {"(__CUDA_ARCH__)==860", "860 <= __CUDA_ARCH__", "__CUDA_ARCH__ \\\r\n > 800L",
                           "__CUDA_ARCH__ != 800"})
    CHECK_CONTAINS(sharing_warning({{"k.cu", test}}), "code for 8.6");
  for (const char* test :
       {"__CUDA_ARCH__ >= 800", "900 > __CUDA_ARCH__", "// __CUDA_ARCH__ >= 890", "/* __CUDA_ARCH__ >= 890",
        "\"__CUDA_ARCH__ >= 890\"", "MY__CUDA_ARCH__ >= 890", "__CUDA_ARCH__ >="})
    CHECK(sharing_warning({{"k.cu", test}}).empty());
}

TEST_CASE("the project's headers are read too, and those of installed libraries are not") {
  const std::string fp8 = "#if __CUDA_ARCH__ >= 890";
  CHECK_CONTAINS(sharing_warning({{"k.cu", "#include \"a/b.h\""},
                                  {"a/b.h", "#include \"../k.cu\"\n # include <c.h>"},
                                  {"inc/c.h", fp8}},
                                 "-Iinc"),
                 "inc/c.h:1");
  CHECK(
      sharing_warning({{"k.cu", "#include <c.h>"}, {"site-packages/torch/c.h", fp8}}, "-Isite-packages/torch")
          .empty());
}

}  // namespace
}  // namespace shim
