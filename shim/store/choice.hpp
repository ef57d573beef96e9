#pragma once

#include "facts/call.hpp"
#include "gather/setup.hpp"
#include "store/order.hpp"

// Which toolkit a build gets: the one that the user names, else the usual one if it fits, else another that
// is installed, else a new one.

namespace shim::store {

struct Occasion {
  std::optional<InstalledTorch> torch = {};  ///< if the build is one of its extensions
  bool may_install = true;
  std::string command = {};  ///< the one to offer, in place of `toolkit install`
};

struct Chosen {
  gather::Setup setup;
  std::string note = {};    ///< what was chosen and why, unless it is the usual one
  std::string advice = {};  ///< for the end of a build that fails
};

/// Throws an Error, whose last line is the command that mends it, if there is no toolkit that will do.
Chosen choose_toolkit(const Layers& flags, const Occasion& occasion);

/// The text of such an Error if the toolkit has code for none of the GPUs that the policy names for a call;
/// else empty.
std::string fault_of_named_gpus(const Call& call);

}  // namespace shim::store
