#pragma once

#include <string>

namespace shim::journal {

/// A command line with `***` for the passwords in its URLs, and for the values of variables and options that
/// are named as secrets are. People share reports and traces.
std::string without_secrets(std::string_view line);

}  // namespace shim::journal
