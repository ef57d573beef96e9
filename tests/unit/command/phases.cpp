#include "passes/rewriting.hpp"

namespace shim {

TEST_CASE("the phases of a call") {
  using enum Phase;
  const auto phases = [](std::string_view line) {
    return describe_work({parse_arguments(words_of(line))}).phases;
  };
  CHECK(phases("k.cu -o app") == std::vector{compile, link});
  CHECK(phases("-dc k.cu") == std::vector{compile});
  CHECK(phases("-M k.cu") == std::vector{preprocess});
  CHECK(phases("-MD -c k.cu") == std::vector{compile});
  CHECK(phases("-dlink a.o") == std::vector{device_link});
  CHECK(phases("-shared a.o") == std::vector{link});
  CHECK(phases("--list-gpu-arch").empty());
  CHECK(phases("").empty());
}

TEST_CASE("-x decides what is a CUDA source") {
  const auto count = [](std::string_view line) {
    return describe_work({parse_arguments(words_of(line))}).cuda_sources;
  };
  CHECK(count("-c a.cu b.cpp -o c.cu") == 1);
  CHECK(count("-x cu -c a.cpp b.txt") == 2);
  CHECK(count("-x c++ -c a.cu") == 0);
}

}  // namespace shim
