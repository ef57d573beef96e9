#include "cures/own_functions.hpp"

#include <array>
#include <unordered_set>

#include "base/text.hpp"
#include "base/tokens.hpp"

namespace shim::cures {
namespace {

/// Whatever is not one of the toolkit's files of intrinsics counts as the project's.
enum class Author { project, intrinsics };

/// A function at namespace scope that is no template and has C++ linkage.
struct FunctionDeclaration {
  std::size_t offset = 0;
  Author author = Author::project;
  std::string name = {};
  bool mentions_half = false;
};

/// Nothing for a directive that names no file.
std::optional<Author> author_in(std::string_view directive) {
  constexpr std::array kIntrinsics = {"sm_[0-9]*_*.h*", "device_atomic_functions.h*", "cuda_fp16.h*",
                                      "cuda_bf16.h*"};
  const auto path = file_in_line_marker(directive);
  if (!path) return std::nullopt;
  const std::string file(path->substr(path->rfind('/') + 1));
  for (const char* pattern : kIntrinsics)
    if (matches_glob(pattern, file)) return Author::intrinsics;
  return Author::project;
}

class DeclarationReader {
 public:
  explicit DeclarationReader(std::string_view source) : tokens_(source) { advance(); }

  std::vector<FunctionDeclaration> read_all() {
    std::vector<FunctionDeclaration> found;
    while (!token_.empty()) {
      if (token_ != "}") {
        if (auto function = read_declaration()) found.push_back(std::move(*function));
        continue;
      }
      if (!has_c_linkage_.empty()) has_c_linkage_.pop_back();
      advance();
    }
    return found;
  }

 private:
  void advance() {
    previous_ = token_;
    for (token_ = tokens_.next(); token_.starts_with('#'); token_ = tokens_.next())
      author_ = author_in(token_).value_or(author_);
    mentions_half_ = mentions_half_ || has_substring(token_, "half") || has_substring(token_, "bfloat16");
  }

  /// Stops at the bracket that closes the present one.
  void skip_brackets() {
    for (std::size_t depth = 0; !token_.empty(); advance()) {
      if (token_ == "(" || token_ == "{") ++depth;
      if ((token_ == ")" || token_ == "}") && --depth == 0) return;
    }
  }

  /// Stops at the parameters.
  std::string read_operator() {
    std::string name;
    for (; !token_.empty() && token_ != "(" && token_ != ";"; advance()) name += token_;
    return name;
  }

  /// Reads past a semicolon or a body, or into a namespace.
  std::optional<FunctionDeclaration> read_declaration() {
    constexpr std::array kNoNames = {"__attribute__", "__attribute", "alignas", "decltype", "__typeof__"};
    FunctionDeclaration function{tokens_.offset_of(token_), author_};
    bool is_c = !has_c_linkage_.empty() && has_c_linkage_.back();
    bool is_plain = true;
    bool is_namespace = false;
    mentions_half_ = false;
    for (; !token_.empty() && token_ != ";" && token_ != "{" && token_ != "}"; advance()) {
      if (token_ == "namespace") is_namespace = true;
      if (token_ == "template" || token_ == "typedef") is_plain = false;
      if (previous_ == "extern" && token_.starts_with('"')) is_c = token_ == "\"C\"";
      if (function.name.empty() && token_ == "=") is_plain = false;
      if (function.name.empty() && token_ == "operator") function.name = read_operator();
      if (token_ != "(") continue;
      if (function.name.empty() && is_word(previous_) && !contains(kNoNames, previous_))
        function.name = previous_;
      skip_brackets();
    }
    function.mentions_half = mentions_half_;
    if (token_ == "{" && (is_namespace || previous_.starts_with('"'))) {
      has_c_linkage_.push_back(is_c);
    } else if (token_ == "{") {
      skip_brackets();
    } else if (token_ == "}") {
      return std::nullopt;
    }
    advance();
    return is_plain && !is_c && !function.name.empty() ? std::optional(function) : std::nullopt;
  }

  Tokens tokens_;
  std::string_view token_;
  std::string_view previous_;
  Author author_ = Author::project;
  bool mentions_half_ = false;
  std::vector<bool> has_c_linkage_;  ///< of each open namespace or linkage block
};

}  // namespace

std::string prefer_own_functions(std::string_view source) {
  const std::vector<FunctionDeclaration> functions = DeclarationReader(source).read_all();
  std::unordered_set<std::string_view> own_names;
  for (const FunctionDeclaration& function : functions) {
    // Every library has operators, but the toolkit's are all for the half types.
    const bool may_clash = !function.name.starts_with("operator") || function.mentions_half;
    if (function.author == Author::project && may_clash) own_names.insert(function.name);
  }
  std::vector<Insertion> insertions;
  for (const FunctionDeclaration& function : functions)
    if (function.author == Author::intrinsics && own_names.contains(function.name))
      insertions.push_back({function.offset, "template <class...> "});
  return with_insertions(source, insertions);
}

}  // namespace shim::cures
