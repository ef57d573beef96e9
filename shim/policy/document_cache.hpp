#pragma once

#include "policy/document.hpp"

namespace shim {

/// `parse_document` by way of the user's cache. Scanning YAML would be a third of what a call costs.
Value recall_document(std::string_view bytes, const std::string& source);

}  // namespace shim
