#include "cures/wording.hpp"

#include <cxxabi.h>

#include <cstdlib>
#include <memory>

namespace shim::cures {
namespace {

struct Rewording {
  std::string_view pattern;    ///< as a row's `messages`, with any number of `{}`
  std::string_view gnu;        ///< `$1` and `$2` are the texts at those, and `$^` is the token at the caret
  std::string_view note = {};  ///< a pattern that one of the lines under it must match
};

constexpr std::string_view kUndefinedInGnuWords = "undefined reference to '$1'";
constexpr std::string_view kNotPieInGnuWords = "relocation can not be used when making a PIE object";

/// The first that matches counts.
constexpr Rewording kRewordings[] = {
    // lld and mold
    {"undefined symbol: {}", kUndefinedInGnuWords},
    {"undefined hidden symbol: {}", kUndefinedInGnuWords},
    {"undefined protected symbol: {}", kUndefinedInGnuWords},
    {"undefined reference to {} [--no-allow-shlib-undefined]", kUndefinedInGnuWords},
    {"error: undefined reference: {}", kUndefinedInGnuWords},
    {"undefined reference due to --no-allow-shlib-undefined: {}", kUndefinedInGnuWords},
    {"duplicate symbol: {}", "multiple definition of '$1'"},
    {"unable to find library -l{}", "cannot find -l$1"},
    {"library not found: {}", "cannot find -l$1"},

    // gold, lld and mold say the same of a shared library, so a row has to ask what is being linked.
    {"requires *dynamic *reloc*; recompile with -fPIC", kNotPieInGnuWords},
    {"relocation * cannot be used against *; recompile with -fPIC", kNotPieInGnuWords},
    {"can't create dynamic relocation * with -fPIC", kNotPieInGnuWords},
    {"relocation * can not be used; recompile with -fPIC", kNotPieInGnuWords},

    // Clang
    {"error: '{}' file not found", "error: $1: No such file or directory"},
    {"use of undeclared identifier 'std'", "'$^' has not been declared"},
    {"unknown template name '", "'$^' has not been declared"},
    {"typedef redefinition with different types ('{}'", "conflicting declaration 'typedef $1 $^'"},
    {"in-class initializer for static data member *requires 'constexpr'",
     "'constexpr' needed for in-class initialization of static data member"},
    {"cannot initialize * of type '{}'* with an rvalue of type '{}'", "cannot convert '$2' to '$1'"},
    {"assigning to '{}'* from *'{}'", "cannot convert '$2' to '$1'"},
    {"no viable conversion from *'{}'* to *'{}'", "cannot convert '$1' to '$2'"},
    {"invalid operands to binary expression ('{}'* and '{}'",
     "no match for 'operator$^' (operand types are '$1' and '$2')"},
    {"no matching function for call to 'make_pair'", "no matching function for call to 'make_pair<>'"},
    {"[-Wreserved-user-defined-literal]", "unable to find string literal operator"},
    {"no matching literal operator for call to", "unable to find string literal operator"},
    {"[-Wc++11-narrowing*]", "[-Wnarrowing]"},
    {"function '*' should *return a value [-Wreturn-type]", "[-Wreturn-mismatch]"},
    {"[-Werror,-Wdeprecated-copy-with-user-provided-copy]", "[-Werror=deprecated-copy]"},
    {"[-Werror,-Wtautological-*compare]", "[-Werror=tautological-compare]"},
    // It leaves out the namespace, as GCC does for a plain class.
    {"error: '{}' is deprecated", "error: 'std::$1' is deprecated",
     "/include/c++/*note: *marked deprecated here"},
    {"error: '{}' is deprecated", "error: 'thrust::$1' is deprecated",
     "/thrust/*note: *marked deprecated here"},

    // GCC's own other ways to say a thing
    {"cannot convert '{}' {aka *} to '{}'", "cannot convert '$1' to '$2'"},
    {"there are no arguments to '{}' that depend on a template parameter",
     "'$1' was not declared in this scope"},
    {"aggregate '{} *' has incomplete type", "'$1' has incomplete type"},
    {"variable '{} *' has initializer but incomplete type", "'$1' has incomplete type"},
};

constexpr std::string_view kWordLetters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";

/// The name or operator that the first caret points at. A name comes with its scope, or a scope with its
/// name.
std::string_view token_at_caret(std::string_view context) {
  const auto lines = split(context, "\n");
  const std::size_t caret = lines.size() < 2 ? std::string_view::npos : lines[1].find('^');
  if (caret == std::string_view::npos || caret >= lines[0].size()) return {};
  const std::string_view source = lines[0];
  if (!contains(kWordLetters, source[caret]))
    return source.substr(caret, source.find_first_not_of("=!<>", caret + 1) - caret);
  const std::size_t start = source.find_last_not_of(cat(kWordLetters, ':'), caret) + 1;
  std::size_t end = std::min(source.find_first_not_of(kWordLetters, caret), source.size());
  if (start == caret && source.substr(end).starts_with("::"))
    end = source.find_first_not_of(kWordLetters, end + 2);
  return source.substr(start, end - start);
}

std::string as_gnu_names_it(std::string_view name) {
  // mold puts the files in front of a symbol, and Clang names a type as the source wrote it.
  if (const std::size_t files = name.rfind(": "); files != std::string_view::npos)
    name.remove_prefix(files + 2);
  constexpr std::string_view kStreams[] = {"istream",      "ostream",       "iostream",
                                           "fstream",      "ifstream",      "ofstream",
                                           "stringstream", "istringstream", "ostringstream"};
  return cat(contains(kStreams, name) ? "std::" : "", name);
}

bool has_line_like(std::string_view pattern, std::string_view text) {
  return std::ranges::any_of(split(text, "\n"), [pattern](std::string_view line) {
    return find_message(pattern, line).has_value();
  });
}

/// Each reference to an earlier part (`S0_`, `T_`) can double the length of a name.
bool is_safe_to_demangle(std::string_view name) {
  constexpr std::size_t kLongest = 1024;
  constexpr int kMostReferences = 24;
  if (name.size() > kLongest) return false;
  int references = 0;
  for (std::size_t at = 0; (at = name.find_first_of("ST", at)) != std::string_view::npos; ++at) {
    const std::size_t end = name.find_first_not_of("0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ", at);
    if (end <= at + 3 && name[end] == '_') ++references;
  }
  return references <= kMostReferences;
}

std::string demangled_word(const std::string& word) {
  if (!word.starts_with("_Z") || !is_safe_to_demangle(word)) return word;
  const std::unique_ptr<char, void (*)(void*)> name(
      abi::__cxa_demangle(word.c_str(), nullptr, nullptr, nullptr), std::free);
  return name ? name.get() : word;
}

}  // namespace

std::optional<std::string> in_gnu_words(const Diagnostic& diagnostic) {
  const std::string_view line = diagnostic.line;
  for (const auto& [pattern, gnu, note] : kRewordings) {
    const auto match = match_message(pattern, line);
    if (!match || (!note.empty() && !has_line_like(note, diagnostic.context))) continue;
    std::string words;
    for (std::size_t i = 0; i < gnu.size(); ++i) {
      if (gnu[i] != '$') {
        words += gnu[i];
      } else if (gnu[++i] == '^') {
        words += token_at_caret(diagnostic.context);
      } else {
        words += as_gnu_names_it(match->captures.at(static_cast<std::size_t>(gnu[i] - '1')));
      }
    }
    // The place stays, for rows that ask which header an error is in.
    const std::string_view before(line.data(), match->whole.data());
    return cat(before, words, line.substr(before.size() + match->whole.size()));
  }
  return std::nullopt;
}

std::string with_names_demangled(std::string_view text) {
  constexpr std::size_t kMostBytesMade = std::size_t{1} << 20U;
  std::string result;
  for (std::size_t at = 0;
       result.size() < kMostBytesMade && (at = text.find("_Z")) != std::string_view::npos;) {
    const std::size_t start = text.find_last_not_of(kWordLetters, at) + 1;
    const std::size_t end = std::min(text.find_first_not_of(kWordLetters, at), text.size());
    result += cat(text.substr(0, start), demangled_word(std::string(text.substr(start, end - start))));
    text.remove_prefix(end);
  }
  return result += text;
}

}  // namespace shim::cures
