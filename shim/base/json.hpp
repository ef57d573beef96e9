#pragma once

#include <nlohmann/json.hpp>

#include "base/text.hpp"

namespace shim::inline base {

using Json = nlohmann::ordered_json;

/// An array of what `convert` makes of each item.
template <class Range, class Convert>
Json json_array(const Range& items, Convert convert) {
  Json array = Json::array();
  for (const auto& item : items) array.push_back(convert(item));
  return array;
}

template <class Range>
Json json_strings(const Range& items) {
  return json_array(items, [](const auto& item) { return cat(item); });
}

inline Json text_or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

/// An object with a line for each member, and for each object in a member's array.
/// A byte that is not UTF-8 becomes U+DC00 plus its value, which `os.fsencode` undoes.
std::string format_json(const Json& object);

}  // namespace shim::inline base
