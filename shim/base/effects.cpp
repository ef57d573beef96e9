#include "base/effects.hpp"

#include "base/quoting.hpp"

namespace shim::inline base {

std::string to_string(const Invocation& invocation) {
  std::string removals;
  std::string assignments;
  for (const auto& [name, value] : invocation.environment) {
    if (value) {
      assignments += cat(name, '=', shell_quote(*value), ' ');
    } else {
      removals += cat("-u ", name, ' ');
    }
  }
  return cat(invocation.environment.empty() ? "" : "env ", removals, assignments,
             shell_join(invocation.argv));
}

}  // namespace shim::inline base
