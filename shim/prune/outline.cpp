#include "prune/outline.hpp"

#include <set>

#include "base/text.hpp"
#include "prune/head.hpp"

namespace shim::prune {
namespace {

constexpr int kDeepestNesting = 64;
constexpr Symbol kGlobal = 0;

class OutlineReader {
 public:
  explicit OutlineReader(const Source& source)
      : source_(source), is_namespace_(source.symbol_count()), is_alias_(source.symbol_count()) {
    for (Index at = 0; at < source.size(); ++at)
      outline_.is_lookup.push_back(source.kind(at) == Kind::name && !is_member_access(at));
  }

  std::optional<Outline> read() {
    read_namespace({0, source_.size()}, {});
    if (is_too_deep_) return std::nullopt;
    for (const Body& body : bodies_) {
      Declaration& declaration = outline_.declarations[body.declaration];
      if (!body.name || !is_declared_for_device(*body.name, declaration.library))
        declaration.host_bodies.push_back(body.tokens);
    }
    return std::move(outline_);
  }

 private:
  struct Scope {
    Symbol library = kGlobal;
    int depth = 0;
    bool is_in_linkage_block = false;  ///< such as extern "C", whose functions are the same in any namespace
    bool is_in_template = false;
    bool is_in_class = false;
  };

  struct Body {
    std::size_t declaration;
    Range tokens;
    std::optional<Symbol> name;  ///< if the function may have other declarations
  };

  bool is_member_access(Index at) const {
    if (at < 2 || source_[at + 1] == '<' || source_.kind(at + 1) == Kind::scope) return false;
    // After an arrow there may be a return type, and after dots a pack.
    return source_[at - 1] == '.' && source_[at - 2] != '.';
  }

  bool is_declared_for_device(Symbol name, Symbol library) const {
    const auto first = device_functions_.lower_bound({name, kGlobal});
    return first != device_functions_.end() && first->first == name &&
           (library == kGlobal || first->second == kGlobal || device_functions_.contains({name, library}));
  }

  void read_namespace(Range range, Scope scope) {
    if ((is_too_deep_ |= ++scope.depth > kDeepestNesting)) return;
    for (Index at = range.begin; at < range.end;) {
      Scope inner = scope;
      if (const auto brace = opening_of_block(at, inner)) {
        at = source_.after(*brace);
        read_namespace({*brace + 1, at - 1}, inner);
      } else {
        at = read_declaration({at, range.end}, scope);
      }
    }
  }

  /// The brace of a namespace, or of `extern "C" {`.
  std::optional<Index> opening_of_block(Index at, Scope& scope) {
    if (source_.kind(at) == Kind::extern_ && source_.kind(at + 1) == Kind::literal &&
        source_[at + 2] == '{') {
      scope.is_in_linkage_block = true;
      return at + 2;
    }
    if (source_.kind(at) == Kind::inline_) ++at;
    if (source_.kind(at) != Kind::namespace_) return std::nullopt;
    for (; source_[at] != '{'; at = source_.after(at)) {
      if (source_[at] == ';' || source_[at] == '=' || source_[at] == '}') return std::nullopt;
      if (source_.kind(at) != Kind::name) continue;
      is_namespace_[source_[at]] = true;
      if (scope.library == kGlobal) scope.library = source_[at];
    }
    return at;
  }

  Index read_declaration(Range range, const Scope& scope) {
    const Head head = read_head(source_, range);
    Declaration& declaration = outline_.declarations.emplace_back(Declaration{head.tokens, scope.library});
    declaration.names = head.names;
    declaration.is_found_without_name =
        !head.is_understood || (head.says(Kind::operator_) && !is_member_definition(head));
    if (!declaration.is_found_without_name && !has_effect(head)) declaration.keys = keys_of(head);
    if (head.says(Kind::using_) || head.says(Kind::typedef_) || !head.is_understood) {
      for (const Symbol name : head.names) is_alias_[name] = true;
    }
    const bool may_be_device_variable = head.is_template && head.has_plain_declarator && head.body.end == 0 &&
                                        !head.has_parameters && !head.says(Kind::using_);
    declaration.is_device_entity =
        source_.has_kernel(head.tokens) || (may_be_device_variable && source_.has_device_code(head.tokens));
    note_parts(head, scope);
    return head.tokens.end;
  }

  /// The first part of a qualified name that is not known as a namespace.
  Index first_class(const Head& head) const {
    Index at = head.declarator.begin;
    while (at < head.last_name && (source_.kind(at) == Kind::scope || is_namespace_[source_[at]])) ++at;
    return at;
  }

