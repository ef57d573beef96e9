#include "cures/actions.hpp"

#include "cures/architecture.hpp"
#include "cures/linked_files.hpp"
#include "cures/standards.hpp"
#include "cures/step_edits.hpp"
#include "facts/libraries.hpp"

namespace shim::cures {
namespace {

bool has_headers(const Call& call, const fs::path& directory, Strings& met) {
  std::erase_if(met, [&](const std::string& name) {
    return name.starts_with('/') || !call.facts->real_path_of(directory / name);
  });
  return directory.is_absolute();
}

/// A compiler ignores an -I that repeats an -isystem, as nvcc's own for CCCL would be repeated.
fs::path lay_out_links_to(Draft& draft, const fs::path& cccl) {
  PlannedFiles links;
  for (const char* name : {"cub", "cuda", "thrust"}) links.push_back({name, cccl / name, true});
  fs::path directory = draft.lay_out(std::move(links));
  draft.add(Meaning::host_flag, cat("-ffile-prefix-map=", directory, '=', cccl));
  return directory;
}

/// Where the toolkit's directory stands.
void search_cccl(Draft& draft) {
  const Call& call = draft.call();
  const auto cccl = call.facts->real_path_of(call.toolkit().include / "cccl");
  if (!cccl) return;
  const auto toolkit = toolkit_include_entry(call);
  if (!toolkit) return draft.add(Meaning::system_include, *cccl);
  const fs::path directory = lay_out_links_to(draft, *cccl);
  const Argument& argument = call.command.arguments[toolkit->index];
  Arguments& replacement = draft.replacement_of(toolkit->index) = {};
  for (const std::string& path : values_of(argument)) {
    replacement.push_back(call.command.spell(argument.option->meaning, path));
    if (path == toolkit->path) replacement.push_back(call.command.spell(argument.option->meaning, directory));
  }
}

/// Whether the first Thrust or CUB that is searched after the toolkit's directory is not the toolkit's.
bool has_cccl_behind_toolkit(const Call& call, Strings& /*met*/) {
  const auto toolkit = toolkit_include_entry(call);
  if (!toolkit) return false;
  const auto searched = include_path(call.command);
  const auto is_toolkit = [&](const SearchEntry& one) {
    return one.index == toolkit->index && one.path == toolkit->path;
  };
  for (auto entry = std::ranges::find_if(searched, is_toolkit); entry != searched.end(); ++entry) {
    for (const char* name : {"cub", "thrust"}) {
      if (const auto found = call.facts->real_path_of(entry->path / name))
        return found != call.facts->real_path_of(call.toolkit().include / "cccl" / name);
    }
  }
  return false;
}

/// Before every directory of the project's.
void search_cccl_ahead(Draft& draft) {
  const fs::path& include = draft.call().toolkit().include;
  const fs::path cccl = draft.call().facts->real_path_of(include / "cccl").value_or(include);
  draft.put_first(Meaning::include_path, lay_out_links_to(draft, cccl));
}

void follow_host_standard(Draft& draft) {
  const auto year = year_of(standard_in(draft.command()));
  if (year && !draft.command().has(Meaning::standard)) draft.add(Meaning::standard, standard_of("c", *year));
}

/// A cure that silences warnings must not reach one that the build has made an error by its name.
void keep_named_errors(Draft& draft) {
  Strings named;
  for (const std::string& word : host_words(draft.command())) {
    if (word.starts_with("-Werror=")) named.emplace_back(text_after(word, "=", "\"\\\n"));
    for (const std::string_view undo : {"-Wno-error=", "-Wno-"}) {
      if (word.starts_with(undo)) std::erase(named, word.substr(undo.size()));
    }
  }
  if (named.empty()) return;
  const auto pragma = [](const std::string& name) {
    return cat("#pragma GCC diagnostic error \"-W", name, "\"\n");
  };
  const std::string text = cat("#ifndef __ASSEMBLER__\n#pragma GCC diagnostic ignored \"-Wpragmas\"\n",
                               join(named, "", pragma), "#endif\n");
  draft.add(Meaning::forced_include, draft.lay_out({{"named_errors.h", text}}) / "named_errors.h");
}

bool has_libraries(const Call& call, Strings& met) {
  std::erase_if(met, [&](const std::string& name) {
    return name.starts_with("-l") && !has_library(*call.facts, name.substr(2));
  });
  return true;
}

void search_libraries(Draft& draft) {
  for (const fs::path& directory : library_directories(*draft.call().facts))
    draft.add(Meaning::library_path, directory);
}

void repeat_libraries(Draft& draft) {
  for (const SearchEntry& library : entries_of(draft.command(), Meaning::library))
    draft.add(Meaning::library, library.path);
}

/// nvcc puts its files before every -l by itself.
bool has_early_library(const Call& call, Strings& /*met*/) {
  const auto libraries = entries_of(call.command, Meaning::library);
  if (libraries.empty()) return false;
  const auto later = std::span(call.command.arguments).subspan(libraries.front().index);
  if (!call.command.is_for(kNvcc) && std::ranges::any_of(later, &Argument::is_input)) return true;
  const auto found = find_libraries(call);
  return std::ranges::any_of(
      found, [&](const FoundLibrary& one) { return one.position > 0 && one.path.extension() == ".a"; });
}

bool can_merge(const Call& call, Strings& met) {
  return call.work.sources > call.work.cxx_sources || !copies_that_merge_variables(call, met).empty();
}

void merge_variables(Draft& draft) {
  const WantedCure* wanted = draft.call().cure(draft.cure());
  if (wanted == nullptr || wanted->met.empty()) return;
  for (auto& [input, original, text] : copies_that_merge_variables(draft.call(), wanted->met)) {
    const fs::path directory = draft.lay_out({{original.filename(), std::move(text)}});
    draft.change().stand_ins[directory / original.filename()] = original;
    if (input) {
      draft.replacement_of(*input) = {plain_argument(directory / original.filename())};
    } else {
      draft.put_first(Meaning::library_path, directory);
    }
  }
}

using Stage = Action::Stage;

constexpr Action kActions[] = {
    {"search-headers", Stage::compile,
     [](Draft& draft) { draft.add(Meaning::system_include, draft.call().toolkit().include); },
     [](const Call& call, Strings& met) { return has_headers(call, call.toolkit().include, met); }},
    {"search-cccl", Stage::compile, search_cccl,
     [](const Call& call, Strings& met) { return has_headers(call, call.toolkit().include / "cccl", met); }},
    {"search-cccl-first", Stage::compile, search_cccl, has_cccl_behind_toolkit},
    {"search-cccl-ahead", Stage::compile, search_cccl_ahead},
    {"follow-host-standard", Stage::compile, follow_host_standard},
    {"keep-named-errors", Stage::compile, keep_named_errors},
    {"own-functions", Stage::compile, [](Draft& draft) { draft.edit_steps(kOwnFunctions); }},
    {"cuda-namespace", Stage::compile, [](Draft& draft) { draft.edit_steps(kCudaNamespace); }},
    {"warp-masks", Stage::compile, mask_warp_instructions},
    {"lock-step", Stage::compile, keep_lock_step},
    {"show-named-architecture", Stage::compile, show_named_architecture},
    {"show-pascal", Stage::compile, show_pascal},
    {"tell-architectures", Stage::compile, tell_architectures},
    {"search-libraries", Stage::link, search_libraries, has_libraries},
    {"repeat-libraries", Stage::link, repeat_libraries, has_early_library},
    {"merge-variables", Stage::link, merge_variables, can_merge, true},
};

}  // namespace

std::span<const Action> actions() { return kActions; }

}  // namespace shim::cures
