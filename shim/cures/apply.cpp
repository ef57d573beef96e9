#include "cures/apply.hpp"

#include <set>

#include "base/error.hpp"
#include "cures/linked_files.hpp"
#include "cures/standards.hpp"
#include "facts/libraries.hpp"

namespace shim::cures {
namespace {

bool is_linked(const Argument& argument) { return argument.is_input() || argument.is(Meaning::library); }

bool is_listed(const Cure& cure, const Call& call) {
  return contains(call.policy().compat.value.listed, cure.name);
}

void show_headers(const Cure& cure, Draft& draft) {
  const Command& command = draft.command();
  PlannedFiles files;
  for (const auto& [path, text] : cure.headers) files.push_back({path, text});
  // A precompiled header was made without the cure, and counts only as the first that is included.
  Strings forced = cure.forced_includes;
  if (forced.empty() && !command.is_for(kNvcc))
    forced.push_back(
        files.emplace_back(PlannedFile{"no_precompiled_header.h", "/* " + cure.name + " */\n"}).path);
  const fs::path directory = draft.lay_out(std::move(files));
  // nvcc puts the words of -Xcompiler before its own -I.
  const auto hands_on_include = [](const Argument& argument) {
    return std::ranges::any_of(host_words(argument),
                               [](const std::string& word) { return word.starts_with("-I"); });
  };
  if (std::ranges::any_of(command.arguments, hands_on_include)) {
    draft.put_before(hands_on_include, command.spell(Meaning::host_flag, cat("-I", directory)));
  } else {
    draft.put_first(Meaning::include_path, directory);
  }
  for (const std::string& name : forced) draft.put_first(Meaning::forced_include, directory / name);
  draft.add(Meaning::host_flag, cat("-fdebug-prefix-map=", directory, "=nvcc-shim/", cure.name));
}

void choose_standard(const Cure& cure, Draft& draft) {
  const Command& command = draft.command();
  const int year = std::max(cure.default_standard, cure.least_standard);
  if (year > 0 && standard_in(command).empty())
    return draft.add(Meaning::standard, standard_of(command.dialect->standards, year));
  for (std::size_t i = 0; i < command.arguments.size() && cure.least_standard > 0; ++i) {
    const Argument& argument = command.arguments[i];
    const std::string_view old = standard_in(argument);
    if (year_of(old).value_or(cure.least_standard) >= cure.least_standard) continue;
    const std::string raised = standard_of(old.substr(0, old.find("++")), cure.least_standard);
    draft.replacement_of(i) = {
        argument.is(Meaning::standard)
            ? command.spell(Meaning::standard, raised)
            : make_argument("compiler-options", replace_all(argument.value, old, raised))};
  }
}

void take_actions(const Cure& cure, Action::Stage stage, Draft& draft) {
  for (const Action* action : cure.actions) {
    if (action->stage == stage) action->apply(draft);
  }
}

void cure_compile(const Cure& cure, Draft& draft) {
  if (!cure.headers.empty()) show_headers(cure, draft);
  for (const std::string& definition : cure.defines) draft.add(Meaning::define, definition);
  // Listed, a cure reaches every file, so none needs to ask for it. Nor does one that has not failed.
  if (!cure.link.marker.empty() && !is_listed(cure, draft.call()) &&
      draft.call().cure(cure.name) != nullptr) {
    draft.add(Meaning::define, "NVCC_SHIM_MARKS_OBJECT");
    if (const auto sign = sign_of_marked_objects(*draft.call().facts))
      draft.change().files.push_back({*sign, ""});
  }
  for (const std::string& flag : cure.host_flags) draft.add(Meaning::host_flag, flag);
  choose_standard(cure, draft);
  take_actions(cure, Action::Stage::compile, draft);
}

void replace_libraries(const Cure& cure, Draft& draft) {
  const Command& command = draft.command();
  const auto is_replaced = [&cure](const std::string& name) { return cure.libraries.contains(name); };
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    const Strings names =
        command.arguments[i].is(Meaning::library) ? values_of(command.arguments[i]) : Strings();
    if (std::ranges::none_of(names, is_replaced)) continue;
    Arguments& replacement = draft.replacement_of(i) = {};
    for (const std::string& old : names) {
      for (const std::string& entry : is_replaced(old) ? cure.libraries.at(old) : Strings{old}) {
        const std::string name = entry.substr(0, entry.find('?'));
        if (name == entry || has_library(*draft.call().facts, name))
          replacement.push_back(command.spell(Meaning::library, name));
      }
    }
  }
}

/// In the language that the call's flags are for, and before the libraries that it needs.
void add_link_source(const Cure& cure, const std::set<std::string>& used, Draft& draft) {
  const Work& work = draft.call().work;
  const auto define = [](const std::string& symbol) { return cat("#define NVCC_SHIM_USES_", symbol, '\n'); };
  const std::string name = cure.name + (work.cxx_sources > 0 ? ".cpp" : ".c");
  const fs::path directory = draft.lay_out({{name, join(used, "", define) + cure.link.source}});
  draft.put_before(is_linked, plain_argument(directory / name));
  if (work.sources == 0) draft.add(Meaning::host_flag, "-w");
  draft.add(Meaning::host_flag, cat("-fdebug-prefix-map=", directory, "=nvcc-shim"));
}

void serve_callers(const Cure& cure, Draft& draft) {
  const Call& call = draft.call();
  const LinkedFiles linked(call);
  Strings used = linked.symbols(cure.link.symbol);
  // Then a shared library has failed the link. But a marker must stay undefined if no caller is served.
  if (used.empty() && call.work.sources == 0 && cure.link.marker.empty() && !is_listed(cure, call))
    used = {"ANY"};
  if (!cure.link.marker.empty()) {
    const WantedCure* wanted = call.cure(cure.name);
    const bool has_reader = (wanted != nullptr && !wanted->met.empty() && call.work.sources > 0) ||
                            !linked.symbols(cure.link.marker).empty() ||
                            !linked.exports(cure.link.marker + "_here").empty();
    if (const auto libraries = linked.unwrapped_callers(cure.link.symbol); !libraries.empty()) {
      const std::string danger = replace_all(cure.link.warning, "{}", join(libraries, " and "));
      if (is_listed(cure, call)) {
        draft.change().warning = danger;
      } else if (has_reader) {
        throw Error(cat(danger, "\nif none does, build with --set compat=auto,", cure.name), 1);
      }
    }
    // Then the marker is all that is missing.
    if (used.empty() && !is_listed(cure, call) && linked.has_cured_caller(cure.link.symbol))
      return add_link_source(cure, {"CURED_LIBRARY", has_reader ? "READER" : "NO_READER"}, draft);
    if (!used.empty() && has_reader) used.emplace_back("READER");
  }
  if (used.empty()) return;
  add_link_source(cure, {used.begin(), used.end()}, draft);
  for (const std::string& flag : cure.link.flags) draft.add(Meaning::linker_flag, flag);
}

void cure_link(const Cure& cure, Draft& draft) {
  if (!cure.libraries.empty()) replace_libraries(cure, draft);
  take_actions(cure, Action::Stage::link, draft);
  for (const std::string& name : cure.added_libraries) draft.add(Meaning::library, name);
  for (const std::string& flag : cure.link_flags) {
    if (flag.starts_with("-Wl,")) {
      draft.put_before(is_linked, draft.command().spell(Meaning::linker_flag,
                                                        flag.substr(4)));  // it holds for what follows
    } else {
      draft.add(Meaning::host_flag, flag);
    }
  }
  if (!cure.link.source.empty()) serve_callers(cure, draft);
}

}  // namespace

Change apply_cure(const Cure& cure, const Call& call, Change label) {
  Draft draft(call, cure.name, std::move(label));
  if (call.work.sources > 0) cure_compile(cure, draft);
  if (call.work.includes(Phase::link)) cure_link(cure, draft);
  return std::move(draft).finish();
}

std::optional<fs::path> sign_of_marked_objects(const Facts& facts) {
  const auto root = facts.directory(Area::overlays);
  return root ? std::optional(*root / "marked-objects/sign") : std::nullopt;
}

}  // namespace shim::cures
