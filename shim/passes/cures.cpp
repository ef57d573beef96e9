// compat: what a cure of old source adds to a compile or link, of nvcc or of a host compiler.

#include <set>

#include "base/error.hpp"
#include "command/gcc.hpp"
#include "cures/command_queries.hpp"
#include "cures/linked_files.hpp"
#include "cures/overlay.hpp"
#include "cures/table.hpp"
#include "passes/host_flags.hpp"
#include "passes/passes.hpp"

namespace shim::passes {
namespace {

/// 11 for "gnu++0x". None for C, and for what came after C++17.
std::optional<int> year_of(std::string_view standard) {
  const std::map<std::string_view, int> years = {{"98", 3},  {"03", 3},  {"0x", 11}, {"11", 11},
                                                 {"1y", 14}, {"14", 14}, {"1z", 17}, {"17", 17}};
  const auto year = years.find(text_after(standard, "++", ""));
  return year != years.end() ? std::optional(year->second) : std::nullopt;
}

std::string standard_of(std::string_view dialect, int year) {
  return cat(dialect, year < 10 ? "++0" : "++", year);
}

/// "c++17" for "c++11", and "gnu++17" for "gnu++0x". None for C, and for what is new enough.
std::optional<std::string> raised_standard(std::string_view standard, int least) {
  if (year_of(standard).value_or(least) >= least) return std::nullopt;
  return standard_of(standard.substr(0, standard.find("++")), least);
}

/// Empty if the argument names none.
std::string_view standard_in(const Argument& argument) {
  if (argument.is("std")) return argument.value;
  return argument.is("compiler-options") ? text_after(argument.value, "-std=", "\"', ") : "";
}

bool is_linked(const Argument& argument) { return argument.is_input() || argument.is("library"); }

Change empty_change_by(const cures::Cure& cure, const Context& context) {
  const auto& [compat, place] = context.policy.compat;
  return {"compat", contains(compat.listed, cure.name) ? place : cure.place,
          cat(cure.name, " cures ", replace_all(cure.summary, "`", ""))};
}

class Curer {
 public:
  Curer(const cures::Cure& cure, const Command& command, const Context& context)
      : cure_(cure), command_(command), context_(context) {}

  Change run() && {
    if (cure_.suits(command_, work())) cure_compile();
    if (work().includes(Phase::link)) cure_link();
    for (auto& [index, replacement] : replacements_) change_.edits.push_back({index, std::move(replacement)});
    return std::move(change_);
  }

 private:
  const Work& work() const { return context_.work; }
  bool is_listed() const { return contains(context_.policy.compat.value.listed, cure_.name); }
  Argument spell(OptionName name, const std::string& text) const { return spell_for(command_, name, text); }
  void add(OptionName name, const std::string& text) { change_.additions.push_back(spell(name, text)); }

  Arguments& replacement_of(std::size_t index) {
    return replacements_.try_emplace(index, Arguments{command_.arguments[index]}).first->second;
  }

  /// Before the first argument that `is_rival`, or else at the end.
  template <class Predicate>
  void put_before(Predicate is_rival, Argument argument) {
    const auto rival = std::ranges::find_if(command_.arguments, is_rival);
    if (rival == command_.arguments.end()) return change_.additions.push_back(std::move(argument));
    Arguments& replacement = replacement_of(static_cast<std::size_t>(rival - command_.arguments.begin()));
    replacement.insert(replacement.begin(), std::move(argument));
  }

  fs::path lay_out(PlannedFiles files) {
    const auto root = context_.machine.overlay_root();
    if (!root) {
      throw Error(cat("the cure '", cure_.name,
                      "' needs a directory for its files; set XDG_STATE_HOME to one ",
                      "that you can write to"));
    }
    cures::Overlay overlay = cures::plan_overlay(*root, std::move(files));
    std::ranges::move(overlay.files, std::back_inserter(change_.files));
    return overlay.directory;
  }

  void cure_compile() {
    if (!cure_.headers.empty()) show_own_headers();
    if (cure_.search == cures::ToolkitPart::headers) add("system-include", context_.toolkit.include);
    if (cure_.search == cures::ToolkitPart::cccl) show_cccl();
    if (cure_.search == cures::ToolkitPart::cccl_ahead) show_cccl_ahead();
    for (const std::string& definition : cure_.defines) add("define-macro", definition);
    // Listed, a cure reaches every file, so none needs to ask for it.
    if (!cure_.link.marker.empty() && !is_listed()) add("define-macro", "NVCC_SHIM_MARKS_OBJECT");
    for (const std::string& flag : cure_.host_flags) add("compiler-options", flag);
    choose_standard();
    if (work().cuda_sources == 0 || command_.driver != Driver::nvcc) return;
    change_.step_edits = cure_.edits;
    // A compiler cache cannot see an edit, so the command must differ.
    for (const std::string& edit : cure_.edits)
      add("define-macro", "NVCC_SHIM_EDIT_" + replace_all(edit, "-", "_"));
  }

