#pragma once

#include "facts/call.hpp"
#include "store/order.hpp"

// What a toolkit of the store needs around it: libraries and a host compiler.

namespace shim::store {

/// Libraries for the toolkit at `prefix`, in whichever store that is.
Order order_libraries(const fs::path& prefix, Strings names, std::string reason);

/// The libraries that the CMake projects in `directories` name. CMake would miss them before it compiles
/// anything.
Strings libraries_named_by_cmake(const std::vector<fs::path>& directories);

/// A GCC, if the toolkit accepts none of the installed compilers and the policy leaves the choice to the
/// shim.
std::optional<Order> order_compiler(const Policy& policy, const Toolkit& toolkit);

/// Puts the headers and libraries of PyTorch's own wheels last on the compilers' search paths.
void lend_wheels(const InstalledTorch& torch, EnvironmentChanges& environment);

}  // namespace shim::store
