// host.flags: -Wl, and the libraries that nvcc would refuse or move away from their flags.

#include "command/nvcc_words.hpp"
#include "facts/change.hpp"
#include "passes/host_flags.hpp"

namespace shim::passes {
namespace {

/// Flags that govern the files after them.
constexpr std::string_view kPositionalFlags[] = {
    "whole-archive", "no-whole-archive", "as-needed", "no-as-needed", "Bstatic", "Bdynamic",
    "push-state",    "pop-state",        "static",    "dn",           "dy"};

bool is_linker_flag(const Argument& argument) {
  return argument.option == nullptr && argument.value.starts_with("-Wl,");
}

std::vector<std::string_view> linker_words(const Argument& argument) {
  return split(std::string_view(argument.value).substr(std::size("-Wl")), ",");
}

bool is_positional(const Argument& argument) {
  return is_linker_flag(argument) && std::ranges::any_of(linker_words(argument), [](std::string_view word) {
           return contains(kPositionalFlags, word.substr(std::min(word.find_first_not_of('-'), word.size())));
         });
}

/// Forwarded, $ORIGIN would be expanded by nvcc's shell. A build that protects it has allowed for that.
bool has_bare_dollar(std::string_view word) {
  return contains(word, '$') && word.find_first_of("\\'\"") == std::string_view::npos;
}

bool is_versioned_library(std::string_view path) {
  const auto at = path.rfind(".so.");
  return at != std::string_view::npos &&
         path.find_first_not_of(".0123456789", at + 3) == std::string_view::npos;
}

Arguments for_linker(const std::vector<std::string_view>& words) {
  Strings items;
  for (const std::string_view word : words) {
    const auto item = quote_linker_word(word);
    if (!item) {
      Arguments roundabout;
      for (const auto one : words)
        roundabout.insert(roundabout.end(), {for_host_compiler("-Xlinker"), for_host_compiler(one)});
      return roundabout;
    }
    items.push_back(*item);
  }
  return items.empty() ? Arguments() : Arguments{make_argument("linker-options", join(items, ","))};
}

/// The device linker has to see a static library too, for the relocatable device code in it.
Arguments for_both_linkers(const Argument& library) {
  Strings words;
  if (library.is_input()) {
    words = {library.value};
  } else {
    for (const std::string_view name : split_list(library.value)) words.push_back("-l" + unquote_item(name));
  }
  Arguments arguments = for_linker({words.begin(), words.end()});
  for (const std::string& word : words)
    arguments.push_back(make_argument("nvlink-options", quote_host_word(word)));
  return arguments;
}

}  // namespace

Change translate_linker_flags(const Call& call) {
  if (!translates_host_flags(call)) return {};
  Change change{"host.flags", call.policy().host.flags.place,
                "nvcc would refuse or garble this word for the linker"};
  const Arguments& arguments = call.command.arguments;
  const bool translates_all =
      !forwards_unknown_options(call.command) || std::ranges::any_of(arguments, [](const Argument& argument) {
        return is_linker_flag(argument) && has_bare_dollar(argument.value);
      });

  // nvcc puts files first, then the words of -Xlinker, then -l. What would change sides goes with the words.
  std::size_t first = arguments.size();
  std::size_t last = 0;
  for (std::size_t i = 0; translates_all && call.work.includes(Phase::link) && i < arguments.size(); ++i) {
    if (!is_positional(arguments[i])) continue;
    first = std::min(first, i);
    last = i;
  }
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    const bool is_file = argument.is_input();
    if (is_linker_flag(argument)) {
      if (translates_all) change.edits.push_back({i, for_linker(linker_words(argument))});
    } else if (is_file &&
               (is_versioned_library(argument.value) || (i > first && argument.value.ends_with(".so")))) {
      change.edits.push_back({i, for_linker({argument.value})});
    } else if (i > first && i < last &&
               (argument.is(Meaning::library) || (is_file && argument.value.ends_with(".a")))) {
      change.edits.push_back({i, for_both_linkers(argument)});
    }
  }
  return change;
}

}  // namespace shim::passes
