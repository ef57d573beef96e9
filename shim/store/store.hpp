#pragma once

#include "policy/policy.hpp"
#include "store/order.hpp"

// The toolkits and compilers that the shim has installed, in $XDG_DATA_HOME/nvcc-shim:
//   format      "nvcc-shim store 1"
//   cuda-12.8/  a prefix, with its lock file; likewise gcc-12/
//   packages/   the engine's unpacked packages, to which the prefixes' files are hard links
//   staging/    where one prefix at a time is made or taken apart; it is also the lock of the store
// A prefix comes, changes and goes by one rename, so reading takes no lock.

namespace shim::store {

/// The prefix that fills the order, which is installed first if `consent` and the user allow. None if they do
/// not. Throws an Error if that fails, and the store is then as it was.
std::optional<fs::path> provide(const Order& order, Install consent);

/// For an order that was not filled: what it is, and why. The last line has the command.
std::string offer(const Order& order, const std::string& command = {});

/// Throws an Error.
void remove_prefix(const fs::path& prefix);

}  // namespace shim::store
