#include "project/build_command.hpp"

#include "os/files.hpp"

namespace shim::project {

BuildCommand::BuildCommand(const Strings& command) : program_(command.empty() ? "" : command[0]) {
  for (const std::string& argument : command) {
    // Whole as well as in pieces, for a directory with a space in its name.
    auto pieces = split(argument, " \t\n;&|()'\"=");
    if (pieces.size() > 1) pieces.emplace_back(argument);
    for (std::string_view word : pieces) {
      words_.emplace_back(word);
      if (word.starts_with("-B") || word.starts_with("-C") || word.starts_with("-S")) word.remove_prefix(2);
      if (!word.empty() && os::is_folder(word)) named_.push_back(os::real_path(word));
    }
  }
}

bool BuildCommand::mentions(std::initializer_list<std::string_view> names) const {
  return std::ranges::any_of(
      words_, [names](std::string_view word) { return contains(names, word.substr(word.rfind('/') + 1)); });
}

std::string BuildCommand::python() const {
  const auto option = std::ranges::find(words_, "--python");
  if (words_.end() - option < 2 || !os::path_exists(option[1])) return program_;
  return os::is_folder(option[1]) ? option[1] + "/bin/python" : option[1];
}

std::vector<fs::path> BuildCommand::directories() const {
  std::vector<fs::path> all = named_;
  if (const fs::path here = os::real_path("."); !contains(all, here)) all.push_back(here);
  return all;
}

}  // namespace shim::project
