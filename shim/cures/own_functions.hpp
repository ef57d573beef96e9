#pragma once

#include <string>

namespace shim::cures {

/// Lets a project keep its own `atomicAdd(double*, double)`, `__shfl(double, ...)` or half operators where
/// the toolkit has them too. In the preprocessed `source`, each of the toolkit's intrinsics whose name the
/// project also declares becomes a template. The two can then coexist, and a call that suits both goes to the
/// project's.
std::string prefer_own_functions(std::string_view source);

}  // namespace shim::cures
