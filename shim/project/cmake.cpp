#include "project/cmake.hpp"

#include <set>

#include "facts/mirror_layout.hpp"
#include "gather/discovery.hpp"
#include "gather/host_compiler.hpp"
#include "gather/mirror_record.hpp"
#include "hook/absent_compilers.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/planned_files.hpp"
#include "project/toolkit_links.hpp"
#include "project/upkeep.hpp"

namespace shim::project {
namespace {

constexpr const char* kOldestPolicies = "CMAKE_POLICY_VERSION_MINIMUM";
/// A list for CMake: a dash and each absent compiler that the build names, followed by the one that stands in
/// for it.
constexpr const char* kStandInsVariable = "NVCC_SHIM_STAND_INS";

/// It changes only the compiler that the project has settled on, so a search for one gets the truth.
constexpr const char* kTakeStandIns = R"(set(_nvcc_shim_stand_ins $ENV{NVCC_SHIM_STAND_INS})
foreach(_nvcc_shim_variable C CXX)
  string(REGEX REPLACE "^C$" "CC" _nvcc_shim_absent ${_nvcc_shim_variable})
  set(_nvcc_shim_absent "$ENV{${_nvcc_shim_absent}}")
  set(_nvcc_shim_variable CMAKE_${_nvcc_shim_variable}_COMPILER)
  if(${_nvcc_shim_variable})
    set(_nvcc_shim_absent "${${_nvcc_shim_variable}}")
  endif()
  list(FIND _nvcc_shim_stand_ins "-${_nvcc_shim_absent}" _nvcc_shim_at)
  if(_nvcc_shim_at GREATER -1)
    math(EXPR _nvcc_shim_at "${_nvcc_shim_at} + 1")
    list(GET _nvcc_shim_stand_ins ${_nvcc_shim_at} ${_nvcc_shim_variable})
    set(${_nvcc_shim_variable} "${${_nvcc_shim_variable}}" CACHE FILEPATH "" FORCE)
    message("nvcc-shim: ${_nvcc_shim_absent} is not installed; ${${_nvcc_shim_variable}} stands in for it")
  endif()
endforeach()
)";

// In a mirror.
constexpr const char* kToolchainFile = ".nvcc-shim/toolchain.cmake";
constexpr const char* kFlagsFile = ".nvcc-shim/flags.cmake";
constexpr const char* kLauncherScript = ".nvcc-shim/launch";
constexpr const char* kOldLibraries = ".nvcc-shim/old-libraries";

/// In a build tree.
constexpr const char* kBackups = "CMakeFiles/nvcc-shim";

std::string cmake_quote(const fs::path& path) {
  return cat('"', backslash_escape(path.native(), "\\\"$;"), '"');
}

/// It runs at each configuration, and an edit to the policy leads to one before anything is compiled.
std::string toolchain_text(const fs::path& mirror) {
  return cat(
      "# Written by nvcc-shim.\n"
      "get_property(_nvcc_shim_in_probe GLOBAL PROPERTY IN_TRY_COMPILE)\n"
      "if(NOT _nvcc_shim_in_probe AND NOT _nvcc_shim_is_current)\n"
      "  set(_nvcc_shim_is_current TRUE)\n"
      "  execute_process(COMMAND ",
      cmake_quote(mirror / gather::kMirroredShim), " mirror --update ", cmake_quote(mirror),
      " WORKING_DIRECTORY \"${CMAKE_BINARY_DIR}\" OUTPUT_QUIET)\n"
      "endif()\n",
      kTakeStandIns, "include(", cmake_quote(mirror / kFlagsFile), ")\n");
}

/// Directory options, which no preset overrides and which compile_commands.json shows.
std::string flags_text(const fs::path& mirror, const gather::Setup& setup) {
  std::string text = "# Written by nvcc-shim.\n";
  for (const auto& [file, content] : setup.policy.files) {
    text += cat("if(EXISTS ", cmake_quote(file),
                ")\n  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ", cmake_quote(file),
                ")\nendif()\n");
  }
  if (!setup.policy.defines.empty())
    text += cat("add_compile_options(\"$<$<COMPILE_LANGUAGE:C,CXX,CUDA>:SHELL:-include ",
                mirror / kHostDefinesHeader, ">\")\n");
  if (const auto cccl = moved_cccl(setup.toolkit); cccl && setup.policy.host.cccl_headers.value)
    text += cat("add_compile_options(",
                cmake_quote(cat("$<$<COMPILE_LANGUAGE:C,CXX>:-idirafter", *cccl, '>')), ")\n");
  // From 4.5 on, FindCUDAToolkit does not look for it. NVTX 3 is all in its headers.
  if (const auto nvtx = moved_nvtx(setup.toolkit); nvtx && shows_old_places(setup.policy)) {
    text +=
        cat("if(NOT TARGET CUDA::nvToolsExt)\n  add_library(CUDA::nvToolsExt INTERFACE IMPORTED)\n"
            "  set_target_properties(CUDA::nvToolsExt PROPERTIES INTERFACE_LINK_LIBRARIES dl\n    "
            "INTERFACE_INCLUDE_DIRECTORIES ",
            cmake_quote(*nvtx), ")\nendif()\n");
  }
  return text;
}

/// CMake puts it before each host compile and link. Only GCC and Clang go to the shim.
std::string launcher_text(const fs::path& mirror) {
  return cat(
      "#!/bin/sh\n# Written by nvcc-shim.\n"
      "case -${1##*/}- in\n"
      "  *-gcc-* | *-g++-* | *-cc-* | *-c++-* | *-clang-* | *-clang++-*)\n"
      "    export ",
      gather::kTreeMirrorVariable, '=', mirror,
      "\n"
      "    [ -x ",
      mirror / gather::kMirroredShim, " ] && exec ", mirror / gather::kMirroredShim, ' ', hook::kCaughtFlag,
      " \"$1\" \"$@\" ;;\n"
      "esac\n"
      "exec \"$@\"\n");
}

/// Whether a CMakeLists.txt in the directory, or up to `depth` below, has one of the `words`, whole and
/// outside comments.
bool has_cmake_word(const fs::path& directory, std::initializer_list<std::string_view> words, int depth = 0) {
  const std::string text = os::read_file(directory / "CMakeLists.txt", mebibytes(1)).value_or("");
  for (const std::string_view line : split(text, "\n")) {
    if (std::ranges::any_of(split(line.substr(0, line.find('#')), " \t\r()\"{}"),
                            [words](auto word) { return contains(words, word); }))
      return true;
  }
  return depth > 0 && std::ranges::any_of(os::list_directory(directory), [&](const fs::path& entry) {
           return !entry.filename().native().starts_with('.') && os::is_folder(entry) &&
                  has_cmake_word(entry, words, depth - 1);
         });
}

bool project_has(const BuildCommand& build, std::initializer_list<std::string_view> words, int depth = 0) {
  return std::ranges::any_of(build.directories(), [&](const fs::path& top) {
    return (os::is_plain_file(top / "CMakeLists.txt") || os::is_plain_file(top / "setup.py")) &&
           has_cmake_word(top, words, depth);
  });
}

std::string stand_ins_for_compilers(const BuildCommand& build) {
  std::string text = cat(os::variable("CC"), ' ', os::variable("CXX"), ' ', join(build.words(), " "));
  for (const fs::path& top : build.directories())
    text += cat(' ', os::read_file(top / "CMakeLists.txt", mebibytes(1)).value_or(""));
  std::set<std::string> pairs;
  for (const std::string_view piece : split(text, " \t\r\n()\";")) {
    const std::string word(piece);
    if (!hook::is_absent_compiler(word.c_str(), std::getenv("PATH"))) continue;
    if (const auto twin = gather::installed_twin_of(word)) pairs.insert(cat('-', word, ';', *twin));
  }
  return join(pairs, ";");
}

/// Sets `name` to a file of the mirror, or takes that of an earlier mirror away. The user's own value stays.
void offer(EnvironmentChanges& changes, const std::string& name, const fs::path& mirror, const char* file,
           bool is_wanted) {
  const std::string value = os::variable(name.c_str());
  if (!value.empty() && !value.ends_with(file)) return;
  if (is_wanted || !value.empty())
    changes[name] = is_wanted ? std::optional((mirror / file).native()) : std::nullopt;
}

}  // namespace

