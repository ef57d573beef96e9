#include "cli/build_setup.hpp"

#include <unistd.h>

#include "gather/discovery.hpp"
#include "gather/installed_torch.hpp"
#include "os/files.hpp"
#include "os/lineage.hpp"
#include "os/terminal.hpp"
#include "store/choice.hpp"
#include "store/parts.hpp"
#include "store/store.hpp"

namespace shim::cli {
namespace {

bool is_python(const std::string& program) {
  const std::string name = fs::path(program).filename();
  return name.starts_with("python") || name.starts_with("pip") || name == "uv" || name == "pytest";
}

/// A project that merely shares an environment with PyTorch must keep its toolkit.
bool is_for_torch(const project::BuildCommand& build) {
  if (!build.is_known()) return is_python(os::describe_ancestor(getppid()).value_or(Ancestor()).program);
  constexpr std::string_view kOtherTools[] = {"make",  "gmake",     "cmake", "ninja",
                                              "meson", "configure", "nvcc"};
  if (contains(kOtherTools, fs::path(build.program()).filename().native())) return false;
  const bool runs_python =
      is_python(build.program()) || build.mentions({"pip", "pip3", "uv", "python", "python3"});
  bool has_manifest = false;
  for (const fs::path& directory : build.directories()) {
    for (const std::string_view name : {"setup.py", "pyproject.toml"}) {
      const auto text = os::is_plain_file(directory / name) ? os::read_file(directory / name) : std::nullopt;
      if (text && has_substring(*text, "torch") && (runs_python || name == "setup.py")) return true;
      has_manifest |= text.has_value();
    }
  }
  // What it builds is out of sight, as for a package from an index, or a script that calls load().
  return runs_python &&
         !(has_manifest && (!build.named_directories().empty() || build.mentions({"setup.py"})));
}

/// Returns the advice, if they may not be installed.
std::string provide_for_cmake(const fs::path& prefix, const project::BuildCommand& build, Install consent,
                              const std::string& retry) {
  const Strings names = build.is_known() ? store::libraries_named_by_cmake(build.directories()) : Strings();
  const store::Order order =
      store::order_libraries(prefix, names, cat("the CMake project names ", join(names, ", ")));
  try {
    return names.empty() || store::provide(order, consent) ? "" : store::offer(order, retry);
  } catch (const Error& error) {
    return error.what();  // the project may do without them
  }
}

}  // namespace

BuildSetup set_up_build(const Layers& flags, const project::BuildCommand& build, const std::string& retry) {
  const auto torch = is_for_torch(build) ? gather::find_torch(build.program()) : std::nullopt;
  auto [setup, note, advice] = store::choose_toolkit(flags, {.torch = torch, .command = retry});
  os::say(note);
  const auto& prefix = setup.toolkit.stored_prefix;
  if (prefix && advice.empty()) advice = provide_for_cmake(*prefix, build, setup.policy.install.value, retry);

  project::PreparedBuild prepared = project::prepare_build(setup, build);
  if (prefix && torch && torch->cuda.major == setup.toolkit.version.major)
    store::lend_wheels(*torch, prepared.environment);
  os::say(join(prepared.notes, "\n"));
  return {std::move(setup), std::move(prepared), std::move(advice)};
}

}  // namespace shim::cli
