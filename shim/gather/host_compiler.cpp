#include "gather/host_compiler.hpp"

#include <unistd.h>

#include "gather/discovery.hpp"
#include "hook/absent_compilers.hpp"
#include "os/child.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/probe_cache.hpp"

namespace shim::gather {
namespace {

using enum HostCompiler::Family;

/// Also takes a prefix, as in cuda-g++ and x86_64-conda-linux-gnu-g++.
bool is_cxx_driver_name(std::string_view name) {
  name = unversioned(name);
  name.remove_prefix(name.rfind('-') + 1);
  return name == "g++" || name == "clang++";
}

os::Finding ask_compiler(const fs::path& path) {
  const os::Captured macros = os::capture({{path, "-dM", "-E", "-x", "c++", "/dev/null"}});
  if (macros.status != 0) return {};
  const auto macro = [&](std::string_view name) {
    return text_after(macros.output, cat("#define ", name, ' '), "\n");
  };
  const bool imitates = !macro("__NVCOMPILER").empty() || !macro("__INTEL_COMPILER").empty() ||
                        !macro("__INTEL_LLVM_COMPILER").empty();
  std::string family = cat("gcc ", macro("__GNUC__"));
  if (!macro("__clang_major__").empty()) family = cat("clang ", macro("__clang_major__"));
  if (imitates) return {"", {path}};

  const os::Captured machine = os::capture({{path, "-dumpmachine"}});
  const os::Captured compiler_proper = os::capture({{path, "-print-prog-name=cc1plus"}});
  if (machine.status != 0) return {};
  os::Finding finding{cat(family, ' ', machine.output.substr(0, machine.output.find_first_of("-\n"))), {}};
  if (compiler_proper.status != 0) return finding;
  finding.sources = {path};
  // A script or a ccache link stays the same when the compiler behind it is upgraded.
  if (const fs::path program = trim(compiler_proper.output); program.is_absolute())
    finding.sources.push_back(program);
  return finding;
}

HostCompiler identify(const fs::path& path) {
  const std::string answer = os::cached_about({path}, "the compiler", [&] { return ask_compiler(path); });
  const auto words = split(answer, " ");
  const auto major = words.size() == 3 ? parse_count(words[1]) : std::nullopt;
  if (!major) return {path};
  return {path, words[0] == "gcc" ? gcc : clang, *major, std::string(words[2])};
}

std::vector<fs::path> step_search_path(const Toolkit& toolkit) {
  std::vector<fs::path> directories = toolkit.tool_path;
  for (fs::path& directory : os::search_path()) directories.push_back(std::move(directory));
  return directories;
}

os::Finding list_compilers(std::vector<fs::path> directories) {
  os::Finding finding;
  for (const fs::path& toolset : os::list_directory("/opt/rh"))
    directories.push_back(toolset / "root/usr/bin");
  directories.insert(directories.end(), {"/usr/bin", "/opt/rh"});
  std::vector<fs::path> seen;
  for (const fs::path& directory : directories) {
    if (!directory.is_absolute()) continue;
    finding.sources.push_back(directory);
    for (const fs::path& program : os::list_directory(os::real_path(directory))) {
      if (!is_cxx_driver_name(program.filename().native()) || !os::is_program(program)) continue;
      const fs::path real = os::real_path(program);
      if (contains(seen, real) || real.filename().native().ends_with("ccache")) continue;
      seen.push_back(real);
      finding.text += cat(program, '\n');
    }
  }
  if (finding.text.empty()) finding.sources.clear();  // perhaps no directory could be opened
  return finding;
}

os::Captured compile_nothing(const Toolkit& toolkit, const HostCompiler& compiler,
                             const fs::path& directory) {
  const fs::path object = directory / cat(getpid(), ".o");
  os::Captured trial =
      os::capture(pristine_call(toolkit, {"-allow-unsupported-compiler", "-ccbin", compiler.path, "-c", "-x",
                                          "cu", "/dev/null", "-o", object}));
  unlink(object.c_str());
  return trial;
}

/// Whether the output blames a line of source, as "FILE(3): error" or "FILE:3:5: error" does. A want of
/// memory or space is a "catastrophic error" or a "fatal error".
bool blames_source(std::string_view output) {
  return std::ranges::any_of(split(output, "\n"), [](std::string_view line) {
    const auto at = line.find(": error");
    return at != std::string_view::npos && at > 0 && contains(std::string_view(")0123456789"), line[at - 1]);
  });
}

/// A failure counts if it blames the source, while an accepted compiler succeeds in the same conditions.
os::Finding try_unsupported(const Toolkit& toolkit, const HostCompiler& compiler,
                            const HostCompiler& control) {
  const auto directory = os::writable_directory(os::Storage::cache, "trials");
  if (!directory) return {};
  const os::Captured trial = compile_nothing(toolkit, compiler, *directory);
  if (trial.status == 0) return {"works", {toolkit.bin / "nvcc"}};
  const bool is_verdict = trial.ran_to_its_end() && blames_source(trial.output) &&
                          compile_nothing(toolkit, control, *directory).status == 0;
  return is_verdict ? os::Finding{"fails", {toolkit.bin / "nvcc"}} : os::Finding();
}

}  // namespace

std::optional<HostCompiler> identify_compiler(const std::string& name, const Toolkit& toolkit) {
  const bool is_directory = contains(name, '/') && os::is_folder(name);
  const auto path = os::find_program(is_directory ? name + "/gcc" : name, step_search_path(toolkit));
  return path ? std::optional(identify(*path)) : std::nullopt;
}

std::optional<fs::path> installed_twin_of(const fs::path& absent) {
  return os::find_program(
      std::string(unversioned(hook::without_own_triplet(hook::file_name(absent.c_str())))));
}

std::vector<HostCompiler> installed_compilers(const Toolkit& toolkit) {
  const std::vector<fs::path> directories = step_search_path(toolkit);
  const std::string paths =
      os::cached(cat("compilers in ", join(directories, ":")), [&] { return list_compilers(directories); });
  std::vector<HostCompiler> compilers;
  for (const std::string_view path : split(paths, "\n")) {
    if (HostCompiler compiler = identify(path); compiler.family != other)
      compilers.push_back(std::move(compiler));
  }
  if (std::ranges::any_of(compilers, [&](const HostCompiler& one) { return accepts(toolkit, one); }))
    return compilers;
  for (const fs::path& prefix : stored("gcc")) {
    if (HostCompiler compiler = identify(prefix / kStoredCompiler); compiler.family != other)
      compilers.push_back(std::move(compiler));
  }
  return compilers;
}

bool fails_unsupported(const Toolkit& toolkit, const HostCompiler& compiler, const HostCompiler& control) {
  const std::string question = cat("a trial of ", compiler, " in ", header_search_variables());
  return os::cached_about({toolkit.nvcc, compiler.path}, question,
                          [&] { return try_unsupported(toolkit, compiler, control); }) == "fails";
}

std::string header_search_variables() {
  return cat(os::variable("CPATH"), ';', os::variable("CPLUS_INCLUDE_PATH"));
}

}  // namespace shim::gather
