#include "project/make.hpp"

#include "os/files.hpp"

namespace shim::project {
namespace {

constexpr std::size_t kMostSubdirectories = 64;

bool is_makefile(const fs::path& path) {
  const std::string name = lowercase(path.filename().native());
  return (name.starts_with("make") || name == "gnumakefile" || name.ends_with(".mk")) &&
         os::is_plain_file(path);
}

std::vector<fs::path> makefiles_from(const fs::path& directory) {
  const std::vector<fs::path> entries = os::list_directory(directory);
  std::vector<fs::path> makefiles;
  std::ranges::copy_if(entries, std::back_inserter(makefiles), is_makefile);
  if (makefiles.empty()) return {};
  std::size_t opened = 0;
  for (const fs::path& entry : entries) {
    if (os::is_folder(entry) && ++opened <= kMostSubdirectories)
      std::ranges::copy_if(os::list_directory(entry), std::back_inserter(makefiles), is_makefile);
  }
  return makefiles;
}

void read_defaults(std::string_view makefile, const Strings& names,
                   std::map<std::string, std::string>& defaults) {
  std::string_view condition;
  for (std::string_view line : split(makefile, "\r\n")) {
    line = trim(line.substr(0, line.find('#')));
    if (line.starts_with("if") || line == "endif") condition = line;
    if (line.starts_with("export ")) line = trim(line.substr(line.find(' ')));
    const auto equals = line.find('=');
    const std::string name(line.substr(0, line.find_first_of(" \t?:=")));
    if (equals == std::string_view::npos || !contains(names, name)) continue;
    if (line[equals - 1] == '?' || has_substring(condition, name))
      defaults.emplace(name, trim(line.substr(equals + 1)));
  }
}

bool uses(std::string_view makefile, const std::string& name) {
  return has_substring(makefile, cat("$(", name, ')')) || has_substring(makefile, cat("${", name, '}'));
}

/// By the names of the files alone, as their paths may be computed.
bool includes(std::string_view makefile, const fs::path& other) {
  return std::ranges::any_of(split(makefile, "\r\n"), [&](std::string_view line) {
    const auto words = split(line, " \t");
    return words.size() > 1 && words[0].ends_with("include") &&
           (has_substring(line, other.filename().native()) || words[1].ends_with(')'));
  });
}

}  // namespace

std::map<std::string, std::string> makefile_defaults(const BuildCommand& build, const Strings& names) {
  std::map<fs::path, std::string> texts;
  std::map<std::string, std::string> defaults;
  std::multimap<std::string, fs::path> setters;
  for (const fs::path& directory : build.directories()) {
    for (const fs::path& makefile : makefiles_from(directory)) {
      std::map<std::string, std::string> own;
      read_defaults(texts[makefile] = os::read_file(makefile, mebibytes(1)).value_or(""), names, own);
      for (const auto& [name, value] : own) setters.emplace(name, makefile);
      defaults.merge(own);
    }
  }
  std::erase_if(defaults, [&](const auto& entry) {
    const auto [first, last] = setters.equal_range(entry.first);
    return std::ranges::any_of(texts, [&, first = first, last = last](const auto& file) {
      const auto serves = [&](const auto& setter) {
        return setter.second == file.first || includes(file.second, setter.second) ||
               includes(texts[setter.second], file.first);
      };
      return uses(file.second, entry.first) && std::none_of(first, last, serves);
    });
  });
  return defaults;
}

}  // namespace shim::project
