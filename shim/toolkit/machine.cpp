#include "toolkit/machine.hpp"

#include "toolkit/local_gpus.hpp"
#include "util/scratch_directory.hpp"

namespace shim {

std::optional<HostCompiler> ThisMachine::compiler(const std::string& name) const {
  return identify_compiler(name, toolkit_);
}

std::vector<HostCompiler> ThisMachine::compilers() const { return installed_compilers(toolkit_); }

bool ThisMachine::works_unsupported(const HostCompiler& compiler) const {
  return shim::works_unsupported(toolkit_, compiler);
}

Gpus ThisMachine::gpus() const {
  if (!gpus_) gpus_ = local_gpus(toolkit_);
  return *gpus_;
}

Resources ThisMachine::resources() const { return measure_resources(); }

std::optional<fs::path> ThisMachine::scratch_directory() const { return claim_scratch_directory(); }

}  // namespace shim