  void show_own_headers() {
    PlannedFiles files;
    for (const auto& [path, text] : cure_.headers) files.push_back({path, text});
    // A precompiled header was made without the cure, and counts only as the first that is included.
    Strings forced = cure_.forced_includes;
    if (forced.empty() && command_.driver == Driver::host)
      forced.push_back(
          files.emplace_back(PlannedFile{"no_precompiled_header.h", "/* " + cure_.name + " */\n"}).path);
    const fs::path directory = lay_out(std::move(files));
    // nvcc puts the words of -Xcompiler before its own -I.
    const auto hands_on_include = [](const Argument& argument) {
      return std::ranges::any_of(host_words(argument),
                                 [](const std::string& word) { return word.starts_with("-I"); });
    };
    if (std::ranges::any_of(command_.arguments, hands_on_include)) {
      put_before(hands_on_include, spell("compiler-options", cat("-I", directory)));
    } else {
      put_before([](const Argument& argument) { return argument.is("include-path"); },
                 spell("include-path", directory));
    }
    for (const std::string& name : forced)
      put_before([](const Argument& argument) { return argument.is("pre-include"); },
                 spell("pre-include", directory / name));
    add("compiler-options", cat("-fdebug-prefix-map=", directory, "=nvcc-shim/", cure_.name));
  }

  /// Where the toolkit's directory stands. A compiler ignores an -I that repeats an -isystem, as nvcc's own
  /// for CCCL would be repeated, so the directory is one of links.
  void show_cccl() {
    const auto cccl = context_.machine.real_path_of(context_.toolkit.include / "cccl");
    if (!cccl) return;
    const auto toolkit = cures::toolkit_include_entry(command_, context_.toolkit, context_.machine);
    if (!toolkit) return add("system-include", *cccl);
    const fs::path directory = lay_out_links_to(*cccl);
    const bool is_system = command_.arguments[toolkit->index].is("system-include");
    const OptionName option = is_system ? OptionName("system-include") : OptionName("include-path");
    Arguments& replacement = replacements_[toolkit->index];
    for (const cures::SearchEntry& entry : cures::entries_of(command_, option)) {
      if (entry.index != toolkit->index) continue;
      replacement.push_back(spell(option, entry.path));
      if (entry.path == toolkit->path) replacement.push_back(spell(option, directory));
    }
  }

  /// Before every directory of the project's.
  void show_cccl_ahead() {
    const fs::path& include = context_.toolkit.include;
    const fs::path cccl = context_.machine.real_path_of(include / "cccl").value_or(include);
    const fs::path directory = lay_out_links_to(cccl);
    put_before([](const Argument& argument) { return argument.is("include-path"); },
               spell("include-path", directory));
  }

  fs::path lay_out_links_to(const fs::path& cccl) {
    PlannedFiles links;
    for (const char* name : {"cub", "cuda", "thrust"}) links.push_back({name, cccl / name, true});
    fs::path directory = lay_out(std::move(links));
    add("compiler-options", cat("-ffile-prefix-map=", directory, '=', cccl));
    return directory;
  }

  void choose_standard() {
    if (!cures::names_standard(command_)) {
      const int year = std::max(cure_.default_standard, cure_.least_standard);
      if (year > 0) add("std", standard_of(command_.driver == Driver::nvcc ? "c" : "gnu", year));
      return;
    }
    std::optional<int> named;
    for (std::size_t i = 0; i < command_.arguments.size(); ++i) {
      const Argument& argument = command_.arguments[i];
      const std::string_view old = standard_in(argument);
      if (!old.empty()) named = year_of(old);
      if (const auto raised = raised_standard(old, cure_.least_standard)) {
        replacements_[i] = {argument.is("std") ? spell("std", *raised)
                                               : make_argument("compiler-options",
                                                               replace_all(argument.value, old, *raised))};
      }
    }
    if (cure_.follows_host_standard && named && !command_.has("std")) add("std", standard_of("c", *named));
  }

  void cure_link() {
    if (cure_.search == cures::ToolkitPart::libraries) {
      for (const fs::path& directory : cures::library_directories(context_.toolkit, context_.machine))
        add("library-path", directory);
    }
    if (cure_.merges_variables) merge_variables();
    replace_libraries();
    if (cure_.repeats_libraries) {
      for (const cures::SearchEntry& library : cures::entries_of(command_, "library"))
        add("library", library.path);
    }
    for (const std::string& name : cure_.added_libraries) add("library", name);
    for (const std::string& flag : cure_.link_flags) {
      if (flag.starts_with("-Wl,")) {
        put_before(is_linked, spell("linker-options", flag.substr(4)));  // it holds for what follows
      } else {
        add("compiler-options", flag);
      }
    }
    if (!cure_.link.source.empty()) serve_callers();
  }

