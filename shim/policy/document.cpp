#include "policy/document.hpp"

#include <yaml-cpp/emitterstyle.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/parser.h>

#include <boost/locale/encoding_utf.hpp>
#include <map>
#include <set>
#include <sstream>

#include "base/error.hpp"
#include "base/quoting.hpp"

namespace shim::inline policy {
namespace {

constexpr std::size_t kDeepestNesting = 16;
constexpr std::size_t kMostValues = 200'000;
constexpr std::size_t kMostText = 4U << 20U;

/// A comment after the last line. yaml-cpp lets an open quote run to the end, and so puts this into the
/// value.
constexpr std::string_view kEndMark = "#\x01 the end";

/// yaml-cpp reads UTF-16 too, but the checks below need the lines first.
std::string to_utf8(std::string_view bytes) {
  if (bytes.starts_with("\xEF\xBB\xBF")) return std::string(bytes.substr(3));
  const bool little_endian = bytes.starts_with("\xFF\xFE");
  if (!little_endian && !bytes.starts_with("\xFE\xFF")) return std::string(bytes);
  std::u16string units;
  for (std::size_t i = 2; i + 1 < bytes.size(); i += 2) {
    const auto byte = [&](bool high) {
      return static_cast<unsigned char>(bytes[i + (high == little_endian ? 1 : 0)]);
    };
    units += static_cast<char16_t>(byte(true) << 8U | byte(false));
  }
  return boost::locale::conv::utf_to_utf<char>(units);
}

/// Refuses what YAML would misread in silence or explain badly. Returns the text less its comment lines,
/// which are most of a preset and slow to scan.
std::string check_lines(std::string_view text, const std::string& source) {
  std::string kept;
  bool has_content = false;
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<std::size_t>(text.size(), 1));
    const auto fail = [&](const char* message) { throw Error(cat(Place{source, number}, ": ", message)); };
    const std::string_view content = trim(line);
    if (contains(line, '\0')) fail("this is not text; save the file as UTF-8");
    if (!content.empty() && !content.starts_with('#')) {
      if (contains(line.substr(0, line.find_first_not_of(" \t")), '\t'))
        fail("a tab indents this line; YAML needs spaces");
      if (has_substring(content.substr(0, content.find_first_of("#\"'")), "\u00A0")) {
        fail("this line has a no-break space; type a plain one");
      }
      if (std::ranges::any_of(line, [](unsigned char letter) { return letter < ' ' && letter != '\t'; }))
        fail("this line has a control character; delete it");
      if (line.starts_with('%') && (has_content || !(line.starts_with("%YAML") || line.starts_with("%TAG"))))
        fail("YAML passes over a line that starts with %; a comment starts with #");
      if (line.starts_with("```")) fail("this line is a Markdown fence, and not YAML; delete it");
      if (line.starts_with("---") && has_content) fail("a second YAML document begins here; a policy is one");
      has_content |= !line.starts_with('%') && content != "---";
      kept += line;
    }
    kept += '\n';
  }
  return kept;
}

/// Builds a Value from the parser's events. yaml-cpp's own loader stops after what looks like a whole
/// document, and says nothing of the rest.
class Builder final : public YAML::EventHandler {
 public:
  explicit Builder(const std::string& source) : source_(source), root_{Value::Kind::null, {source, 1}} {}

