#pragma once

#include "audit/coverage.hpp"

namespace shim::audit {

/// A row for each binary. The columns are the required GPUs, or else the common ones and those named in the
/// code.
std::string audit_table(const Scan& scan, const Verdict& verdict);
std::string audit_json(const Scan& scan, const Verdict& verdict);
/// The lines for stderr: unreadable files, then the verdict's messages.
Strings audit_complaints(const Scan& scan, const Verdict& verdict);

}  // namespace shim::audit
