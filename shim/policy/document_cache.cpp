#include "policy/document_cache.hpp"

#include "base/digest.hpp"
#include "os/environment.hpp"
#include "os/probe_cache.hpp"

// A value is kept as five fields and then its children. A NUL, which no value holds, ends each field.

namespace shim::inline policy {
namespace {

std::string flatten(const Value& value) {
  return cat(static_cast<int>(value.kind), '\0', value.place.line, '\0', value.key, '\0', value.scalar, '\0',
             value.children.size(), '\0', join(value.children, "", flatten));
}

Value take_value(std::string_view& text, const std::string& source) {
  const auto take_field = [&text] {
    const std::string_view field = text.substr(0, text.find('\0'));
    text = text.substr(field.size() + 1);
    return field;
  };
  const auto take_number = [&] { return parse_count(take_field()).value(); };
  Value value{static_cast<Value::Kind>(take_number()),
              {source, take_number()},
              std::string(take_field()),
              std::string(take_field())};
  value.children.resize(static_cast<std::size_t>(take_number()));
  for (Value& child : value.children) child = take_value(text, source);
  return value;
}

}  // namespace

Value recall_document(std::string_view bytes, const std::string& source, const Excerpt& excerpt) {
  const std::string kept = os::cached(cat("document ", digest(bytes), excerpt.name), [&] {
    return os::Finding{flatten(parse_document(bytes, source, excerpt)), {os::own_executable()}};
  });
  std::string_view text = kept;
  return take_value(text, source);
}

}  // namespace shim::inline policy
