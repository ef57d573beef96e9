#pragma once

#include "cures/table.hpp"

namespace shim::cures {

/// What a cure adds to a compile or link, but for its rules. `label` has the change's reason.
Change apply_cure(const Cure& cure, const Call& call, Change label);

/// A cure that marks objects leaves this file, without which no link needs to read its objects.
std::optional<fs::path> sign_of_marked_objects(const Facts& facts);

}  // namespace shim::cures