  bool is_member_definition(const Head& head) const {
    const Index first = first_class(head);
    return first < head.last_name && source_.kind(first) == Kind::name;
  }

  std::vector<Symbol> keys_of(const Head& head) const {
    if (head.says(Kind::using_) || !is_member_definition(head)) return head.names;
    // A member goes with its class, whose name an alias hides.
    if (is_alias_[source_[first_class(head)]]) return {};
    return {head.names.begin(), head.names.end() - 1};
  }

  /// Whether it does something even if nothing names it. The first external definition names the module.
  bool has_effect(const Head& head) const {
    if (head.says(Kind::static_assert_) || head.says(Kind::namespace_)) return true;
    if (head.says(Kind::using_)) return head.says(Kind::enum_);
    if (head.is_instantiation) return !head.says(Kind::extern_);
    // With no type before it, `T(x);` is a variable.
    if (head.has_parameters && !head.has_type && head.body.end == 0) return !is_member_definition(head);
    if (head.is_template) return false;
    if (source_.has_device_code(head.tokens)) return true;
    if (!head.has_plain_declarator || head.says(Kind::typedef_)) return false;
    if (head.says(Kind::inline_) || head.says(Kind::static_) || head.says(Kind::constexpr_)) return false;
    return head.body.end != 0 || head.has_initializer || !(head.has_parameters || head.says(Kind::extern_));
  }

  void note_parts(const Head& head, Scope scope) {
    scope.is_in_template |= head.is_template;
    outline_.declarations.back().has_template |=
        head.is_template || head.says(Kind::auto_) || !head.is_understood;
    if (!head.is_understood || head.has_parameters) note_function(head, scope);
    if (head.members.begin == head.members.end || (is_too_deep_ |= ++scope.depth > kDeepestNesting)) return;
    scope.is_in_class = true;
    for (Index at = head.members.begin; at < head.members.end;) {
      if (source_.kind(at) == Kind::access && source_[at + 1] == ':') {
        at += 2;
      } else {
        const Head member = read_head(source_, {at, head.members.end});
        note_parts(member, scope);
        at = member.tokens.end;
      }
    }
  }

  void note_function(const Head& head, const Scope& scope) {
    if (Declaration& outer = outline_.declarations.back();
        head.says(Kind::friend_) && head.body.end != 0 && !head.says(Kind::operator_)) {
      outer.names.push_back(source_[head.last_name]);
      if (!outer.keys.empty()) outer.keys.push_back(source_[head.last_name]);
    }
    if (source_.has_device_code(head.tokens)) {
      const bool is_everywhere = scope.is_in_linkage_block || head.says(Kind::extern_);
      for (const Symbol name : head.names)
        device_functions_.emplace(name, is_everywhere ? kGlobal : scope.library);
      return;
    }
    if (!head.is_understood) return;
    const bool is_member = scope.is_in_class && !head.says(Kind::friend_);
    const bool names_member = is_member || (!scope.is_in_class && is_member_definition(head));
    if (names_member && head.has_type && !head.says(Kind::operator_))
      outline_.is_lookup[head.last_name] = false;
    if (head.body.end == 0 || scope.is_in_template || head.says(Kind::constexpr_) || head.says(Kind::auto_) ||
        source_[head.body.begin] != '{')
      return;
    bodies_.push_back({outline_.declarations.size() - 1, head.body,
                       is_member ? std::nullopt : std::optional(source_[head.last_name])});
  }

  const Source& source_;
  Outline outline_;
  std::vector<bool> is_namespace_;
  std::vector<bool> is_alias_;
  /// Each with its library. One such declaration makes a device function of a definition with no attribute.
  std::set<std::pair<Symbol, Symbol>> device_functions_;
  std::vector<Body> bodies_;
  bool is_too_deep_ = false;
};

}  // namespace

std::optional<Outline> read_outline(const Source& source) { return OutlineReader(source).read(); }

std::vector<Symbol> implicit_names(const Source& source) {
  constexpr std::string_view kNames =
      "begin end get tuple_size tuple_element initializer_list type_info bad_cast bad_typeid bad_alloc "
      "bad_array_new_length align_val_t nothrow_t destroying_delete_t nullptr_t byte source_location "
      "terminate "
      "strong_ordering weak_ordering partial_ordering coroutine_traits coroutine_handle main";
  std::vector<Symbol> names;
  for (const std::string_view name : split(kNames, " ")) {
    if (const auto symbol = source.find(name)) names.push_back(*symbol);
  }
  return names;
}

}  // namespace shim::prune
