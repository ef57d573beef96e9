#include "cures/symptoms.hpp"

#include <set>

#include "cures/wording.hpp"

namespace shim::cures {
namespace {

constexpr auto kNowhere = std::string_view::npos;

constexpr std::size_t kMostBytesRead = std::size_t{16} << 20U;
constexpr std::size_t kMostBytesKept = std::size_t{1} << 20U;
constexpr std::size_t kLongestContext = 65536;
constexpr std::size_t kLongestDiagnosticLine = 4096;

/// Without the escape sequences for colours (CSI) and links (OSC).
std::string without_escapes(std::string_view text) {
  std::string plain;
  while (!text.empty()) {
    const std::size_t escape = std::min(text.find('\33'), text.size());
    plain += text.substr(0, escape);
    text.remove_prefix(escape);
    std::size_t last = 0;
    if (text.starts_with("\33[")) {
      last = text.find_first_not_of("0123456789;:", 2);
    } else if (text.starts_with("\33]")) {
      last = text.find_first_of("\a\\\n");
    }
    last = std::min(last, text.size());
    // A sequence that was cut short does not take the end of its line with it.
    text.remove_prefix(last < text.size() && text[last] != '\n' ? last + 1 : last);
  }
  return plain;
}

/// A line's end stays, since it names the warning.
std::string without_long_middle(std::string line) {
  constexpr std::size_t kHalf = kLongestDiagnosticLine / 2;
  if (line.size() > kLongestDiagnosticLine) line.replace(kHalf, line.size() - 2 * kHalf, " ... ");
  line.shrink_to_fit();
  return line;
}

/// Takes the next line that is not empty off `text`, and makes it plain. Empty at the end.
std::string take_plain_line(std::string_view& text) {
  std::string line;
  while (line.empty() && !text.empty()) {
    const auto* const end =
        std::ranges::find_if(text, [](char letter) { return letter == '\n' || letter == '\r'; });
    line = without_long_middle(without_escapes({text.begin(), end}));
    text = {end == text.end() ? end : end + 1, text.end()};
  }
  for (const char* quote : {"\"", "`", "\u2018", "\u2019"}) {
    if (has_substring(line, quote)) line = replace_all(std::move(line), quote, "'");
  }
  return line;
}

/// The first severity in a line is its own; any other is quoted text.
enum class Severity { unstated, error, warning, note };

Severity severity_of(std::string_view line) {
  constexpr std::pair<std::string_view, Severity> kMarks[] = {
      {"error:", Severity::error},      {"error #", Severity::error},    {"error   :", Severity::error},
      {"fatal   :", Severity::error},   {"warning:", Severity::warning}, {"warning #", Severity::warning},
      {"warning :", Severity::warning}, {"remark:", Severity::warning},  {"Remark:", Severity::warning},
      {"remark #", Severity::warning},  {"note:", Severity::note},       {"note #", Severity::note}};
  std::pair first{kNowhere, Severity::unstated};
  for (const auto& [mark, severity] : kMarks) first = std::min(first, {line.find(mark), severity});
  return first.second;
}

/// "f.cpp: In function 'g':" and the like, which tell where the next diagnostic is.
bool introduces_another(std::string_view line) {
  return line.starts_with("In file included from ") || has_substring(line, ": In ") ||
         has_substring(line, ":   required ") || line.ends_with("':");
}

bool is_caret(std::string_view line) {
  return contains(line, '^') && line.find_first_not_of(" \t~^") == kNowhere;
}

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// Each identifier, and each pair `scope::name`.
void add_identifiers(std::string_view text, std::set<std::string>& found) {
  std::string_view previous;
  while (true) {
    const auto* const begin = std::ranges::find_if(text, is_name_letter);
    const auto* const end = std::find_if_not(begin, text.end(), is_name_letter);
    if (begin == end) return;
    const std::string_view name(begin, end);
    found.emplace(name);
    if (std::string_view(text.begin(), begin) == "::") found.insert(cat(previous, "::", name));
    previous = name;
    text = {end, text.end()};
  }
}

std::vector<std::string_view> quoted_parts(std::string_view line) {
  std::vector<std::string_view> parts;
  for (std::size_t open = line.find('\''); open != kNowhere; open = line.find('\'', open + 1)) {
    if (open > 0 && is_name_letter(line[open - 1])) continue;  // as in "isn't"
    const std::size_t close = line.find('\'', open + 1);
    if (close == kNowhere) break;
    parts.push_back(line.substr(open + 1, close - open - 1));
    open = close;
  }
  return parts;
}

/// The last identifier of a name or a signature: `texture` in `const a::texture<int>`.
std::string_view bare_name(std::string_view quoted) {
  quoted = trim(quoted.substr(0, quoted.find_first_of("(<[@")));
  while (!quoted.empty() && !is_name_letter(quoted.back())) quoted.remove_suffix(1);
  return {std::find_if_not(quoted.rbegin(), quoted.rend(), is_name_letter).base(), quoted.end()};
}

bool says_undeclared(std::string_view line) {
  constexpr std::string_view kPhrases[] = {
      "ndefined",       "undeclared",      "not declared",         "not been declared", "no member",
      "not a member",   "not name a",      "unknown type",         "no type named",     "no template named",
      "not a template", "incomplete type", "implicit declaration", "not defined",       "has no '"};
  return std::ranges::any_of(kPhrases,
                             [line](std::string_view phrase) { return has_substring(line, phrase); });
}

/// Compilers quote a member and its scope in either order, or as one.
void add_subjects(std::string_view line, std::set<std::string>& found) {
  constexpr std::size_t kMostQuotes = 4;
  line = line.substr(0, line.find("did you mean"));
  if (!says_undeclared(line)) return;
  auto parts = quoted_parts(line);
  parts.resize(std::min(parts.size(), kMostQuotes));
  // A class that lacks a member says nothing of a function by that name.
  const bool is_members_absence =
      has_substring(line, "member") && !has_substring(line, "namespace") && !has_substring(line, "of 'std'");
  for (const std::string_view part : parts) {
    const std::string_view name = bare_name(part);
    if (!is_members_absence) found.emplace(name);
    const std::string_view before(part.data(), name.data());
    if (before.ends_with("::")) found.insert(cat(bare_name(before), "::", name));
    for (const std::string_view scope : parts) found.insert(cat(bare_name(scope), "::", name));
  }
}

/// GCC does not name an undeclared base class, but puts its caret behind it.
void add_base_class(const Diagnostic& diagnostic, std::set<std::string>& found) {
  if (!has_substring(diagnostic.line, "expected template-name before") &&
      !has_substring(diagnostic.line, "expected class-name before"))
    return;
  const auto lines = split(diagnostic.context, "\n");
  if (lines.size() < 2 || !contains(lines[1], '^')) return;
  const std::string_view source = trim(lines[0].substr(0, lines[1].find('^')));
  add_subjects(cat("error: '", source.substr(source.find_last_of(" ,") + 1), "' is not declared"), found);
}

void add_missing(std::string_view line, std::set<std::string>& found) {
  for (const char* pattern : {"error: {}: No such file or directory", "cannot open source file '{}'"}) {
    if (const auto header = find_message(pattern, line)) found.emplace(*header);
  }
  constexpr std::string_view kNoLibrary = "cannot find -l";
  if (has_substring(line, kNoLibrary)) found.insert(cat("-l", text_after(line, kNoLibrary, ": ")));
}

/// In GNU's words and in its own, each first with its names demangled. `room` is what demangling may still
/// add.
Strings wordings_of(const Diagnostic& diagnostic, std::size_t& room) {
  Strings wordings;
  for (const std::string& line : {in_gnu_words(diagnostic).value_or(diagnostic.line), diagnostic.line}) {
    if (contains(wordings, line)) continue;
    if (std::string readable = room > 0 ? with_names_demangled(line) : line; readable != line) {
      room -= std::min(room, readable.size());
      wordings.push_back(without_long_middle(std::move(readable)));
    }
    wordings.push_back(line);
  }
  return wordings;
}

/// Only the first wording that has any of them counts, so that one error is not met twice.
void add_messages(const Strings& patterns, const Strings& wordings, Strings& met) {
  const std::size_t before = met.size();
  for (auto line = wordings.begin(); line != wordings.end() && met.size() == before; ++line) {
    for (const std::string& pattern : patterns) {
      if (const auto text = find_message(pattern, *line)) met.emplace_back(*text);
    }
  }
}

void add_matches(const Strings& patterns, const Strings& sorted, Strings& met) {
  for (const std::string& pattern : patterns) {
    const std::string prefix = pattern.substr(0, pattern.find_first_of("*?["));
    for (auto one = std::ranges::lower_bound(sorted, prefix); one != sorted.end(); ++one) {
      if (!one->starts_with(prefix)) break;
      const bool is_same_kind = has_substring(pattern, "::") == has_substring(*one, "::");
      if (is_same_kind && matches_glob(pattern, *one)) met.push_back(*one);
    }
  }
}

}  // namespace

std::vector<Diagnostic> read_diagnostics(std::string_view output) {
  output = output.substr(0, kMostBytesRead);
  std::vector<Diagnostic> diagnostics;
  std::size_t line_bytes = 0;
  std::size_t context_bytes = 0;
  bool is_in_error = false;
  for (std::string next = take_plain_line(output); !next.empty() && line_bytes < kMostBytesKept;) {
    const std::string line = std::exchange(next, take_plain_line(output));
    const Severity severity = severity_of(line);
    // Clang shows source as it stands, with a caret in the next line.
    const bool is_source = is_caret(next);
    const bool is_indented = line.starts_with(' ') || line.starts_with('\t') || line.starts_with(">>>");
    if (is_source || is_caret(line) || is_indented || severity == Severity::note) {
      if (!is_in_error || context_bytes > kMostBytesKept ||
          diagnostics.back().context.size() > kLongestContext)
        continue;
      diagnostics.back().context += cat(line, '\n');
      context_bytes += line.size() + 1;
    } else if (severity == Severity::warning) {
      is_in_error = false;
    } else if (severity == Severity::error || !introduces_another(line)) {
      diagnostics.push_back({line});
      line_bytes += line.size() + sizeof(Diagnostic);
      is_in_error = true;
    }
  }
  return diagnostics;
}

Evidence::Evidence(std::string_view output) {
  std::set<std::string> lines;
  std::set<std::string> subjects;
  std::set<std::string> mentions;
  std::set<std::string> missing;
  std::size_t room = kMostBytesKept;
  for (const Diagnostic& diagnostic : read_diagnostics(output)) {
    add_base_class(diagnostic, subjects);
    add_identifiers(diagnostic.context, mentions);
    if (!lines.insert(diagnostic.line).second) continue;
    for (const std::string_view line : lines_.emplace_back(wordings_of(diagnostic, room))) {
      add_subjects(line, subjects);
      for (const char* marker : {"[-Werror=", "[-Werror,-W"}) {
        if (has_substring(line, marker)) subjects.insert(cat("-W", text_after(line, marker, "=]")));
      }
      add_identifiers(line.substr(0, line.find("did you mean")), mentions);
      add_missing(line, missing);
    }
  }
  mentions.insert(subjects.begin(), subjects.end());
  subjects_.assign(subjects.begin(), subjects.end());
  mentions_.assign(mentions.begin(), mentions.end());
  missing_.assign(missing.begin(), missing.end());
}

Strings Evidence::met(const Symptoms& symptoms) const {
  Strings all;
  add_matches(symptoms.names, subjects_, all);
  add_matches(symptoms.mentions, mentions_, all);
  add_matches(symptoms.missing, missing_, all);
  for (const Strings& wordings : lines_) add_messages(symptoms.messages, wordings, all);
  std::size_t bytes = 0;
  for (auto one = all.begin(); one != all.end() && bytes < kMostBytesKept; ++one) {
    *one = with_names_demangled(*one);
    bytes += one->size();
  }
  std::set<std::string> seen;
  std::erase_if(all, [&seen](const std::string& one) { return !seen.insert(one).second; });
  return all;
}

std::optional<MessageMatch> match_message(std::string_view pattern, std::string_view line) {
  MessageMatch match;
  std::size_t first = kNowhere;
  std::size_t end = 0;
  for (bool captures = false;;) {
    const std::size_t wildcard = std::min(pattern.find('*'), pattern.find("{}"));
    const std::string_view literal = pattern.substr(0, wildcard);
    const std::size_t at = literal.empty() && wildcard == kNowhere ? line.size() : line.find(literal, end);
    if (at == kNowhere) return std::nullopt;
    if (captures) match.captures.push_back(line.substr(end, at - end));
    first = std::min(first, at);
    end = at + literal.size();
    if (wildcard == kNowhere) break;
    captures = pattern[wildcard] == '{';
    pattern.remove_prefix(wildcard + (captures ? 2 : 1));
  }
  match.whole = line.substr(first, end - first);
  return match;
}

std::optional<std::string_view> find_message(std::string_view pattern, std::string_view line) {
  const auto match = match_message(pattern, line);
  if (!match) return std::nullopt;
  return match->captures.empty() ? match->whole : match->captures.back();
}

}  // namespace shim::cures
