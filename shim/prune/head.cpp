#include "prune/head.hpp"

#include <algorithm>

namespace shim::prune {
namespace {

/// It knows no types, and so goes by the shape of a declaration. Each step returns false where that is not
/// one that it is sure of.
class HeadReader {
 public:
  HeadReader(const Source& source, Range range) : source_(source), at_(range.begin), end_(range.end) {
    head_.tokens.begin = at_;
  }

  Head read() {
    while (!is_done_ && at_ < end_ && step()) {
    }
    if (!is_done_ || at_ > end_) return unknown();
    head_.tokens.end = at_;
    return std::move(head_);
  }

 private:
  Symbol symbol() const { return source_[at_]; }
  Kind kind() const { return source_.kind(at_); }
  void advance() { at_ = source_.after(at_); }
  bool take(Symbol sign) { return at_ < end_ && symbol() == sign && (advance(), true); }
  bool take(Kind wanted) { return at_ < end_ && kind() == wanted && (advance(), true); }
  void note(Kind keyword) { head_.keywords.set(static_cast<std::size_t>(keyword)); }

  Head unknown() {
    for (at_ = head_.tokens.begin; at_ < end_ && !take(';');) advance();
    Head head{{head_.tokens.begin, at_}, false};
    add_names_in(head.tokens, head.names);
    return head;
  }

  void add_names_in(Range range, std::vector<Symbol>& names) const {
    for (Index at = range.begin; at < range.end; ++at) {
      if (source_.kind(at) == Kind::name) names.push_back(source_[at]);
    }
  }

  bool step() {
    note(kind());
    switch (kind()) {
      case Kind::template_: return read_template_header();
      case Kind::requires_: return skip_constraint();
      case Kind::class_:
      case Kind::enum_: return read_class();
      case Kind::name:
      case Kind::scope:
      case Kind::operator_: return read_declarator();
      case Kind::type_of: head_.has_type = true; [[fallthrough]];
      case Kind::annotation:
        advance();
        take('(');
        return true;
      case Kind::type:
      case Kind::auto_:
        head_.has_type = true;
        advance();
        return true;
      case Kind::sign: return symbol() == '~' ? read_declarator() : read_sign();
      case Kind::static_assert_:
      case Kind::namespace_: return skip_rest();
      case Kind::arrow:
      case Kind::try_:
      case Kind::catch_:
      case Kind::access: return false;
      default: advance(); return true;
    }
  }

  bool read_sign() {
    switch (symbol()) {
      case ';':
      case ',':
      case ':': return skip_rest();
      case '=':
      case '{':
        head_.has_initializer = true;
        // With no name before them, braces are the body of a function that was not recognised.
        return head_.has_plain_declarator && (symbol() == '=' || ends_declarator(source_.after(at_))) &&
               skip_rest();
      case '[':
        // A structured binding has no name before it.
        if (source_[at_ + 1] != '[' && !head_.has_plain_declarator) return false;
        [[fallthrough]];
      case '*':
      case '&':
      case '.': advance(); return true;
      case '(': return read_nested_declarator();
      default: return false;
    }
  }

  bool ends_declarator(Index at) const { return source_[at] == ';' || source_[at] == ','; }

  /// As in `void (*handler)(int)`.
  bool read_nested_declarator() {
    add_names_in({at_, source_.after(at_)}, head_.names);
    head_.has_plain_declarator = true;
    advance();
    take('(');
    return symbol() == ';' || symbol() == '[' || head_.says(Kind::typedef_);
  }

  /// To the semicolon. Any name soon after a comma may be that of one more variable.
  bool skip_rest() {
    for (bool is_after_comma = false; at_ < end_ && symbol() != ';'; advance()) {
      if (is_after_comma) add_names_in({at_, source_.after(at_)}, head_.names);
      if (symbol() == ',' || symbol() == '=') is_after_comma = symbol() == ',' && !head_.is_template;
      if (head_.says(Kind::using_) && head_.has_initializer) is_after_comma = false;
    }
    return is_done_ = take(';');
  }

  bool read_template_header() {
    advance();
    if (symbol() != '<') return head_.is_instantiation = true;
    head_.is_template |= source_[at_ + 1] != '>';
    return skip_angles();
  }

  /// A `<` that compares is taken for a bracket too, and then finds no partner.
  bool skip_angles() {
    for (int depth = 0; at_ < end_ && symbol() != ';';) {
      const Kind before = source_.kind(at_ - 1);
      if (symbol() == '<' && (depth == 0 || before == Kind::name || before == Kind::template_)) ++depth;
      const bool is_braces = symbol() == '{';
      const bool is_last = symbol() == '>' && --depth == 0;
      advance();
      if (is_last) return true;
      if (kind() == Kind::operator_) return false;
      if (is_braces && symbol() != '>' && symbol() != ',' && symbol() != '.' && kind() != Kind::conjunction)
        return false;
    }
    return false;
  }

