#include "execute/missing_parts.hpp"

namespace shim::execute {

Provision provide_missing_parts(const Call& /*call*/, std::string_view /*output*/) { return {}; }

}  // namespace shim::execute
