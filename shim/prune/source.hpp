#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

namespace shim::prune {

/// The same number for all tokens of one spelling. That of a single sign is its character.
using Symbol = std::uint32_t;
/// The position of a token.
using Index = std::uint32_t;

struct Range {
  Index begin = 0;
  Index end = 0;
};

/// What a token does in a declaration.
enum class Kind : std::uint8_t {
  name,
  literal,
  sign,
  scope,       ///< ::
  arrow,       ///< ->
  annotation,  ///< it may have an argument in parentheses, and is no type: noexcept, __attribute__
  type_of,     ///< decltype
  type,
  qualifier,
  access,
  conjunction,
  auto_,
  catch_,
  class_,
  constexpr_,
  enum_,
  extern_,
  friend_,
  inline_,
  namespace_,
  operator_,
  requires_,
  static_,
  static_assert_,
  template_,
  try_,
  typedef_,
  using_,
};

/// A line that starts with `#`.
struct Directive {
  std::size_t offset;
  std::size_t size;
  bool belongs_to_next;  ///< like `#pragma unroll`, and unlike a line marker or `#pragma pack`
};

/// Preprocessed CUDA as tokens, with its brackets matched.
class Source {
 public:
  /// None if its brackets do not match, or it does not mark device code as nvcc's headers are known to.
  static std::optional<Source> read(std::string_view text);

  Index size() const { return static_cast<Index>(tokens_.size()) - kPadding; }
  std::size_t symbol_count() const { return kinds_.size(); }

  // These may look a few tokens past the end, where they find semicolons.
  Symbol operator[](Index at) const { return tokens_[at].symbol; }
  Kind kind(Index at) const { return kinds_[tokens_[at].symbol]; }
  std::size_t offset(Index at) const { return tokens_[at].offset; }
  /// The position after a token, or after the whole group that it opens.
  Index after(Index at) const { return tokens_[at].after; }

  std::optional<Symbol> find(std::string_view spelling) const;
  const std::vector<Directive>& directives() const { return directives_; }

  /// Whether it has `__global__`.
  bool has_kernel(Range range) const;
  /// Whether it has `__device__`, or any other attribute that is not known to be for the host alone.
  bool has_device_code(Range range) const;
  /// Whether any of it is the project's or the compiler's own, or follows a pragma that is not known.
  bool must_stay(Range range) const;

 private:
  class Scanner;

  struct Token {
    std::uint32_t offset;
    Symbol symbol;
    Index after;
  };

  static constexpr Index kPadding = 4;

  std::vector<Token> tokens_;
  std::vector<Kind> kinds_;
  std::unordered_map<std::string_view, Symbol> symbols_;
  std::vector<Directive> directives_;
  std::vector<Index> kernel_marks_;
  std::vector<Index> device_marks_;
  std::vector<Index> fixed_tokens_;
};

}  // namespace shim::prune
