#include "util/resources.hpp"

#include <sched.h>

#include "util/files.hpp"

namespace shim {

Resources measure_resources() {
  cpu_set_t allowed;
  const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
  const std::string meminfo = read_file("/proc/meminfo").value_or("");
  const auto field = [&](std::string_view name) {
    return parse_byte_size(trim(text_after(meminfo, name, "\n"))).value_or(ByteSize{});
  };
  return {cores, field("MemTotal:"), field("MemAvailable:")};
}

}  // namespace shim
