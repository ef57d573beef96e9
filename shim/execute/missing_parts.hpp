#pragma once

#include "facts/call.hpp"

namespace shim::execute {

struct Provision {
  bool has_installed = false;  ///< then the call is worth another attempt
  Strings advice = {};
};

/// For a call that has failed with `output`, and that no cure answers: whether its toolkit lacks a part.
Provision provide_missing_parts(const Call& call, std::string_view output);

}  // namespace shim::execute
