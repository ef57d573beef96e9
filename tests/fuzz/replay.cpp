#include "fuzz_target.hpp"

namespace shim {

TEST_CASE("each fuzz target holds on its seeds, whole and cut in half") {
  REQUIRE_FALSE(fuzz_targets().empty());
  for (const auto& entry : fuzz_targets()) {
    for (const std::string& seed : entry.second.seeds()) {
      INFO(entry.first, ": ", seed);
      entry.second.run(seed);
      entry.second.run(seed.substr(0, seed.size() / 2));
    }
  }
}

}  // namespace shim
