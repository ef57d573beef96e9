#include "base/json.hpp"

#include <boost/locale/encoding_utf.hpp>

#include "base/quoting.hpp"

// The library takes only UTF-8, and a path can hold any bytes. So each byte goes through it as a character.
namespace shim::inline base {
namespace {

using boost::locale::conv::utf_to_utf;

std::string bytes_as_characters(const std::string& bytes) {
  std::u32string characters;
  for (const char byte : bytes) characters += static_cast<unsigned char>(byte);
  return utf_to_utf<char>(characters);
}

Json with_bytes_as_characters(const Json& value) {
  if (value.is_string()) return bytes_as_characters(value);
  if (value.is_array()) return json_array(value, with_bytes_as_characters);
  if (!value.is_object()) return value;
  Json object = Json::object();
  for (const auto& member : value.items())
    object[bytes_as_characters(member.key())] = with_bytes_as_characters(member.value());
  return object;
}

std::string escape_stray_bytes(std::string_view bytes) {
  namespace utf = boost::locale::utf;
  std::string text;
  for (const char* at = bytes.begin(); at != bytes.end();) {
    const char* start = at;
    const utf::code_point code = utf::utf_traits<char>::decode(at, bytes.end());
    if (code == utf::illegal || code == utf::incomplete) {
      text += unicode_escape(0xdc00U + static_cast<unsigned char>(*start));
      at = start + 1;
    } else {
      text.append(start, at);
    }
  }
  return text;
}

std::string on_one_line(const Json& value) {
  const std::u32string characters = utf_to_utf<char32_t>(with_bytes_as_characters(value).dump());
  return escape_stray_bytes(std::string(characters.begin(), characters.end()));
}

std::string format_member(const Json& value) {
  if (!value.is_array() || value.empty() || !value[0].is_object()) return on_one_line(value);
  return cat("[\n    ", join(value, ",\n    ", on_one_line), ']');
}

}  // namespace

std::string format_json(const Json& object) {
  const auto line = [](const auto& member) {
    return cat("  ", on_one_line(member.key()), ": ", format_member(member.value()));
  };
  return cat("{\n", join(object.items(), ",\n", line), "\n}\n");
}

}  // namespace shim::inline base
