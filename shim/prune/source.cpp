#include "prune/source.hpp"

#include <cctype>

#include "base/text.hpp"
#include "base/tokens.hpp"
#include "prune/origin.hpp"

namespace shim::prune {
namespace {

constexpr Symbol kLiteral = 256;

constexpr std::pair<Kind, std::string_view> kKeywords[] = {
    {Kind::scope, "::"},
    {Kind::arrow, "->"},
    {Kind::sign, "<< <= >= <=> == != <% %> :>"},
    {Kind::conjunction, "&& || and or"},
    {Kind::annotation,
     "__attribute__ __attribute __declspec alignas _Alignas asm __asm __asm__ noexcept throw explicit"},
    {Kind::type_of, "decltype __decltype typeof __typeof __typeof__ __underlying_type _Atomic"},
    {Kind::type,
     "void bool char char8_t char16_t char32_t wchar_t short int long signed __signed__ unsigned float "
     "double "
     "__int128 _Complex __complex__ concept"},
    {Kind::qualifier,
     "const __const volatile __volatile__ typename __restrict __restrict__ __extension__ virtual mutable "
     "register thread_local __thread constinit final __final override"},
    {Kind::access, "public protected private"},
    {Kind::auto_, "auto"},
    {Kind::catch_, "catch"},
    {Kind::class_, "class struct union"},
    {Kind::constexpr_, "constexpr consteval"},
    {Kind::enum_, "enum"},
    {Kind::extern_, "extern"},
    {Kind::friend_, "friend"},
    {Kind::inline_, "inline __inline __inline__"},
    {Kind::namespace_, "namespace"},
    {Kind::operator_, "operator"},
    {Kind::requires_, "requires"},
    {Kind::static_, "static"},
    {Kind::static_assert_, "static_assert _Static_assert"},
    {Kind::template_, "template"},
    {Kind::try_, "try"},
    {Kind::typedef_, "typedef"},
    {Kind::using_, "using"},
};

constexpr std::string_view kHostAttributes[] = {
    "abi_tag",       "access",        "aligned",     "alloc_align",
    "alloc_size",    "always_inline", "artificial",  "cold",
    "const",         "deprecated",    "error",       "externally_visible",
    "fallthrough",   "flatten",       "format",      "format_arg",
    "gnu_inline",    "host",          "hot",         "leaf",
    "malloc",        "may_alias",     "mode",        "no_sanitize",
    "noinline",      "nonnull",       "nonstring",   "noreturn",
    "nothrow",       "packed",        "pure",        "sentinel",
    "target",        "unused",        "visibility",  "returns_nonnull",
    "returns_twice", "warning",       "vector_size", "warn_unused_result",
};

constexpr std::string_view kLastingPragmas[] = {
    "GCC diagnostic", "GCC visibility", "GCC system_header", "clang diagnostic", "nv_diag", "diag_", "pack"};
constexpr std::string_view kPragmasOfTheNext[] = {
    "unroll", "nv_exec_check_disable", "hd_warning_disable", "GCC unroll", "GCC ivdep", "omp "};

bool has_any(const std::vector<Index>& marks, Range range) {
  const auto first = std::ranges::lower_bound(marks, range.begin);
  return first != marks.end() && *first < range.end;
}

}  // namespace

class Source::Scanner {
 public:
  explicit Scanner(std::string_view text) : text_(text), tokens_(text) {
    source_.kinds_.assign(kLiteral, Kind::sign);
    source_.kinds_.push_back(Kind::literal);
    for (const auto& [kind, spellings] : kKeywords) {
      for (const std::string_view spelling : split(spellings, " ")) intern(spelling, kind);
    }
  }

  std::optional<Source> scan() {
    for (std::string_view token = tokens_.next(); !token.empty(); token = tokens_.next()) {
      if (token[0] == '#') {
        add_directive(token);
      } else if (!add(token)) {
        return std::nullopt;
      }
    }
    if (!open_.empty() || source_.device_marks_.empty()) return std::nullopt;
    for (Index count = 0; count < kPadding; ++count) push(text_.size(), ';');
    return std::move(source_);
  }

 private:
  Index next_index() const { return static_cast<Index>(source_.tokens_.size()); }

