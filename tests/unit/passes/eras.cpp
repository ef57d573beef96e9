#include <random>

#include "plan/product.hpp"
#include "rewriting.hpp"

namespace shim {
namespace {

Shim shim_with(const std::string& yaml = "", int major = 13) {
  return Shim(has_substring(yaml, "written_for") ? yaml : "written_for: auto\n" + yaml, cuda(major, 0));
}

/// Such as "11.8 in lock step".
std::string era_shown_by(const std::string& line, const char* yaml = "", int major = 13) {
  const Shim shim = shim_with(yaml, major);
  const Era era = shim.call(line).era;
  return cat(era.release ? cat(*era.release) : "now",
             era.lock_step != Era::LockStep::no ? " in lock step" : "");
}

bool keeps_lock_step(const std::string& line, const char* yaml = "", int major = 13) {
  return has_substring(shim_with(yaml, major)(line), "NVCC_SHIM_EDIT_lock_step");
}

}  // namespace

TEST_CASE("era: a dropped target shows the last release that had it") {
  CHECK(era_shown_by("nvcc -c k.cu -arch=sm_13") == "6.5 in lock step");
  CHECK(era_shown_by("nvcc -c k.cu -arch=sm_35", "", 12) == "11.8 in lock step");
  CHECK(era_shown_by("nvcc k.o -arch=sm_61") == "12.9 in lock step");
  CHECK(era_shown_by("nvcc -c k.cu " + gencodes("30 70")) == "10.2");
  CHECK(era_shown_by("nvcc -c k.cu -arch=sm_61", "", 12) == "now");
  CHECK(era_shown_by("nvcc -c k.cu -arch=all") == "now");
  CHECK(era_shown_by("nvcc -c k.cu") == "now");
}

TEST_CASE("era: so does the path of an older toolkit") {
  CHECK(era_shown_by("g++ -c a.cpp -I/usr/local/cuda-8.0/include") == "8.0 in lock step");
  CHECK(era_shown_by("g++ a.o -L/apps/CUDA/10.1.243/lib64") == "10.1");
  CHECK(
      era_shown_by("g++ -c a.cpp -I/usr/local/cuda/include -I/opt/cuda-13.0/include -I/src/cuda-8.0-notes") ==
      "now");
  CHECK(era_shown_by("g++ -c a.cpp -I/home/me/course/cuda2/include") == "now");
}

TEST_CASE("era: the policy has the last word, and a probe has no era") {
  CHECK(era_shown_by("nvcc -c k.cu -arch=sm_35", "written_for: now") == "now");
  CHECK(era_shown_by("nvcc -c k.cu -arch=sm_35", "compat: off") == "now");
  CHECK(era_shown_by("nvcc -c k.cu -arch=sm_35", "compat: [thread-functions]") == "11.8 in lock step");
  CHECK(era_shown_by("g++ -c a.cpp", "written_for: 7.5") == "7.5 in lock step");
  CHECK(era_shown_by("nvcc -c k.cu -arch=sm_35 -o CMakeFiles/cmTC_1.dir/k.o", "written_for: 7.5") == "now");
}

TEST_CASE("era: lock step is kept where the call would lose it") {
  CHECK(keeps_lock_step("-c k.cu -arch=sm_35"));
  CHECK(keeps_lock_step("-c k.cu -gencode arch=compute_60,code=sm_80"));
  CHECK(keeps_lock_step("-c k.cu -arch=sm_52", "targets: {only: 8.6}", 12));
  CHECK_FALSE(keeps_lock_step("-c k.cu -arch=sm_52 -o CMakeFiles/k.o", "targets: {only: 8.6}", 12));
  CHECK_FALSE(keeps_lock_step("-c k.cu -arch=sm_35", "", 12));
  CHECK_FALSE(keeps_lock_step("-c k.cu " + gencodes("60 70")));
  CHECK_FALSE(keeps_lock_step("k.o -arch=sm_35"));
}

TEST_CASE("era: a target's limit on registers holds unless the build's is lower") {
  CHECK_CONTAINS(shim_with()("-c k.cu -arch=sm_30"), "63");
  CHECK_CONTAINS(shim_with()("-c k.cu -arch=sm_20 -maxrregcount=32"), "-maxrregcount=32");
  CHECK_FALSE(has_substring(shim_with()("-c k.cu -arch=sm_35"), "maxrregcount"));
}

TEST_CASE("era: merging does not depend on the order of a link's objects") {
  std::mt19937 random(21);
  const auto pick = [&random](unsigned count) { return static_cast<int>(random() % count); };
  for (int round = 0; round < 200; ++round) {
    std::vector<Era> eras(5);
    for (Era& era : eras) {
      era = {std::nullopt, static_cast<Era::LockStep>(pick(3)), "", {pick(9) * 100}, {cat("cure", pick(3))}};
      if (pick(2) == 0) era.release = Version{6 + pick(7), pick(9)};
    }
    const auto merged = [&eras] {
      Era all;
      for (const Era& era : eras) all.merge(parse_era(format_era(era)));
      return all;
    };
    const Era first = merged();
    std::ranges::shuffle(eras, random);
    REQUIRE(merged() == first);
  }
}

TEST_CASE("era: each object of a compile is recorded with a command of its own") {
  Shim shim;
  shim.variables = {{"CPATH", "/inc"}, {"API_TOKEN", "secret"}};
  const Call call = shim.call("gcc -c -MD -MT x a.c dir/b.c -O2");
  const auto products = plan::products_of(call, passes::rewrite(call));
  REQUIRE(products.size() == 2);
  CHECK(products[1].output == "b.o");
  CHECK(to_string(products[1].invocation) == "env CPATH=/inc gcc -c dir/b.c -O2");
}

}  // namespace shim
