#include "gather/gpus.hpp"

#include "os/child.hpp"
#include "os/probe_cache.hpp"

namespace shim::gather {

Gpus local_gpus(const Toolkit& toolkit) {
  // The shim is static and cannot load the driver, so it runs the helper that nvcc runs.
  const fs::path query = toolkit.bin / "__nvcc_device_query";
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string question =
      cat("gpus by ", query, os::read_file("/proc/sys/kernel/random/boot_id").value_or(""),
          visible != nullptr ? visible : "unset");
  const std::string answer = os::cached(question, [&] {
    const os::Captured reply = os::capture({{query}});
    // Starting the driver is slow, and finding none is not. /dev differs from one container to the next.
    return reply.status == 0 ? os::Finding{reply.output, {query, "/dev"}} : os::Finding();
  });
  return gpus_listed_in(answer);
}

}  // namespace shim::gather