void write_files_for_cmake(const fs::path& mirror, const gather::Setup& setup) {
  os::write_if_different(mirror / kFlagsFile, flags_text(mirror, setup));
  os::write_if_different(mirror / kToolchainFile, toolchain_text(mirror));
  os::write_if_different(mirror / kLauncherScript, launcher_text(mirror));
  fs::permissions(mirror / kLauncherScript,
                  fs::perms::owner_exec | fs::perms::group_exec | fs::perms::others_exec,
                  fs::perm_options::add);
  // NVTX 3 is all in its headers, and CMake would put the directory of a shared library into RUNPATH.
  os::write_planned({mirror / kOldLibraries / "libnvToolsExt.a", "!<arch>\n"});
}

EnvironmentChanges variables_for_cmake(const fs::path& mirror, const gather::Setup& setup,
                                       const BuildCommand& build, bool catches_compilers) {
  const Policy& policy = setup.policy;
  EnvironmentChanges changes;
  const auto& compiler = policy.host.compiler.value;
  const auto has_lists = [](const fs::path& top) { return os::is_plain_file(top / "CMakeLists.txt"); };
  const bool takes_stand_ins = catches_compilers && compiler.mode != compiler.keep &&
                               std::ranges::any_of(build.directories(), has_lists);
  const std::string stand_ins = takes_stand_ins ? stand_ins_for_compilers(build) : "";
  if (stand_ins != os::variable(kStandInsVariable)) changes[kStandInsVariable] = stand_ins;
  // A project that sets one of these does so only where it is not set yet, or would run a cache on ours.
  const bool needs_toolchain = !stand_ins.empty() || !policy.files.empty() || !policy.defines.empty() ||
                               policy.host.cccl_headers.value ||
                               (policy.compat.value.on_failure && moved_nvtx(setup.toolkit) &&
                                project_has(build, {"CUDA::nvToolsExt"}, 2));
  offer(changes, "CMAKE_TOOLCHAIN_FILE", mirror, kToolchainFile,
        needs_toolchain && !project_has(build, {"CMAKE_TOOLCHAIN_FILE"}));
  const bool has_own_launcher =
      project_has(build, {"RULE_LAUNCH_COMPILE", "RULE_LAUNCH_LINK", "CMAKE_C_COMPILER_LAUNCHER",
                          "CMAKE_CXX_COMPILER_LAUNCHER"});
  for (const char* tool : {"C_COMPILER", "CXX_COMPILER", "C_LINKER", "CXX_LINKER"})
    offer(changes, cat("CMAKE_", tool, "_LAUNCHER"), mirror, kLauncherScript,
          catches_compilers && !has_own_launcher);
  // CMake 4 refuses a project that asks for a release before 3.5. This changes nothing for any other.
  if (policy.compat.value.on_failure && os::variable(kOldestPolicies).empty())
    changes[kOldestPolicies] = "3.5";
  return changes;
}

