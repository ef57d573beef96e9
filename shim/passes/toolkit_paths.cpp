// intercept: paths into a toolkit that is not installed, or into a mirror, lead to the real toolkit.

#include <cctype>

#include "facts/call.hpp"
#include "facts/change.hpp"

namespace shim::passes {
namespace {

/// What follows `root` in `path`, with no slash at its start.
std::optional<std::string_view> below(std::string_view root, std::string_view path) {
  if (root.empty() || !path.starts_with(root) || !path.substr(root.size()).starts_with('/'))
    return std::nullopt;
  return path.substr(std::min(path.find_first_not_of('/', root.size()), path.size()));
}

bool is_release_number(std::string_view text) {
  return text.find_first_not_of("-_.0123456789") == std::string_view::npos;
}

/// The start of a path, up to a name such as cuda, cuda-8.0 or cuda/8.0. Empty if there is none.
std::string_view root_by_name(std::string_view path) {
  if (!path.starts_with('/')) return {};
  std::string_view root;
  for (const std::string_view name : split(path, "/")) {
    const bool is_cuda = lowercase(name.substr(0, 4)) == "cuda" && is_release_number(name.substr(4));
    const bool is_next_to_it = !root.empty() && name.data() == root.data() + root.size() + 1;
    if (is_cuda ||
        (is_next_to_it && std::isdigit(static_cast<unsigned char>(name[0])) != 0 && is_release_number(name)))
      root = path.substr(0, static_cast<std::size_t>(name.data() - path.data()) + name.size());
  }
  return root;
}

/// A host compile can come before any call of nvcc, so it has only the path to go by. A project may install
/// itself under such a name too, so a toolkit is in a usual place, or has its release in the name.
std::string absent_root_of(std::string_view path, const Argument& argument, const Call& call) {
  if (below(call.absent_toolkit.native(), path)) return call.absent_toolkit;
  // nvcc searches its own toolkit anyway, but must be led to a file, or to a directory further down.
  const bool is_searched =
      call.command.is_for(kNvcc) && !argument.is_input() && !has_substring(path, "/CUPTI/");
  const fs::path root = is_searched ? "" : root_by_name(path);
  if (root.empty() || call.facts->real_path_of(root)) return {};
  const bool is_usual = root.parent_path() == "/usr/local" || root.parent_path() == "/opt";
  if (!is_usual && lowercase(root.filename().native()) == "cuda") return {};
  if (!argument.is(Meaning::linker_flag) && !argument.value.starts_with("-Wl,")) return root;
  // An rpath is rightly absent until the project is installed, unless the link takes the toolkit's libraries
  // from there.
  const auto is_under_root = [&root](const Argument& one) {
    return (one.is(Meaning::library_path) || one.is_input() || has_substring(one.value, "-L")) &&
           has_substring(one.value, root.native());
  };
  const auto is_toolkits = [](const Argument& one) {
    return one.is(Meaning::library)
               ? one.value.starts_with("cu") || one.value.starts_with("nv") || one.value.starts_with("npp")
               : has_substring(one.value, "/libcu");
  };
  const Arguments& arguments = call.command.arguments;
  return std::ranges::any_of(arguments, is_toolkits) &&
                 (is_usual || std::ranges::any_of(arguments, is_under_root))
             ? root
             : "";
}

/// Where our toolkit has what another had at `rest`. A link's search path may use what a mirror adds.
std::optional<fs::path> counterpart(std::string_view rest, bool is_for_link, const Call& call) {
  auto names = split(rest, "/");
  if (names.size() > 2 && names[0] == "targets") names.erase(names.begin(), names.begin() + 2);
  if (names.empty()) return std::nullopt;
  const Toolkit& toolkit = call.toolkit();
  const auto mirrors = call.facts->mirrors().in_force;
  fs::path path = toolkit.root / names[0];
  if (names[0] == "include") path = toolkit.include;
  if (names[0] == "lib" || names[0] == "lib64")
    path = is_for_link && !mirrors.empty() ? mirrors.front() / "lib64" : toolkit.libraries;
  for (std::size_t i = 1; i < names.size(); ++i) path /= names[i];
  if (!is_for_link && !call.facts->real_path_of(path) && !mirrors.empty() && names[0].starts_with("lib"))
    return call.facts->real_path_of(mirrors.front() / rest);
  return path.is_absolute() && call.facts->real_path_of(path) ? std::optional(path) : std::nullopt;
}

/// Offers each path in the command to `relocate`, and spells again the arguments in which one has changed.
template <class Relocate>
void relocate_paths(Change& change, const Command& command, Relocate relocate) {
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    const Argument& argument = command.arguments[i];
    if (!contains(argument.value, '/')) continue;
    Arguments replacement;
    bool has_changed = false;
    for (const Meaning name : {Meaning::include_path, Meaning::system_include, Meaning::library_path}) {
      if (!argument.is(name)) continue;
      for (const std::string& item : values_of(argument)) {
        const std::optional<Strings> paths = relocate(item, argument);
        has_changed |= paths.has_value();
        for (const std::string& path : paths.value_or(Strings{item}))
          replacement.push_back(command.spell(name, path));
      }
    }
    const bool is_for_linker = argument.is(Meaning::linker_flag) || argument.value.starts_with("-Wl,");
    if (argument.is_input() || is_for_linker) {
      Argument& copy = replacement.emplace_back(argument);
      for (std::string_view part : split(argument.value, is_for_linker ? ",=: " : "")) {
        part.remove_prefix(part.starts_with("-L") ? 2 : 0);
        const std::optional<Strings> paths = relocate(std::string(part), argument);
        if (!paths) continue;
        has_changed = true;
        copy.value = replace_all(copy.value, part, paths->front());
        copy.words.back() = replace_all(copy.words.back(), part, paths->front());
      }
    }
    if (has_changed) change.edits.push_back({i, std::move(replacement)});
  }
}

}  // namespace