  Symbol intern(std::string_view spelling, Kind kind) {
    const auto [entry, is_new] = source_.symbols_.try_emplace(spelling, source_.kinds_.size());
    if (is_new) source_.kinds_.push_back(kind);
    return entry->second;
  }

  void push(std::size_t offset, Symbol symbol) {
    source_.tokens_.push_back({static_cast<std::uint32_t>(offset), symbol, next_index() + 1});
  }

  void add_directive(std::string_view line) {
    origin_.follow(line);
    const std::string_view pragma = line.starts_with("#pragma ") ? text_after(line, " ", "") : "";
    const auto is_pragma = [pragma](std::string_view start) { return pragma.starts_with(start); };
    const bool belongs_to_next = std::ranges::any_of(kPragmasOfTheNext, is_pragma);
    if (!belongs_to_next && !line.starts_with("# ") && std::ranges::none_of(kLastingPragmas, is_pragma))
      source_.fixed_tokens_.push_back(next_index());
    source_.directives_.push_back({tokens_.offset_of(line), line.size(), belongs_to_next});
  }

  bool add(std::string_view token) {
    const std::size_t offset = tokens_.offset_of(token);
    const auto first = static_cast<unsigned char>(token[0]);
    Symbol symbol = first;
    if (std::isdigit(first) != 0 || first == '"' || first == '\'' || token.back() == '"') {
      symbol = kLiteral;
    } else if (is_word(token)) {
      symbol = intern(token, Kind::name);
      note_attribute(token);
    } else if (const auto longer = joined_with_last(offset)) {
      source_.tokens_.back().symbol = *longer;
      // Brackets that are spelled as digraphs would go unmatched.
      return !contains(Strings{"<%", "%>", ":>"}, text_.substr(offset - 1, 2));
    }
    if (!origin_.is_in_library()) source_.fixed_tokens_.push_back(next_index());
    push(offset, symbol);
    return match_bracket(symbol);
  }

  /// The operator that the sign at `offset` makes with the one before it.
  std::optional<Symbol> joined_with_last(std::size_t offset) const {
    if (source_.tokens_.empty() || !contains(std::string_view(":<>=&|%"), text_[offset])) return std::nullopt;
    const std::size_t start = source_.tokens_.back().offset;
    return offset - start > 2 ? std::nullopt : source_.find(text_.substr(start, offset + 1 - start));
  }

  bool match_bracket(Symbol symbol) {
    if (symbol == '(' || symbol == '[' || symbol == '{') open_.push_back(next_index() - 1);
    if (symbol != ')' && symbol != ']' && symbol != '}') return true;
    if (open_.empty()) return false;
    Token& opening = source_.tokens_[open_.back()];
    open_.pop_back();
    opening.after = next_index();
    return opening.symbol == (symbol == ')' ? '(' : symbol == ']' ? '[' : '{');
  }

  /// For a word that stands directly within `__attribute__((` and `))`.
  void note_attribute(std::string_view word) {
    if (open_.empty() || open_.back() < 2 || source_[open_.back() - 1] != '(') return;
    const Index keyword = open_.back() - 2;
    if (source_.kind(keyword) != Kind::annotation ||
        !text_.substr(source_.offset(keyword)).starts_with("__attribute"))
      return;
    if (word.size() > 4 && word.starts_with("__")) word = word.substr(2, word.size() - 4);
    if (has_substring(word, "global")) source_.kernel_marks_.push_back(next_index());
    if (!contains(kHostAttributes, word)) source_.device_marks_.push_back(next_index());
  }

  std::string_view text_;
  Tokens tokens_;
  Origin origin_;
  std::vector<Index> open_;
  Source source_;
};

std::optional<Source> Source::read(std::string_view text) { return Scanner(text).scan(); }

std::optional<Symbol> Source::find(std::string_view spelling) const {
  const auto found = symbols_.find(spelling);
  return found == symbols_.end() ? std::nullopt : std::optional(found->second);
}

bool Source::has_kernel(Range range) const { return has_any(kernel_marks_, range); }
bool Source::has_device_code(Range range) const { return has_any(device_marks_, range); }
bool Source::must_stay(Range range) const { return has_any(fixed_tokens_, range); }

}  // namespace shim::prune
