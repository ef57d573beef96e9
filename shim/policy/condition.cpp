#include "policy/condition.hpp"

#include "base/quoting.hpp"
#include "base/version.hpp"
#include "command/nvcc_parser.hpp"
#include "command/nvcc_words.hpp"

namespace shim::inline policy {
namespace {

/// In the order of Fact.
constexpr std::string_view kFactNames[] = {
    "cuda", "torch",   "cccl",     "opencv",   "gcc",      "clang",     "written_for", "targets", "phase",
    "file", "role",    "compiler", "language", "standard", "migration", "era",         "warps",   "source",
    "word", "setting", "has",      "lacks",    "all",      "any",       "not"};

/// None for a fact that can be any word.
std::vector<std::string_view> values_of_fact(Fact fact) {
  switch (fact) {
    case Fact::phase: return {"preprocess", "compile", "device-link", "link"};
    case Fact::role: return {"compile", "link", "probe"};
    case Fact::compiler: return {"nvcc", "host", "clang"};
    case Fact::language: return {"c", "c++", "cuda", "hip"};
    case Fact::migration: return {"none", "raised"};
    case Fact::era: return {"lock-step", "later"};
    case Fact::warps: return {"raised", "kept"};
    default: return {};
  }
}

Condition read_test(const Value& entry) {
  const auto* name = std::ranges::find(kFactNames, entry.key);
  if (name == std::end(kFactNames)) entry.fail_unknown_key({std::begin(kFactNames), std::end(kFactNames)});
  Condition test{static_cast<Fact>(name - kFactNames)};
  if (test.fact < Fact::phase) {
    test.range = VersionRange::parse(entry.text());
    if (!test.range)
      entry.fail(cat("'", entry.text(), "' is not a range of releases; write it like \">=12.8 <13\""));
  } else if (test.fact < Fact::has) {
    const auto allowed = values_of_fact(test.fact);
    for (const Value& item : entry.items())
      test.patterns.emplace_back(allowed.empty() ? item.text() : allowed[item.one_of(allowed)]);
    const auto starts_wild = [](const std::string& pattern) { return pattern.find_first_of("*?[\\") == 0; };
    if (test.fact == Fact::source && std::ranges::any_of(test.patterns, starts_wild))
      entry.fail(
          "a pattern for the source is looked for anywhere in a line, and cannot start with a wildcard");
  } else if (test.fact < Fact::all) {
    test.arguments = read_arguments(entry, true);
  } else {
    for (const Value& item : entry.items()) test.parts.push_back(read_condition(item));
  }
  return test;
}

std::string spell_test(const Condition& test) {
  const std::string name = cat(kFactNames[static_cast<int>(test.fact)], ": ");
  if (test.range) return name + yaml_quote(test.range->spelling());
  if (test.fact >= Fact::all) return cat(name, '[', join(test.parts, ", "), ']');
  if (test.fact >= Fact::has) return name + yaml_arguments(test.arguments);
  return cat(
      name, '[',
      values_of_fact(test.fact).empty() ? join(test.patterns, ", ", yaml_quote) : join(test.patterns, ", "),
      ']');
}

}  // namespace

Condition read_condition(const Value& when) {
  Condition condition;
  for (const Value& entry : when.entries()) {
    Condition test = read_test(entry);
    const bool says_nothing =
        test.fact < Fact::all && !test.range && test.patterns.empty() && test.arguments.empty();
    if (!says_nothing) condition.parts.push_back(std::move(test));
  }
  // The release of CUDA comes first, and costs nothing to learn.
  std::ranges::stable_sort(condition.parts, {}, &Condition::fact);
  return condition;
}

std::string to_string(const Condition& condition) {
  return cat('{', join(condition.parts, ", ", spell_test), '}');
}

Arguments read_arguments(const Value& value, bool as_patterns) {
  Strings words;
  const Option* open = nullptr;  // the last word, if that wants a value
  try {
    for (const Value& item : value.items()) {
      for (std::string& word : split_flags_variable(item.text())) {
        const bool forwards = open != nullptr && open->short_name.starts_with('X');  // its value is a flag
        if (as_patterns && open != nullptr && word.starts_with('-') && !forwards) words.emplace_back("*");
        open = forwards ? nullptr : find_option(word);
        if (open != nullptr && open->arity == Arity::flag) open = nullptr;
        words.push_back(std::move(word));
      }
    }
    if (as_patterns) words.emplace_back("*");
    Arguments arguments = parse_arguments(words);
    if (as_patterns && arguments.back().is_input()) arguments.pop_back();  // no option needed the last "*"
    return arguments;
  } catch (const Unparsable& error) {
    value.fail(cat("in '", value.key, "': ", error.what()));
  }
}

std::string yaml_arguments(const Arguments& arguments) {
  const auto spell = [](const Argument& argument) { return yaml_quote(join(argument.words, " ")); };
  return cat('[', join(arguments, ", ", spell), ']');
}

}  // namespace shim::inline policy
