#pragma once

#include "facts/call.hpp"

namespace shim::cures {

/// The flags of GCC and Clang under which diagnostics do not look as the table expects.
inline constexpr const char* kDiagnosticStyles[] = {
    "-fdiagnostics-format=*",  "-fdiagnostics-set-output=*", "-fdiagnostics-plain-output",
    "-fmessage-length=[1-9]*", "-fno-diagnostics-show-*",    "-fno-caret-diagnostics"};

/// Whether a failure's `output` may be in another language or shape. The compiler must then be asked again.
bool needs_plain_diagnostics(std::string_view output, const Call& call);

struct Remedy {
  WantedCure cure;
  std::string note;  ///< one line for the build's output
  bool is_guess = false;
  bool is_per_file = false;
  bool spreads = false;
  bool is_sure = false;  ///< no further error could speak against it
};

struct Remedies {
  std::vector<Remedy> cures;  ///< to try next, on top of those applied
  Strings advice;             ///< lines for under the error, which count only if there is no cure to try
  Strings in_vain;            ///< the applied cures whose symptoms are still there
};

/// `output` is what the call printed as it failed, colours and all. Gives only cures that the policy allows;
/// with `compat: off`, one that would help is advised.
Remedies diagnose(std::string_view output, const Call& call);

/// Whether a compile that has printed `errors` so far is bound to fail, and to get a cure.
bool has_sure_cure(std::string_view errors, const Call& call);

/// The same for a shared library that was linked with these `symbols` left open. Only a removed name counts.
Remedies diagnose_open_symbols(const Strings& symbols, const Call& call);

}  // namespace shim::cures
