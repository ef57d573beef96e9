#pragma once

#include "cures/draft.hpp"

namespace shim::cures {

/// What a cure can do that its row cannot say.
struct Action {
  enum class Stage { compile, link };

  std::string_view name;
  Stage stage;
  void (*apply)(Draft& draft);
  /// Whether it has anything to do for the call. Takes out of `met`, which a failure has named, what it
  /// cannot mend.
  bool (*answers)(const Call& call, Strings& met) = nullptr;
  bool goes_by_symptoms = false;  ///< a further failure can give it more to do
};

std::span<const Action> actions();

}  // namespace shim::cures
