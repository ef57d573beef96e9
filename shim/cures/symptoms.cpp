#include "cures/symptoms.hpp"

#include <set>

namespace shim::cures {
namespace {

constexpr auto kNowhere = std::string_view::npos;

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

std::string with_plain_quotes(std::string text) {
  for (const char* quote : {"\"", "`", "\u2018", "\u2019", "\u201C", "\u201D", "\u00AB", "\u00BB"})
    text = replace_all(std::move(text), quote, "'");
  return text;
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
  // A compiler that speaks another language states no severity that is known here.
  return severity_of(line) == Severity::unstated ||
         std::ranges::any_of(kPhrases,
                             [line](std::string_view phrase) { return has_substring(line, phrase); });
}

/// Compilers quote a member and its scope in either order, or as one.
void add_subjects(std::string_view line, std::set<std::string>& found) {
  constexpr std::size_t kMostQuotes = 4;
  line = line.substr(0, line.find("did you mean"));
  if (!says_undeclared(line)) return;
  auto parts = quoted_parts(line);
  parts.resize(std::min(parts.size(), kMostQuotes));
  if (has_substring(line, "undefined symbol: ") || has_substring(line, "undefined hidden symbol: "))
    parts = {line.substr(line.rfind(": ") + 2)};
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
  for (const char* pattern : {"error: {}: No such file or directory", "error: '{}' file not found",
                              "cannot open source file '{}'"}) {
    if (const auto header = find_message(pattern, line)) found.emplace(*header);
  }
  for (const char* marker : {"cannot find -l", "unable to find library -l", "library not found: "}) {
    if (has_substring(line, marker)) found.insert(cat("-l", text_after(line, marker, ": ")));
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
  const std::string text = with_plain_quotes(without_escapes(output));
  std::vector<Diagnostic> diagnostics;
  const auto lines = split(text, "\r\n");
  bool is_in_error = false;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    const std::string_view line = lines[i];
    const Severity severity = severity_of(line);
    // Clang shows source as it stands, with a caret in the next line.
    const bool is_source = i + 1 < lines.size() && is_caret(lines[i + 1]);
    const bool is_indented = line.starts_with(' ') || line.starts_with('\t') || line.starts_with(">>>");
    if (is_source || is_caret(line) || is_indented || severity == Severity::note) {
      if (is_in_error) diagnostics.back().context += cat(line, '\n');
    } else if (severity == Severity::warning) {
      is_in_error = false;
    } else if (severity == Severity::error || !introduces_another(line)) {
      diagnostics.push_back({std::string(line)});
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
  for (Diagnostic& diagnostic : read_diagnostics(output)) {
    const std::string_view line = diagnostic.line;
    add_subjects(line, subjects);
    add_base_class(diagnostic, subjects);
    for (const char* marker : {"[-Werror=", "[-Werror,-W"}) {
      if (has_substring(line, marker)) subjects.insert(cat("-W", text_after(line, marker, "=]")));
    }
    add_identifiers(line.substr(0, line.find("did you mean")), mentions);
    add_identifiers(diagnostic.context, mentions);
    add_missing(line, missing);
    if (lines.insert(diagnostic.line).second) lines_.push_back(std::move(diagnostic.line));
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
  for (const std::string& pattern : symptoms.messages) {
    for (const std::string& line : lines_) {
      if (const auto text = find_message(pattern, line)) all.emplace_back(*text);
    }
  }
  std::set<std::string> seen;
  std::erase_if(all, [&seen](const std::string& one) { return !seen.insert(one).second; });
  return all;
}

std::optional<std::string_view> find_message(std::string_view pattern, std::string_view line) {
  std::optional<std::string_view> captured;
  std::size_t first = kNowhere;
  std::size_t end = 0;
  for (bool captures = false;;) {
    const std::size_t wildcard = std::min(pattern.find('*'), pattern.find("{}"));
    const std::string_view literal = pattern.substr(0, wildcard);
    const std::size_t at = literal.empty() && wildcard == kNowhere ? line.size() : line.find(literal, end);
    if (at == kNowhere) return std::nullopt;
    if (captures) captured = line.substr(end, at - end);
    first = std::min(first, at);
    end = at + literal.size();
    if (wildcard == kNowhere) return captured.value_or(line.substr(first, end - first));
    captures = pattern[wildcard] == '{';
    pattern.remove_prefix(wildcard + (captures ? 2 : 1));
  }
}

}  // namespace shim::cures
