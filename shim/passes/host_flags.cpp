// host.flags: GCC's flags that nvcc would refuse go to the host compiler.
#include "passes/host_flags.hpp"

#include "command/nvcc_words.hpp"
#include "facts/change.hpp"

namespace shim::passes {
namespace {

// A word that fits none of these may be a typing error or an option of a newer nvcc, and stays as it is.
constexpr std::string_view kHostPrefixes[] = {
    "-W",          "-f",         "-m",         "-O",          "-B",           "-ggdb",
    "-gdwarf",     "-gz",        "-gsplit-",   "-grecord-",   "-gno-",        "-gline-",
    "-gcolumn-",   "-gsimple-",  "-gcodeview", "-specs=",     "--specs=",     "--param=",
    "-static-",    "-nostd",     "-pedantic",  "-iquote",     "-idirafter",   "-isysroot",
    "-imacros",    "--sysroot=", "--target=",  "--gcc-",      "-rtlib=",      "--rtlib=",
    "-unwindlib=", "-Qunused-",  "--config=",  "-shared-lib", "-traditional", "--pedantic"};
constexpr std::string_view kHostFlags[] = {"-g0",
                                           "-g1",
                                           "-g2",
                                           "-g3",
                                           "-pipe",
                                           "-pthread",
                                           "-pie",
                                           "-no-pie",
                                           "-rdynamic",
                                           "-static",
                                           "-s",
                                           "-p",
                                           "-H",
                                           "-P",
                                           "-ansi",
                                           "--coverage",
                                           "-nodefaultlibs",
                                           "-nostartfiles",
                                           "-trigraphs",
                                           "-no-canonical-prefixes"};
/// These take the next word too.
constexpr std::string_view kHostValueFlags[] = {
    "--param", "-iquote", "-idirafter", "-imacros", "-isysroot", "--sysroot",   "-specs",
    "-B",      "-T",      "-u",         "-z",       "-target",   "-Xassembler", "-Xpreprocessor",
    "-Xclang", "-mllvm",  "--config"};

bool is_host_flag(std::string_view word, const Toolkit& toolkit) {
  if (toolkit.lists_option(word.substr(1, word.find('=') - 1))) return false;
  return contains(kHostFlags, word) || contains(kHostValueFlags, word) ||
         std::ranges::any_of(kHostPrefixes, [word](auto prefix) { return word.starts_with(prefix); });
}

/// nvcc mistakes these for its own options, so it does not even forward them.
bool is_never_forwarded(std::string_view word) {
  return word.starts_with("-O") || word == "-Werror" || word.starts_with("-t");
}

std::optional<Arguments> translate_standard(const Argument& argument) {
  static constexpr std::pair<std::string_view, std::string_view> kDrafts[] = {
      {"98", "03"}, {"0x", "11"}, {"1y", "14"}, {"1z", "17"}, {"2a", "20"}, {"2b", "23"}};
  const std::string_view name = argument.value;
  const Argument as_given = for_host_compiler(cat("-std=", name));
  const bool is_gnu = name.starts_with("gnu++");
  if (!is_gnu && !name.starts_with("c++")) {
    const bool is_c =
        name.starts_with("gnu") || name.starts_with("iso") || (name.size() == 3 && name[0] == 'c');
    return is_c ? std::optional(Arguments{as_given}) : std::nullopt;
  }
  std::string_view year = name.substr(name.find("++") + 2);
  for (const auto& [draft, published] : kDrafts) year = year == draft ? published : year;
  Arguments result = {make_argument("std", cat("c++", year))};
  if (is_gnu) result.push_back(as_given);  // it comes later on the host's line, so the GNU extensions stay on
  return result[0].value == name ? std::nullopt : std::optional(result);
}

/// For an option that nvcc has by name, but would refuse with this value or in this release.
std::optional<Arguments> translate_lookalike(const Argument& argument, const Toolkit& toolkit) {
  if (argument.is(Meaning::standard)) return translate_standard(argument);
  if (argument.is("Werror") && argument.words[0].starts_with("-Werror=")) {
    Arguments result;
    bool any_foreign = false;
    for (const std::string_view kind : split(argument.value, ",")) {
      const bool is_own = contains(toolkit.error_kinds, kind);
      any_foreign |= !is_own;
      result.push_back(is_own ? make_argument("Werror", std::string(kind))
                              : for_host_compiler(cat("-Werror=", kind)));
    }
    return any_foreign ? std::optional(result) : std::nullopt;
  }
  if (argument.option->has(kAlsoHostFlag) && argument.words.size() == 1 &&
      !toolkit.lists_option(argument.option->short_name)) {
    return Arguments{for_host_compiler(argument.words[0])};
  }
  return std::nullopt;
}

/// The argument that has the last word on host LTO, if that is yes.
const Argument* lto_enabler(const Command& command) {
  const Argument* enabler = nullptr;
  for (const bool is_forwarded : {false, true}) {  // nvcc puts what it forwards after all of -Xcompiler
    for (const Argument& argument : command.arguments) {
      if (argument.is_unknown() != is_forwarded) continue;
      for (const std::string& word : host_words(argument)) {
        if (word == "-flto" || word.starts_with("-flto=")) enabler = &argument;
        if (word == "-fno-lto") enabler = nullptr;
      }
    }
  }
  return enabler;
}

/// GCC and ld refuse these without their lists, so no valid call is misread.
bool takes_list(std::string_view flag) {
  constexpr std::string_view kFlags[] = {"-Wl", "-Wp", "-Wa"};
  return contains(kFlags, flag.substr(0, flag.find(',')));
}

/// As in -fsanitize=address,undefined, whose second half GCC would take for a file.
bool is_next_sanitizer(std::string_view flag, std::string_view item) {
  return flag.starts_with("-f") && has_substring(flag, "sanitize") && !item.starts_with('-');
}

/// The flags that a value stands for; none if nvcc's cutting it at every comma does no harm.
std::optional<Strings> flags_cut_apart(std::string_view value) {
  if (value.find_first_of("\\\"'") != std::string_view::npos) return std::nullopt;  // the build has quoted it
  Strings flags;
  bool is_harmed = false;
  for (const std::string_view word : split(value, " \t")) {
    const std::size_t first = flags.size();
    for (const std::string_view item : split(word, ",")) {
      if (flags.size() > first && (takes_list(flags.back()) || is_next_sanitizer(flags.back(), item))) {
        flags.back() += cat(',', item);
        is_harmed = true;
      } else {
        flags.emplace_back(item);
      }
    }
  }
  return is_harmed ? std::optional(flags) : std::nullopt;
}

}  // namespace

bool translates_host_flags(const Call& call) {
  return call.policy().host.flags.value == HostFlags::translate && !call.toolkit().short_options.empty();
}

Argument for_host_compiler(std::string_view word) {
  return make_argument("compiler-options", quote_host_word(word));
}

bool forwards_unknown_options(const Command& command) {
  return command.has("forward-unknown-to-host-compiler") || command.has("forward-unknown-to-host-linker") ||
         command.has("forward-unknown-opts");
}

/// For GCC's flags with commas in them, which a build has put whole into -Xcompiler or -Xlinker.
Change rejoin_comma_flags(const Call& call) {
  if (!translates_host_flags(call)) return {};
  Change change{"host.flags", call.policy().host.flags.place, "nvcc would cut a flag apart at its commas"};
  for (std::size_t i = 0; i < call.command.arguments.size(); ++i) {
    const Argument& argument = call.command.arguments[i];
    if (!argument.is(Meaning::host_flag) && !argument.is(Meaning::linker_flag)) continue;
    const auto flags = flags_cut_apart(argument.value);
    if (!flags) continue;
    Edit& edit = change.edits.emplace_back(Edit{i});
    for (const std::string& flag : *flags) {
      // `translate_linker_flags` comes next, and keeps a -Wl, beside the files that it governs.
      edit.replacement.push_back(flag.starts_with("-Wl,") ? plain_argument(flag) : for_host_compiler(flag));
    }
  }
  return change;
}

Change translate_host_flags(const Call& call) {
  if (!translates_host_flags(call)) return {};
  Change change{"host.flags", call.policy().host.flags.place,
                "nvcc would refuse this flag of the host compiler"};
  const bool forwards = forwards_unknown_options(call.command);
  const Arguments& arguments = call.command.arguments;
  std::vector<std::size_t> levels;  // nvcc's own -O, which it would put after the host's
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const Argument& argument = arguments[i];
    const std::string& word = argument.value;
    if (argument.is("optimize")) levels.push_back(i);
    if (argument.option != nullptr) {
      if (forwards && argument.option->has(kAlsoHostFlag)) continue;
      if (auto replacement = translate_lookalike(argument, call.toolkit()))
        change.edits.push_back({i, std::move(*replacement)});
      continue;
    }
    if (!argument.is_unknown() || (forwards && !is_never_forwarded(word) && !contains(kHostValueFlags, word)))
      continue;
    if (word.starts_with("-isystem")) {
      change.edits.push_back(
          {i, {make_argument("system-include", quote_item(word.substr(std::size("isystem"))))}});
    } else if (word == "-Werror" || word == "-O" || is_host_flag(word, call.toolkit())) {
      change.edits.push_back({i, {for_host_compiler(word)}});
      if (word.starts_with("-O")) {
        for (const std::size_t overridden : std::exchange(levels, {})) change.edits.push_back({overridden});
      } else if (contains(kHostValueFlags, word) && i + 1 < arguments.size()) {
        Edit& value = change.edits.emplace_back(Edit{++i});
        for (const std::string& part : arguments[i].words)
          value.replacement.push_back(for_host_compiler(part));
      }
    }
  }
  return change;
}

Change disable_host_lto(const Call& call) {
  // Not on a plain link: there the host's LTO objects still need the linker's plugin.
  if (!translates_host_flags(call) ||
      (call.work.cuda_sources == 0 && !call.work.includes(Phase::device_link)))
    return {};
  const Argument* enabler = lto_enabler(call.command);
  if (enabler == nullptr) return {};
  const auto index = static_cast<std::size_t>(enabler - call.command.arguments.data());
  const Argument off =
      enabler->is_unknown() ? Argument{nullptr, "-fno-lto", {"-fno-lto"}} : for_host_compiler("-fno-lto");
  return {"host.flags",
          call.policy().host.flags.place,
          "under host LTO, the device code of two CUDA objects clashes at link time",
          {{index, {*enabler, off}}}};
}

}  // namespace shim::passes