  Value take() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& mark) override {
    if (!std::exchange(has_begun_, true)) return;
    at(mark).fail(
        "YAML ends the document before this; indent all top-level keys alike, and put nothing after '...' or "
        "a last bracket");
  }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override { finish({at(mark), anchor}); }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& text) override {
    Node node{at(mark, Value::Kind::scalar, tag), anchor, {1, text.size(), 0}};
    if (has_substring(text, kEndMark)) node.value.fail("a quote opens here and is never closed");
    if (contains(text, '\0')) node.value.fail("a value cannot hold a NUL character");
    for (const char* curly : {"\u201C", "\u201D", "\u201E", "\u2018", "\u2019"}) {
      if (text.starts_with(curly)) node.value.fail(cat(text, " is in curly quotes; type straight ones"));
    }
    node.value.scalar = text;
    finish(std::move(node));
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) fail_too_deep(at(mark));  // it is inside the value that it names
    Node copy = found->second;
    copy.anchor = YAML::NullAnchor;
    if (open_.size() + copy.size.depth > kDeepestNesting) fail_too_deep(at(mark));
    charge(copy.size, at(mark));
    attach(std::move(copy));
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open({at(mark, Value::Kind::list, tag), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open({at(mark, Value::Kind::map, tag), anchor});
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  /// With aliases expanded.
  struct Size {
    std::size_t values = 1;
    std::size_t text = 0;
    std::size_t depth = 0;
  };

  struct Node {
    Value value;  ///< while a map is open, its keys and values alternate
    YAML::anchor_t anchor = YAML::NullAnchor;
    Size size = {};
  };

  Value at(const YAML::Mark& mark, Value::Kind kind = Value::Kind::null, const std::string& tag = "") const {
    Value value{kind, {source_, mark.line + 1}};
    if (tag.size() > 1 && tag.starts_with('!'))
      value.fail(cat("YAML takes ", tag, " for a tag; put it in quotes"));
    return value;
  }

  [[noreturn]] static void fail_too_deep(const Value& where) {
    where.fail(cat("values nest more than ", kDeepestNesting, " deep"));
  }

  void charge(const Size& size, const Value& where) {
    total_.values += size.values;
    total_.text += size.text;
    if (total_.values > kMostValues || total_.text > kMostText)
      where.fail(cat("with its aliases expanded, the policy has over ", kMostValues, " values or 4 MiB"));
  }

  void open(Node node) {
    if (open_.size() >= kDeepestNesting) fail_too_deep(node.value);
    open_.push_back(std::move(node));
  }

  void close() {
    Node node = std::move(open_.back());
    open_.pop_back();
    if (node.value.kind == Value::Kind::map) node.value.children = pair_up(std::move(node.value.children));
    attach(std::move(node));
  }

  void finish(Node leaf) {
    charge(leaf.size, leaf.value);
    attach(std::move(leaf));
  }

  void attach(Node node) {
    if (node.anchor != YAML::NullAnchor) anchored_.insert_or_assign(node.anchor, node);
    if (open_.empty()) {
      root_ = std::move(node.value);
      return;
    }
    Size& whole = open_.back().size;
    whole = {whole.values + node.size.values, whole.text + node.size.text,
             std::max(whole.depth, node.size.depth + 1)};
    open_.back().value.children.push_back(std::move(node.value));
  }

  static std::vector<Value> pair_up(std::vector<Value> keys_and_values) {
    std::vector<Value> entries;
    std::vector<Value> merges;
    std::set<std::string> keys;
    for (std::size_t i = 0; i + 1 < keys_and_values.size(); i += 2) {
      const Value& key = keys_and_values[i];
      if (key.kind != Value::Kind::scalar) key.fail("a key must be a single word");
      if (!keys.insert(key.scalar).second)
        key.fail(cat("the key '", key.scalar, "' is given twice; keep one"));
      Value& entry = keys_and_values[i + 1];
      entry.key = key.scalar;
      entry.place = key.place;
      if (entry.key == "<<") {
        merges = entry.items();
      } else {
        entries.push_back(std::move(entry));
      }
    }
    for (const Value& merge : merges) {
      for (const Value& entry : merge.entries()) {
        if (keys.insert(entry.key).second) entries.push_back(entry);
      }
    }
    return entries;
  }

  const std::string& source_;
  Value root_;
  bool has_begun_ = false;
  std::vector<Node> open_;
  std::map<YAML::anchor_t, Node> anchored_;
  Size total_;
};

}  // namespace

Value parse_document(std::string_view bytes, const std::string& source, const Excerpt& excerpt) {
  if (bytes.size() > kLargestPolicy.bytes)
    throw Error(cat(source, ": a policy may not exceed ", kLargestPolicy));
  const std::string text = check_lines(to_utf8(bytes), source);
  std::istringstream stream(cat(text, kEndMark, '\n'));
  Builder builder(source);
  try {
    for (YAML::Parser parser(stream); parser.HandleNextDocument(builder);) continue;
    Value document = builder.take();
    if (excerpt.erase_the_rest != nullptr) excerpt.erase_the_rest(document);
    return document;
  } catch (const YAML::Exception& error) {
    const int last_line = static_cast<int>(std::ranges::count(text, '\n'));
    const bool is_glob = has_substring(error.msg, "anchor") || has_substring(error.msg, "alias");
    throw Error(cat(Place{source, std::min(error.mark.line + 1, last_line)}, ": not valid YAML: ", error.msg,
                    is_glob ? "; a value that starts with * needs quotes" : ""));
  }
}

void Value::fail(const std::string& message) const { throw Error(cat(place, ": ", message)); }

void Value::fail_unknown_key(const std::vector<std::string_view>& known) const {
  fail(cat("unknown key '", key, "'",
           did_you_mean(key, known, cat("; the keys here are ", join(known, ", ")))));
}

const std::string& Value::text() const {
  if (kind == Kind::null) fail(cat("'", key, "' needs a value"));
  if (kind != Kind::scalar)
    fail(cat("'", key, "' takes a single value, not a ", kind == Kind::list ? "list" : "map"));
  return scalar;
}

std::vector<Value> Value::items() const {
  if (kind == Kind::null) return {};
  std::vector<Value> list = kind == Kind::list ? children : std::vector<Value>{*this};
  for (Value& item : list) item.key = key;
  return list;
}

const std::vector<Value>& Value::entries() const {
  if (kind == Kind::list || kind == Kind::scalar) {
    const bool lacks_space = contains(scalar, ':');
    fail(cat(key.empty() ? "a policy" : cat("'", key, "'"), " takes entries of the form 'key: value'",
             lacks_space ? "; a space must follow the colon" : ""));
  }
  return children;
}

bool Value::boolean() const { return one_of({"false", "true", "no", "yes", "off", "on", "0", "1"}) % 2 == 1; }

std::size_t Value::one_of(const std::vector<std::string_view>& names) const {
  const auto found = std::ranges::find(names, lowercase(text()));
  if (found == names.end()) {
    fail(cat("'", scalar, "' is not a value of '", key, "' (", join(names, ", "), ')',
             did_you_mean(scalar, names)));
  }
  return static_cast<std::size_t>(found - names.begin());
}

std::string to_string(const Value& value) {
  const auto entry = [](const Value& one) { return cat(yaml_quote(one.key), ": ", one); };
  if (value.kind == Value::Kind::map) return cat('{', join(value.children, ", ", entry), '}');
  if (value.kind == Value::Kind::list) return cat('[', join(value.children, ", "), ']');
  return value.is_null() ? "null" : yaml_quote(value.scalar);
}

}  // namespace shim::inline policy
