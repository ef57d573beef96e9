// pytorch: whether the installed one would build an extension with this toolkit.

#include "doctor/checks.hpp"
#include "gather/installed_torch.hpp"
#include "project/pytorch.hpp"

namespace shim::doctor {

Observations check_pytorch(Examination& examination) {
  const Toolkit& toolkit = examination.setup.toolkit;
  const auto torch = gather::find_torch();
  if (!torch) return {{Health::ok, "this Python environment has no PyTorch for CUDA"}};
  if (auto mismatch = project::find_mismatch(*torch, toolkit))
    return {{Health::warning, std::move(mismatch->finding), std::move(mismatch->cure)}};
  return {{Health::ok, cat("PyTorch ", torch->release, " is built for CUDA ", torch->cuda,
                           torch->cuda == toolkit.version
                               ? ""
                               : "; for a project that insists on that, set 'report_version: torch'")}};
}

}  // namespace shim::doctor
