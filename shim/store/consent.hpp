#pragma once

#include "base/effects.hpp"
#include "os/directories.hpp"

namespace shim::store {

/// Lets the calls of a build put a question on the terminal of its `run`, and keeps the answer for them all.
class SharedAnswer {
 public:
  /// Does nothing where there is no terminal. It sets a variable of this process, which the build inherits.
  SharedAnswer();

 private:
  std::optional<os::ScratchDirectory> directory_;
};

/// Whether `ask` could come to a yes.
bool can_ask();
/// Puts a question to the user, unless one has been answered under this `run`.
bool ask(const std::string& question);

/// Where a call whose stderr the build has taken can show its progress; or empty.
std::string terminal_for_progress();

}  // namespace shim::store