std::string absent_toolkit_note(const fs::path& root, const Toolkit& toolkit) {
  return cat(root, " is not installed; CUDA ", toolkit.version, " stands in for it");
}

Change replace_absent_toolkit(const Call& call) {
  Change change{"intercept", call.policy().intercept.place};
  relocate_paths(change, call.command,
                 [&](const std::string& path, const Argument& argument) -> std::optional<Strings> {
                   const std::string root = absent_root_of(path, argument, call);
                   const auto found =
                       counterpart(below(root, path).value_or(""), argument.is(Meaning::library_path), call);
                   if (!found) return std::nullopt;
                   change.reason = absent_toolkit_note(root, call.toolkit());
                   if (root != call.absent_toolkit)
                     change.note = change.reason;  // else nvcc's entry has said it
                   return Strings{*found};
                 });
  return change;
}

// A configured tree, or a path in a Makefile, holds on to its toolkit, as its -I and -L do.
Change warn_of_ignored_toolkit(const Call& call) {
  const std::string chosen = call.facts->variable(kChosenToolkitVariable);
  const Toolkit& toolkit = call.toolkit();
  if (chosen.empty() || chosen == toolkit.bin) return {};
  const bool is_configured = call.facts->mirrors().entered.has_value();
  return {
      .rule = "toolkit",
      .place = {},
      .warning = cat(
          "the build ", is_configured ? "was configured with" : "calls", " CUDA ", toolkit.version, " (",
          toolkit.nvcc, ") and keeps it, though you chose the toolkit of ", chosen, "; ",
          is_configured ? "configure it afresh under 'run'" : "give the build that path, or \"$CUDA_HOME\"")};
}

Change bypass_mirror_headers(const Call& call) {
  Change change{"intercept", call.policy().intercept.place, "the mirror's path would get into the output"};
  change.affects_output = false;
  const auto mirrors = call.facts->mirrors().in_force;
  if (mirrors.empty() || call.role == Role::identification) return change;
  relocate_paths(change, call.command,
                 [&](const std::string& path, const Argument& argument) -> std::optional<Strings> {
                   const auto is_in_mirror = [&](const fs::path& one) {
                     return std::ranges::any_of(mirrors, [&](const fs::path& mirror) {
                       return below(mirror.native(), one.native()).has_value();
                     });
                   };
                   if (!(argument.is(Meaning::include_path) || argument.is(Meaning::system_include)) ||
                       !is_in_mirror(path))
                     return std::nullopt;
                   const auto real = call.facts->real_path_of(path);
                   if (!real) return std::nullopt;
                   if (!is_in_mirror(*real)) return Strings{*real};
                   // A directory of links, which also shows what only nvcc would find by itself.
                   const auto header = call.facts->real_path_of(*real / "cuda_runtime_api.h");
                   if (!header || header->parent_path() != call.toolkit().include) return std::nullopt;
                   Strings directories;
                   if (call.toolkit().include != "/usr/include")
                     directories.push_back(call.toolkit().include);
                   const auto cccl = call.facts->real_path_of(call.toolkit().include / "cccl");
                   if (cccl && call.policy().host.cccl_headers.value) directories.push_back(*cccl);
                   return directories;
                 });
  return change;
}

}  // namespace shim::passes
