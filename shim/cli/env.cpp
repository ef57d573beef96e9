#include "base/digest.hpp"
#include "base/quoting.hpp"
#include "cli/build_setup.hpp"
#include "cli/command_line.hpp"
#include "os/terminal.hpp"

namespace shim::cli {
namespace {

std::string for_sh(const std::string& name, const std::optional<std::string>& value) {
  return value ? cat("export ", name, '=', shell_quote(*value), '\n') : cat("unset ", name, '\n');
}

std::string for_fish(const std::string& name, const std::optional<std::string>& value) {
  return value ? cat("set -gx ", name, ' ', fish_quote(*value), ";\n") : cat("set -e ", name, ";\n");
}

/// Lines for $GITHUB_ENV, which cannot unset a variable, and takes a value of several lines between markers.
std::string for_github(const std::string& name, const std::optional<std::string>& value) {
  const std::string text = value.value_or("");
  if (text.find_first_of("\r\n") == std::string::npos) return cat(name, '=', text, '\n');
  const std::string marker = "END_" + fingerprint(text);
  return cat(name, "<<", marker, '\n', text, '\n', marker, '\n');
}

}  // namespace

int env_command(CommandLine& line) {
  std::string shell = "sh";
  line.add_options()("shell", po::value(&shell)->value_name("sh|bash|zsh|fish|github"),
                     "sh (also bash, zsh), fish or github");
  line.add_options()("format", po::value(&shell)->value_name("sh|bash|zsh|fish|github"),
                     "the same as --shell");
  line.parse(0, 0);
  auto* spell = shell == "fish" ? for_fish : shell == "github" ? for_github : for_sh;
  if (spell == for_sh && shell != "sh" && shell != "bash" && shell != "zsh") {
    line.fail(cat("unknown shell '", shell, "'; choose sh, fish or github"));
  }
  const BuildSetup build = set_up_build(line.layers(), project::BuildCommand({}));
  std::string script;
  for (const auto& [name, value] : build.prepared.environment) script += spell(name, value);
  os::print(script);
  return 0;
}

}  // namespace shim::cli
