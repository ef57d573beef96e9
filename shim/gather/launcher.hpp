#pragma once

#include "facts/facts.hpp"

namespace shim::gather {

/// The compiler cache that a policy names; none if it is not installed.
std::optional<Launcher> find_launcher(const std::string& name);

/// After a failure of `cached`, the call of a compiler cache: whether that is out of order, and not the
/// source. sccache takes ten seconds to find that its storage is down, so the calls of the next minute are
/// told.
bool is_out_of_order(const Launcher& launcher, const Invocation& cached);

}  // namespace shim::gather
