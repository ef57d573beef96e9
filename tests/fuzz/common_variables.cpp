#include "object/common_variables.hpp"

#include "cures/objects.hpp"
#include "fuzz_target.hpp"

namespace shim {
namespace {

void fuzz_common_variables(std::string_view input) {
  object::Variables twice;
  object::add_variables_of(input, twice);
  object::add_variables_of(input, twice);
  const auto copy = object::with_common_variables(input, twice);
  if (!copy) return;
  CHECK(copy->size() == input.size());
  CHECK(*copy != input);
}

Strings object_seeds() {
  const std::string object = samples::object_with({{"count"}, {"limit", samples::kData}});
  return {object, samples::archive({{"a.o/", object}, {"b.o/", object}})};
}

[[maybe_unused]] const bool kCommonVariables =
    register_fuzz_target("common_variables", {fuzz_common_variables, object_seeds});

}  // namespace
}  // namespace shim