std::vector<fs::path> old_places_for_cmake(const fs::path& mirror, const gather::Setup& setup) {
  std::vector<fs::path> directories;
  if (!shows_old_places(setup.policy)) return {};
  if (const auto cccl = moved_cccl(setup.toolkit)) directories.push_back(*cccl);
  if (const auto nvtx = moved_nvtx(setup.toolkit))
    directories.insert(directories.end(), {*nvtx, mirror / kOldLibraries});
  return directories;
}

bool is_old_place_for_cmake(std::string_view directory) {
  return directory.ends_with("/include/cccl") || directory.ends_with("/include/nvtx3") ||
         directory.ends_with(kOldLibraries);
}

PlannedFiles backup_for_cmake(const fs::path& mirror, const fs::path& tree) {
  const fs::path backups = tree / kBackups;
  return os::is_folder(backups.parent_path()) ? backup_of(mirror, backups) : PlannedFiles();
}

std::vector<fs::path> backups_of_cmake_trees(const BuildCommand& build) {
  std::vector<fs::path> trees = build.directories();
  // Where presets put them: build, build/debug, out/build/debug.
  for (const char* parent : {"build", "out/build"}) {
    trees.emplace_back(parent);
    std::ranges::copy(os::list_directory(parent), std::back_inserter(trees));
  }
  for (fs::path& tree : trees) tree /= kBackups;
  return trees;
}

std::string warning_of_kept_toolkit(const BuildCommand& build, const Toolkit& chosen) {
  if (build.mentions({"--fresh"})) return {};
  for (const fs::path& tree : build.directories()) {
    for (const fs::path& backup : os::list_directory(tree / kBackups)) {
      const fs::path nvcc = os::real_path(backup / gather::kMirroredNvcc);
      const std::string cache = os::read_file(tree / "CMakeCache.txt").value_or("");
      if (nvcc == chosen.nvcc || !has_substring(cache, backup.filename().native())) continue;
      return cat("warning: ", tree, " was configured with ", nvcc, " and keeps it, though you chose CUDA ",
                 chosen.version, "; configure it afresh under 'run'");
    }
  }
  return {};
}

}  // namespace shim::project
