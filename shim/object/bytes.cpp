#include "object/bytes.hpp"

#include <cerrno>

#include "base/error.hpp"
#include "base/text.hpp"

namespace shim::object {

Bytes slice(Bytes bytes, std::uint64_t offset, std::uint64_t size, std::string_view what) {
  if (offset > bytes.size() || size > bytes.size() - offset)
    throw Error(cat("truncated or damaged: ", what, " is cut short"));
  return bytes.substr(offset, size);
}

}  // namespace shim::object
