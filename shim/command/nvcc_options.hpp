#pragma once

#include <algorithm>

#include "command/nvcc_option_table.hpp"
#include "command/option.hpp"

namespace shim::inline command {

/// The option that `spelling` names exactly, such as "-arch" or "--gpu-architecture"; null if none does.
const Option* find_option(std::string_view spelling);

/// Refers to an option by its long name. A name that is not in the table does not compile.
class OptionName {
 public:
  consteval OptionName(const char* long_name)
      : option_(std::ranges::lower_bound(kOptions, std::string_view(long_name), {}, &Option::long_name)) {
    if (option_->long_name != long_name) throw "no such option";
  }

  constexpr const Option& option() const { return *option_; }

 private:
  const Option* option_;
};

}  // namespace shim::inline command
