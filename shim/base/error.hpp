#pragma once

#include <stdexcept>
#include <string>

namespace shim::inline base {

/// A fault for the user to mend. The message says what was found, where, and what to do.
class Error : public std::runtime_error {
 public:
  static constexpr int kBadInput = 2;
  static constexpr int kNotFound = 127;

  explicit Error(const std::string& message, int exit_status = kBadInput)
      : std::runtime_error(message), exit_status_(exit_status) {}

  int exit_status() const { return exit_status_; }

 private:
  int exit_status_;
};

}  // namespace shim::inline base
