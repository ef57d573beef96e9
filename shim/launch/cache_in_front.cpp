#include "launch/cache_in_front.hpp"

namespace shim {

EnvironmentChanges variables_for_cache_in_front() {
  if (!find_program("ccache")) return {};
  EnvironmentChanges changes = {{"CCACHE_NODEPEND", "1"}};
  if (!variable("CCACHE_DEPEND").empty()) changes["CCACHE_DEPEND"] = std::nullopt;
  return changes;
}

}  // namespace shim
