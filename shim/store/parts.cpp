#include "store/parts.hpp"

#include "base/digest.hpp"
#include "facts/optional_libraries.hpp"
#include "gather/discovery.hpp"
#include "gather/host_compiler.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/planned_files.hpp"

namespace shim::store {
namespace {

constexpr int kDeepestCmakeFile = 5;

/// As in CUDA::cublas, CUDA_cublas_LIBRARY and CUDA_CUBLAS_LIBRARIES.
void add_named_in(std::string_view script, Strings& names) {
  for (const std::string_view line : split(script, "\n")) {
    for (const std::string_view word : split(line.substr(0, line.find('#')), " \t\r()${}<>\";,")) {
      std::string name;
      if (const auto at = word.find("CUDA::"); at != std::string_view::npos)
        name = text_after(word, "CUDA::", "");
      if (const auto end = word.find("_LIBRAR");
          word.starts_with("CUDA_") && end != std::string_view::npos && end > 5)
        name = lowercase(word.substr(5, end - 5));
      const Library* library = library_linked_as(name);
      if (library != nullptr && !contains(names, library->name)) names.emplace_back(library->name);
    }
  }
}

/// Follows the directories that have a CMakeLists.txt, and those for modules. One that finds a package names
/// all.
void add_named_under(const fs::path& directory, int depth, Strings& names) {
  for (const fs::path& entry : os::list_directory(directory)) {
    const std::string name = entry.filename();
    if (name == "CMakeLists.txt" || (name.ends_with(".cmake") && !name.starts_with("Find"))) {
      if (os::is_plain_file(entry)) add_named_in(os::read_file(entry, mebibytes(1)).value_or(""), names);
    } else if (depth < kDeepestCmakeFile && !fs::is_symlink(entry) &&
               (name == "cmake" || os::path_exists(entry / "CMakeLists.txt"))) {
      add_named_under(entry, depth + 1, names);
    }
  }
}

/// The GCC whose libstdc++ the system has. A program from a newer one links, and then crashes.
std::optional<int> gcc_of_system_library() {
  constexpr std::pair<int, int> kFirstMinors[] = {{35, 16}, {34, 15}, {33, 14}, {31, 13},
                                                  {30, 12}, {29, 11}, {0, 9}};
  for (const char* directory : {"/usr/lib/" NVCC_SHIM_PROCESSOR "-linux-gnu", "/usr/lib64", "/usr/lib"}) {
    const std::string library = os::real_path(fs::path(directory) / "libstdc++.so.6");
    const auto minor = parse_count(text_after(library, "libstdc++.so.6.0.", "/"));
    for (const auto& [first, gcc] : kFirstMinors) {
      if (minor && *minor >= first) return gcc;
    }
  }
  return std::nullopt;
}

void append_to_path(EnvironmentChanges& environment, const char* name, const fs::path& directory) {
  const std::string path = environment.contains(name) ? environment[name].value_or("") : os::variable(name);
  if (!contains(split(path, ":"), directory.native()) && !contains(directory.native(), ':'))
    environment[name] = cat(path, path.empty() ? "" : ":", directory);
}

}  // namespace

Order order_libraries(const fs::path& prefix, Strings names, std::string reason) {
  return {.releases = releases_named(text_after(prefix.filename().native(), "-", "/")).value_or(Releases()),
          .libraries = std::move(names),
          .reason = std::move(reason),
          .store = prefix.parent_path()};
}

Strings libraries_named_by_cmake(const std::vector<fs::path>& directories) {
  Strings names;
  for (const fs::path& directory : directories) {
    if (os::path_exists(directory / "CMakeLists.txt")) add_named_under(directory, 0, names);
  }
  return names;
}

std::optional<Order> order_compiler(const Policy& policy, const Toolkit& toolkit) {
  const auto& choice = policy.host.compiler.value;
  const std::vector<HostCompiler> compilers = gather::installed_compilers(toolkit);
  // With none at all, the C library's headers and a linker are missing too.
  if (choice.mode != choice.automatic || compilers.empty() ||
      std::ranges::any_of(compilers, [&](const HostCompiler& one) { return accepts(toolkit, one); }))
    return std::nullopt;
  const int major = std::min(toolkit.newest_gcc, gcc_of_system_library().value_or(toolkit.newest_gcc));
  return Order{.kind = "gcc",
               .releases = {{major, 0}, {major, kAnyMinor}},
               .reason = cat("no host compiler will do: CUDA ", toolkit.version, " accepts ",
                             describe_accepted(toolkit), ", and found were: ", join(compilers, ", "))};
}

void lend_wheels(const InstalledTorch& torch, EnvironmentChanges& environment) {
  const auto names =
      os::writable_directory(os::Storage::cache, fs::path("wheels") / fingerprint(torch.directory.native()));
  for (const fs::path& wheel : os::list_directory(torch.directory.parent_path() / "nvidia")) {
    if (!os::is_folder(wheel / "include")) continue;
    for (const char* name : {"C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"})
      append_to_path(environment, name, wheel / "include");
    // A wheel cannot hold the link that -l looks for. PyTorch has loaded these before it loads an extension.
    for (const fs::path& library : os::list_directory(wheel / "lib")) {
      const std::string name = library.filename();
      if (const auto at = name.find(".so."); names && at != std::string::npos)
        os::write_planned({*names / name.substr(0, at + 3), library, true});
    }
  }
  if (names) append_to_path(environment, "LIBRARY_PATH", *names);
}

}  // namespace shim::store
