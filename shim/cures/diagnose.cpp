#include "cures/diagnose.hpp"

#include "cures/table.hpp"
#include "cures/wording.hpp"
#include "facts/conditions.hpp"

namespace shim::cures {
namespace {

/// Puts "a", "a and b" or "a, b, c and 2 more" at the braces.
std::string naming(const std::string& text, Strings met) {
  constexpr std::size_t kMostNamed = 3;
  if (met.size() > kMostNamed) {
    met[kMostNamed] = cat(met.size() - kMostNamed, " more");
    met.resize(kMostNamed + 1);
  }
  const std::string last = met.back();
  met.pop_back();
  return replace_all(text, "{}", met.empty() ? last : cat(join(met, ", "), " and ", last));
}

/// Whether a note under the error leads to a deprecation that the project itself has declared.
bool is_declared_by_project(const Diagnostic& error, const Call& call) {
  for (const std::string_view line : split(error.context, "\n")) {
    const std::string_view note = text_after(line, ": note", "");
    if (!has_substring(note, "declared here") && !has_substring(note, "deprecated")) continue;
    const fs::path file = call.facts->real_path_of(line.substr(0, line.find_first_of(":("))).value_or("");
    if (!lies_within(file, "/usr/include") && !lies_within(file, call.toolkit().include) &&
        !has_substring(file.native(), "/c++/"))
      return true;
  }
  return false;
}

class Diagnosis {
 public:
  Diagnosis(std::string_view output, const Call& call) : output_(output), call_(call), evidence_(output) {}

  Remedies make() && {
    Strings names;
    for (const WantedCure& wanted : call_.cures) names.push_back(wanted.name);
    const auto applied = table_.with_needs(names);
    const auto consider_cures = [&](bool last_resorts, bool guesses) {
      for (const Cure& cure : table_.cures) {
        if (cure.is_last_resort == last_resorts && cure.is_guess == guesses)
          consider(cure, contains(applied, &cure));
      }
    };
    consider_cures(false, false);
    for (const Advice& advice : table_.advice) {
      if (const Strings met = what_calls_for(advice); !met.empty())
        remedies_.advice.push_back(naming(replace_all(cat(advice.cause, "; ", advice.step), "`", ""), met));
    }
    for (const bool guesses : {false, true}) {
      if (remedies_.cures.empty() && remedies_.advice.empty()) consider_cures(true, guesses);
    }
    return std::move(remedies_);
  }

  /// Leaves only the symptoms that are removed names.
  Diagnosis&& by_names_alone() && {
    const auto narrow = [](Row& row) { row.symptoms = {row.symptoms.names}; };
    std::ranges::for_each(table_.advice, narrow);
    for (Cure& cure : table_.cures) cure.symptoms = {cure.last_in ? cure.symptoms.names : Strings()};
    return std::move(*this);
  }

 private:
  /// What in the failure calls for the row; nothing if it does not apply.
  Strings what_calls_for(const Row& row) const {
    Strings met = evidence_.met(row.symptoms);
    return !met.empty() && evidence_.met({row.unless}).empty() && holds(row.when, call_) ? met : Strings();
  }

  bool can_change(const Cure& cure) const {
    return (cure.changes_compile() && call_.work.sources > 0) ||
           (call_.command.is_for(kNvcc) && !cure.rules.empty()) ||
           // A link compiles its objects again for the era that a cure shows.
           ((cure.changes_link() || (cure.last_in && cure.by_default)) && call_.work.includes(Phase::link));
  }

  bool would_hide_a_fault(const Cure& cure) const {
    if (cure.forgives.empty()) return false;
    return std::ranges::any_of(read_diagnostics(output_), [&](const Diagnostic& error) {
      const std::string reworded = in_gnu_words(error).value_or("");
      const auto fits = [&](const std::string& pattern) {
        return find_message(pattern, error.line) || find_message(pattern, reworded);
      };
      return std::ranges::any_of(cure.forgives, fits) &&
             (std::ranges::none_of(cure.symptoms.messages, fits) || is_declared_by_project(error, call_));
    });
  }

  bool has_more_to_do(const Cure& cure, const Strings& met) const {
    const WantedCure* wanted = call_.cure(cure.name);
    return wanted != nullptr && std::ranges::any_of(cure.actions, &Action::goes_by_symptoms) &&
           !std::ranges::all_of(met, [wanted](const std::string& one) { return contains(wanted->met, one); });
  }

  void consider(const Cure& cure, bool is_applied) {
    Strings met = can_change(cure) ? what_calls_for(cure) : Strings();
    if (met.empty()) return;
    if (is_applied && !has_more_to_do(cure, met)) return remedies_.in_vain.push_back(cure.name);
    if (!holds(cure.tried_if, call_) || would_hide_a_fault(cure)) return;
    for (const Action* action : cure.actions) {
      if (action->answers != nullptr && (!action->answers(call_, met) || met.empty())) return;
    }
    const bool is_allowed = is_applied || (call_.policy().compat.value.on_failure && !call_.is_probe()) ||
                            (cure.allowed_if && holds(*cure.allowed_if, call_));
    if (is_allowed) {
      remedies_.cures.push_back({{cure.name, met},
                                 naming(cure.note, met),
                                 cure.is_guess,
                                 cure.is_per_file,
                                 cure.spreads,
                                 !cure.is_last_resort && cure.forgives.empty() && cure.unless.empty()});
    } else if (!call_.is_probe() && !cure.is_guess) {
      remedies_.advice.push_back(
          cat("the cure '", cure.name, "' answers this error; list it in compat, or set compat=auto"));
    }
  }

  std::string_view output_;
  const Call& call_;
  Table table_ = *table_of(call_.policy(), call_.facts->document_reader());
  const Evidence evidence_;
  Remedies remedies_;
};

bool speaks_english(const Facts& facts) {
  for (const char* name : {"LANGUAGE", "LC_ALL", "LC_MESSAGES", "LANG"}) {
    const std::string locale = facts.variable(name);
    if (!locale.empty()) return locale.starts_with("en") || locale.starts_with('C') || locale == "POSIX";
  }
  return true;
}

}  // namespace

bool needs_plain_diagnostics(std::string_view output, const Call& call) {
  for (const std::string& word : host_words(call.command)) {
    if (std::ranges::any_of(kDiagnosticStyles,
                            [&word](const char* style) { return matches_glob(style, word); }))
      return true;
  }
  // Most machines lack GCC's translations, but have those of the linker and of the C library.
  const bool is_untranslated = has_substring(output, ": error") && !call.work.includes(Phase::link);
  return !speaks_english(*call.facts) && !is_untranslated;
}

Remedies diagnose(std::string_view output, const Call& call) { return Diagnosis(output, call).make(); }

bool has_sure_cure(std::string_view errors, const Call& call) {
  const auto is_error = [](const Diagnostic& one) { return has_substring(one.line, ": error"); };
  return has_substring(errors, ": error") && std::ranges::any_of(read_diagnostics(errors), is_error) &&
         std::ranges::any_of(diagnose(errors, call).cures, &Remedy::is_sure);
}

Remedies diagnose_open_symbols(const Strings& symbols, const Call& call) {
  const std::string output =
      join(symbols, "", [](const std::string& name) { return cat("undefined reference to `", name, "'\n"); });
  return Diagnosis(output, call).by_names_alone().make();
}

}  // namespace shim::cures
