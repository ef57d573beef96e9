#include "gather/gpus.hpp"

#include "os/child.hpp"
#include "os/environment.hpp"
#include "os/probe_cache.hpp"

namespace shim::gather {
namespace {

os::Finding ask_driver(const fs::path& query, const std::string& library_path) {
  const os::Captured reply = os::capture({{query}});
  // Where there is a device, a failure may pass.
  if (reply.status != 0 && (!reply.ran_to_its_end() || has_gpu_device_file())) return {};
  // /dev differs from one container to the next. The rest change when a driver is installed.
  os::Finding finding{reply.status == 0 ? reply.output : "", {"/dev", "/etc/ld.so.cache"}};
  for (const std::string_view directory : split(library_path, ":;"))
    finding.sources.push_back(fs::path(directory) / "libcuda.so.1");
  return finding;
}

}  // namespace

bool has_gpu_device_file() {
  return os::path_exists("/dev/nvidiactl") || os::path_exists("/dev/dxg") || os::path_exists("/dev/nvmap");
}

Gpus local_gpus(const Toolkit& toolkit) {
  // The shim is static and cannot load the driver, so it runs the helper that nvcc runs.
  const fs::path query = toolkit.bin / "__nvcc_device_query";
  const char* visible = std::getenv("CUDA_VISIBLE_DEVICES");
  const std::string library_path = os::variable("LD_LIBRARY_PATH");
  const std::string question = cat("gpus ", os::read_file("/proc/sys/kernel/random/boot_id").value_or(""),
                                   visible != nullptr ? visible : "unset", '\n', library_path);
  return gpus_listed_in(os::cached_about({query}, question, [&] { return ask_driver(query, library_path); }));
}

}  // namespace shim::gather
