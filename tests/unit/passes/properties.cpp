#include <random>

#include "passes/rewriting.hpp"
#include "targets/serving.hpp"

namespace shim {
namespace {

constexpr int kRounds = 1500;

class TargetDice {
 public:
  explicit TargetDice(unsigned seed) : random_(seed) {}

  template <class Item>
  Item pick(const std::vector<Item>& items) {
    return items[random_() % items.size()];
  }

  std::string options() {
    Strings words;
    if (random_() % 3 == 0) {
      const std::string own = arch();  // first, since compilers evaluate arguments in either order
      words.push_back(cat("-arch=", pick<std::string>({"sm_", "compute_"}), own));
    }
    for (auto count = random_() % 5; count > 0; --count) words.push_back(gencode());
    return join(words, " ");
  }

 private:
  std::string arch() { return pick(archs_); }

  std::string gencode() {
    const std::string own = arch();
    const std::string code = pick<std::string>({"sm_#", "sm_#", "compute_#", "[sm_#,compute_#]"});
    const std::string from = code == "sm_#" && random_() % 4 == 0 ? "35" : own;
    return cat(pick<std::string>({"-gencode ", "-gencode=", "--generate-code "}), "arch=compute_", from,
               ",code=", replace_all(code, "#", own));
  }

  std::mt19937 random_;
  Strings archs_ = words_of(
      "35 37 50 52 53 60 61 62 70 72 75 80 86 87 88 89 90 90a 100 100a 100f 101 101a 103 103f 110 110a 120 "
      "120a 120f 121 130");
};

/// Calls `check` with a shim and a compile that it accepts, for random target lists on each toolkit.
template <class Check>
void for_random_compiles(const Strings& policies, Check check) {
  std::vector<Shim> shims;
  for (const std::string& policy : policies) {
    for (const Toolkit& toolkit : {cuda(12, 0), cuda(12, 8), cuda(12, 9), cuda(13, 0)})
      shims.emplace_back(policy, toolkit);
  }
  TargetDice dice(2026);
  int accepted = 0;
  for (std::size_t round = 0; round < kRounds; ++round) {
    Shim& nvcc = shims[round % shims.size()];
    const std::string line = "-c k.cu " + dice.options();
    INFO("CUDA ", to_string(nvcc.toolkit().version), ", ", policies[round % shims.size() / 4], ": ", line);
    if (const std::string error = nvcc.error(line); !error.empty()) {
      CHECK_CONTAINS(error, "no target is left");
      continue;
    }
    ++accepted;
    check(nvcc, line);
  }
  CHECK(accepted > kRounds * 3 / 4);
}

Strings every_kind_of_policy() {
  return {"",
          "targets: {unsupported: drop}",
          "targets: {ptx: highest}",
          "targets: {ptx: none, compact: true}",
          "targets: {require: [7.5, 9.0], ptx: highest, compact: true}",
          "{targets: {only: [7.0, 8.6, 12.0+PTX]}, defines: A=1, threads: 3}"};
}

}  // namespace

TEST_CASE("property: rewriting twice equals rewriting once") {
  for_random_compiles(every_kind_of_policy(), [](Shim& nvcc, const std::string& line) {
    const std::string once = nvcc(line);
    CHECK(nvcc(once) == once);
  });
}

TEST_CASE("property: what is left is supported") {
  for_random_compiles(every_kind_of_policy(), [](Shim& nvcc, const std::string& /*line*/) {
    CHECK_FALSE(nvcc.result.images_after.empty());
    for (const Image& image : nvcc.result.images_after) CHECK(nvcc.toolkit().support.has(image.arch));
  });
}

TEST_CASE("property: no served GPU is lost, but with a warning where its target has no equal") {
  for_random_compiles({"", "targets: {compact: true}"}, [](Shim& nvcc, const std::string& line) {
    const passes::Rewrite& result = nvcc.result;
    const Gpus& gpus = nvcc.toolkit().support.gpus();
    // A suffix is never stripped, and compute_101 is renamed although only it would load on 10.3.
    // The plain PTX that -arch=sm_103f brings along goes with it.
    const auto has_no_equal = [&](Image image) {
      const auto brings_it = [image](Image other) {
        return !other.arch.is_plain() && other.arch.gpu == image.arch.gpu;
      };
      const bool may_be_implied = image.code == Code::ptx && has_substring(line, "-arch=") &&
                                  std::ranges::any_of(result.images_before, brings_it);
      return !nvcc.toolkit().support.has(image.arch) &&
             (!image.arch.is_plain() || may_be_implied || to_string(image) == "compute_101");
    };
    Images owed = result.images_before;
    std::erase_if(owed, has_no_equal);
    CHECK(join(lost_gpus(gpus, owed, result.images_after), " ").empty());
    if (!lost_gpus(gpus, result.images_before, result.images_after).empty())
      CHECK_CONTAINS(nvcc.notes(), "warning");
  });
}

TEST_CASE("property: a compile and its device link agree") {
  for_random_compiles(every_kind_of_policy(), [](Shim& nvcc, const std::string& line) {
    const Images compiled = nvcc.result.images_after;
    nvcc(replace_all(line, "-c k.cu", "-dlink k.o"));
    CHECK(join(nvcc.result.images_after, " ") == join(compiled, " "));
  });
}

}  // namespace shim
