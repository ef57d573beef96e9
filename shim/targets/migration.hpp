#pragma once

#include "targets/support.hpp"

namespace shim::inline targets {

/// A target that is asked for, and a tag that whatever replaces it inherits.
struct Request {
  static constexpr int kNobody = -1;

  Target target;
  int asker = kNobody;
  /// The plain PTX that -arch=sm_90a brings along. It never stands in for the target that implied it.
  bool is_implied = false;

  bool operator==(const Request&) const = default;
};

using Requests = std::vector<Request>;

Requests requests_for(const Targets& targets, int asker = Request::kNobody);
Targets targets_of(const Requests& requests);
Images images_of(const Requests& requests);

bool is_supported(const Target& target, const Support& support);

/// Replaces each unsupported target with what serves its GPUs. An `a` or `f` target that is too new has no
/// replacement, so the result can be empty. Supported targets keep their order.
Requests migrate(const Requests& requests, const Support& support);

/// The GPUs that can run `before` and not `after`, such as "10.3 12.1". Those that are newer than the toolkit
/// count, and those that are too old for it do not.
std::string lost_by(const Images& before, const Images& after, const Support& support);

}  // namespace shim::inline targets
