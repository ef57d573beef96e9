#pragma once

#include "rewrite/passes.hpp"
#include "rewrite/rewrite.hpp"

namespace shim {

/// How many steps a rewritten call could run at once, if no other call were in its way.
/// Under `threads: auto` that can be more than the command says, which assumes a file never seen.
int most_concurrent_steps(const Rewrite& rewrite, const Context& context, const Resources& resources);

}  // namespace shim
