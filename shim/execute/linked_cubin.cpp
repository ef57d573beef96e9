#include "execute/linked_cubin.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "cures/warp_ptx.hpp"
#include "object/lock_step.hpp"
#include "os/files.hpp"

namespace shim::execute {

void check_linked_cubins(const Call& call) {
  if (!call.work.includes(Phase::link) && !call.work.includes(Phase::device_link)) return;
  if (call.is_probe() || (call.era.lock_step == Era::LockStep::no && call.era.architectures.empty())) return;
  const std::string named = output_of(call.command);
  const fs::path output = named.empty() ? "a.out" : named;
  std::optional<std::string> function;
  try {
    function = object::function_that_lost_lock_step(os::MappedFile(output).bytes(), cures::kReliesOnLockStep);
  } catch (const Error&) {
    return;  // it is no file of a kind that we can read
  }
  if (!function) return;
  unlink(output.c_str());
  throw Error(cat(output, ": ", *function,
                  " relies on warps in lock step, which the device link has lost: it has a launch from a "
                  "kernel, or relocatable code that was built for newer targets\nbuild that function's file "
                  "without -rdc, or give it __syncwarp() and the _sync functions"),
              1);
}

}  // namespace shim::execute
