#include "gather/machine.hpp"

#include "gather/glibc_math.hpp"
#include "gather/host_compiler.hpp"
#include "object/symbols.hpp"
#include "os/child.hpp"
#include "os/directories.hpp"
#include "os/probe_cache.hpp"
#include "os/resources.hpp"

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

std::optional<HostCompiler> ThisMachine::compiler(const std::string& name) const {
  if (!compilers_.contains(name)) compilers_[name] = identify_compiler(name, toolkit_);
  return compilers_[name];
}

std::vector<HostCompiler> ThisMachine::compilers() const { return installed_compilers(toolkit_); }

bool ThisMachine::fails_unsupported(const HostCompiler& compiler, const HostCompiler& control) const {
  return gather::fails_unsupported(toolkit_, compiler, control);
}

Gpus ThisMachine::gpus() const {
  if (!gpus_) gpus_ = local_gpus(toolkit_);
  return *gpus_;
}

Resources ThisMachine::resources() const {
  if (!resources_) resources_ = os::measure_resources();
  return *resources_;
}

std::optional<fs::path> ThisMachine::real_path_of(const fs::path& path) const {
  return os::path_exists(path) ? std::optional(os::real_path(path)) : std::nullopt;
}

std::optional<std::string> ThisMachine::text_of(const fs::path& path) const {
  return os::is_plain_file(path) ? os::read_file(path) : std::nullopt;
}

Strings ThisMachine::symbols_in(const std::string& file, std::string_view prefix) const {
  return object::symbols_named_in(file, prefix);
}

Strings ThisMachine::exports_of(const std::string& file, std::string_view prefix) const {
  return object::symbols_exported_by(file, prefix);
}

std::optional<fs::path> ThisMachine::scratch_path(std::string_view call) const {
  return os::scratch_path(cat(os::real_path("."), '\n', call));
}

std::optional<fs::path> ThisMachine::overlay_root() const {
  return os::plain_directory(os::Storage::state, "overlays");
}

Strings ThisMachine::clashing_math(const HostCompiler& compiler, const Strings& header_flags) const {
  return clashing_math_functions(toolkit_, compiler, header_flags);
}

}  // namespace shim::gather
