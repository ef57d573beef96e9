#include <filesystem>

#include "base/error.hpp"
#include "cli/commands.hpp"
#include "cli/entry.hpp"
#include "cli/other_programs.hpp"
#include "hook/programs.hpp"
#include "os/terminal.hpp"

int main(int argc, char** argv) {
  try {
    const shim::Strings words(argv + std::min(argc, 1), argv + argc);
    const std::string name = std::filesystem::path(argc > 0 ? argv[0] : "").filename();
    if (!words.empty() && words[0] == shim::hook::kCaughtFlag) {
      const shim::Strings caught(words.begin() + 1, words.end());
      if (caught.size() > 1 && shim::hook::is_binder(caught[0].c_str())) shim::cli::enter_as_binder(caught);
      shim::cli::enter_caught(shim::cli::with_installed_compiler(caught));
    }
    // Links such as nvcc-13.0 are nvcc too.
    if (name.starts_with("nvcc") && !shim::has_substring(name, "shim"))
      shim::cli::enter_as_nvcc({argv, argv + argc});
    return shim::cli::run_command_line(words);
  } catch (const shim::Error& error) {
    shim::os::say(error.what());
    return error.exit_status();
  } catch (const std::exception& error) {
    shim::os::say(error.what());
    return shim::Error::kBadInput;
  }
}