  bool skip_constraint() {
    advance();
    do {
      if (take(Kind::requires_)) {
        take('(');
        if (!take('{')) return false;
      } else if (!take('(') && !read_qualified_name()) {
        return false;
      }
    } while (take(Kind::conjunction));
    return true;
  }

  /// Leaves its parts in `parts_`.
  bool read_qualified_name() {
    parts_.clear();
    take(Kind::scope);
    do {
      take(Kind::template_);
      take('~');
      if (kind() == Kind::operator_) return read_operator();
      if (symbol() == '*' && !parts_.empty()) return true;  // a pointer to a member
      parts_.push_back(at_);
      if (!take(Kind::name) || (symbol() == '<' && !skip_angles())) return false;
    } while (take(Kind::scope));
    return true;
  }

  bool read_operator() {
    note(Kind::operator_);
    advance();
    parts_.push_back(at_);
    const bool is_conversion = kind() != Kind::sign;
    take('(');
    while (at_ < end_ && symbol() != '(' && symbol() != ';') {
      const bool has_argument = kind() == Kind::type_of;
      if (kind() == Kind::annotation) return false;
      advance();
      if (has_argument) take('(');
      if (is_conversion && symbol() == '<' && !skip_angles()) return false;
    }
    return true;
  }

  void declare(Index start) {
    for (const Index part : parts_) head_.names.push_back(source_[part]);
    head_.declarator = {start, at_};
    head_.last_name = parts_.back();
  }

  bool read_class() {
    const bool is_enum = kind() == Kind::enum_;
    advance();
    const bool has_scope = !is_enum || take(Kind::class_);
    skip_annotations();
    if (const Index start = at_; kind() == Kind::name || kind() == Kind::scope) {
      if (!read_qualified_name()) return false;
      declare(start);
    }
    head_.has_type = true;
    while (take(Kind::qualifier)) {
    }
    if (take(':') && !skip_until_brace()) return false;
    if (symbol() != '{') return true;
    if (!is_enum) head_.members = {at_ + 1, source_.after(at_) - 1};
    if (!has_scope) add_names_in({at_, source_.after(at_)}, head_.names);
    advance();
    return true;
  }

  void skip_annotations() {
    while (take(Kind::annotation) ? (take('('), true) : source_[at_ + 1] == '[' && take('[')) {
    }
  }

  bool skip_until_brace() {
    while (at_ < end_ && symbol() != '{' && symbol() != ';') {
      if (symbol() != '<') {
        advance();
      } else if (!skip_angles()) {
        return false;
      }
    }
    return true;
  }

  /// A name is a type's if it is the first, and no parameters follow.
  bool read_declarator() {
    const Index start = at_;
    if (!read_qualified_name()) return false;
    const bool is_type = !head_.has_type && !head_.says(Kind::using_) && !head_.says(Kind::operator_);
    const Symbol inside = source_[at_ + 1];
    const bool has_parameters =
        symbol() == '(' && inside != '*' && inside != '&' && source_[source_.after(at_)] != '(';
    if (symbol() == '*' || (is_type && !has_parameters)) return head_.has_type = true;
    declare(start);
    head_.has_plain_declarator = true;
    if (has_parameters && source_.kind(at_ + 1) == Kind::literal) return head_.has_initializer = skip_rest();
    return !has_parameters || read_function();
  }

  bool read_function() {
    head_.has_parameters = true;
    advance();
    if (!skip_after_parameters()) return false;
    for (Index at = head_.tokens.begin; at < at_; ++at) {
      if (source_.kind(at) == Kind::auto_) note(Kind::auto_);
    }
    const Index start = at_;
    const bool has_handlers = take(Kind::try_);
    if (symbol() == ':' && !skip_initializers()) return false;
    head_.body.begin = has_handlers ? start : at_;
    if (!take('{')) {
      head_.body = {};
      return at_ == start && skip_rest();
    }
    while (has_handlers && take(Kind::catch_) && take('(') && take('{')) {
    }
    head_.body.end = at_;
    return is_done_ = true;
  }

  bool skip_after_parameters() {
    while (at_ < end_ && kind() != Kind::try_ && !std::ranges::count(std::string_view("{:=;,"), symbol())) {
      if (kind() == Kind::arrow) head_.has_type = true;
      if (kind() == Kind::requires_ || symbol() == '<') {
        if (!(symbol() == '<' ? skip_angles() : skip_constraint())) return false;
      } else {
        advance();
      }
    }
    return true;
  }

  bool skip_initializers() {
    do {
      advance();
      if (!read_qualified_name() || !(take('(') || take('{'))) return false;
      while (take('.')) {
      }
    } while (symbol() == ',');
    return true;
  }

  const Source& source_;
  Index at_;
  Index end_;
  Head head_;
  std::vector<Index> parts_;
  bool is_done_ = false;
};

}  // namespace

Head read_head(const Source& source, Range range) { return HeadReader(source, range).read(); }

}  // namespace shim::prune
