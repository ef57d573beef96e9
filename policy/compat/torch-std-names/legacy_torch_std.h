// What c10 had until the standard library did. It follows c10/macros/Macros.h.
#pragma once
#pragma GCC system_header
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

namespace c10 {
// A name that this release still has comes first.
namespace legacy_std {
using std::bad_variant_access;
using std::get;
using std::get_if;
using std::holds_alternative;
using std::in_place;
using std::in_place_t;
using std::invoke_result;
using std::invoke_result_t;
using std::monostate;
using std::variant;
using std::visit;
#if __has_include(<torch/headeronly/version.h>)  // before that, c10's was a class of its own
using std::string_view;
#endif
}  // namespace legacy_std
using namespace legacy_std;
}  // namespace c10