  void merge_variables() {
    for (auto& [input, file] : cures::copies_that_merge_variables(command_, context_.machine)) {
      const fs::path name = file.path;
      const fs::path directory = lay_out({std::move(file)});
      if (input) {
        replacements_[*input] = {plain_argument(directory / name)};
      } else {
        put_before([](const Argument& argument) { return argument.is("library-path"); },
                   spell("library-path", directory));
      }
    }
  }

  void serve_callers() {
    const cures::LinkedFiles linked(command_, work(), context_.machine);
    Strings used = linked.symbols(cure_.link.symbol);
    // Then a shared library has failed the link. But a marker must stay undefined if no caller is served.
    if (used.empty() && work().sources == 0 && cure_.link.marker.empty() && !is_listed()) used = {"ANY"};
    if (!cure_.link.marker.empty()) {
      const auto libraries = linked.unwrapped_callers(cure_.link.symbol);
      if (!libraries.empty())
        change_.warning = replace_all(cure_.link.warning, "{}", join(libraries, " and "));
      if (!libraries.empty() && !used.empty()) used.emplace_back("UNCURED_LIBRARY");
    }
    if (!used.empty()) add_link_source({used.begin(), used.end()});
  }

  void replace_libraries() {
    const auto libraries = cures::entries_of(command_, "library");
    for (const cures::SearchEntry& library : libraries) {
      if (cure_.libraries.contains(library.path)) replacements_[library.index] = {};
    }
    for (const cures::SearchEntry& library : libraries) {
      if (cure_.libraries.empty() || !replacements_.contains(library.index)) continue;
      const auto row = cure_.libraries.find(library.path);
      for (std::string name : row != cure_.libraries.end() ? row->second : Strings{library.path}) {
        if (name.ends_with('?')) {
          name.pop_back();
          if (!cures::has_library(context_.toolkit, context_.machine, name)) continue;
        }
        replacements_[library.index].push_back(spell("library", name));
      }
    }
  }

  /// In the language that the call's flags are for, and before the libraries that it needs.
  void add_link_source(const std::set<std::string>& used) {
    const auto define = [](const std::string& symbol) {
      return cat("#define NVCC_SHIM_USES_", symbol, '\n');
    };
    const std::string name = cure_.name + (cures::compiles_cxx(command_, work()) ? ".cpp" : ".c");
    const std::string path = lay_out({{name, join(used, "", define) + cure_.link.source}}) / name;
    put_before(is_linked, plain_argument(path));
    if (work().sources == 0) add("compiler-options", "-w");
    add("compiler-options", cat("-fdebug-prefix-map=", fs::path(path).parent_path(), "=nvcc-shim"));
    for (const std::string& flag : cure_.link.flags) add("linker-options", flag);
  }

  const cures::Cure& cure_;
  const Command& command_;
  const Context& context_;
  Change change_ = empty_change_by(cure_, context_);
  std::map<std::size_t, Arguments> replacements_;
};

}  // namespace

std::vector<const cures::Cure*> cures_in_force(const Command& command, const Context& context) {
  const auto& [compat, place] = context.policy.compat;
  for (const std::string& name : compat.listed) cures::check_cure_name(name, place);
  Strings names = context.circumstances.cures;
  Strings markers;
  if (compat.on_failure && context.work.includes(Phase::link)) {
    const cures::LinkedFiles linked(command, context.work, context.machine);
    markers = linked.symbols(cures::kMarkerPrefix);
    std::ranges::move(linked.exports(cures::kMarkerPrefix), std::back_inserter(markers));
  }
  // CMake would take the directories of a cure for the compiler's own.
  if ((names.empty() && markers.empty()) || context.work.is_cmake_probe) return {};
  for (const cures::Cure& cure : cures::compat_table().cures) {
    const auto is_its_own = [&cure](const std::string& found) { return found.starts_with(cure.link.marker); };
    if (!cure.link.marker.empty() && std::ranges::any_of(markers, is_its_own)) names.push_back(cure.name);
  }
  auto cures = cures::compat_table().with_needs(names);
  std::erase_if(cures, [&](const cures::Cure* cure) { return !cure->holds_for(context.toolkit.version); });
  return cures;
}

std::vector<AppliedChange> follow_rules_of(const cures::Cure& cure, Command& command,
                                           const Context& context) {
  if (command.driver != Driver::nvcc) return {};
  const Change label = empty_change_by(cure, context);
  auto changes = follow_rules(cure.rules, command, context);
  for (AppliedChange& change : changes)
    std::tie(change.rule, change.place, change.reason) = std::tie(label.rule, label.place, label.reason);
  return changes;
}

Change apply_cure(const cures::Cure& cure, const Command& command, const Context& context) {
  return Curer(cure, command, context).run();
}

}  // namespace shim::passes
