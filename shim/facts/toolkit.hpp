#pragma once

#include "base/path.hpp"
#include "base/text.hpp"
#include "base/version.hpp"
#include "command/command.hpp"
#include "targets/support.hpp"

namespace shim::inline facts {

/// What a toolkit said about itself. An nvcc that does not answer leaves the facts empty.
struct Toolkit {
  fs::path nvcc;                     ///< free of links
  bool is_wrapper = false;           ///< a script that stands for nvcc
  EnvironmentChanges wrapper_guard;  ///< for a call of that, which may run whatever `nvcc` is on PATH
  Version version;

  fs::path bin;                     ///< where nvcc itself and its tools are
  fs::path root;                    ///< nvcc's TOP; empty where it reports none
  fs::path include;                 ///< holds cuda_runtime.h
  fs::path libraries;               ///< where nvcc looks for libcudart; it need not exist
  fs::path libdevice;               ///< the directory
  std::vector<fs::path> tool_path;  ///< what nvcc puts before PATH for its steps

  std::optional<fs::path> stored_prefix;  ///< of one that the shim has installed

  /// nvcc misses libraries in its own tree, as in NVIDIA's wheels, and so must take a mirror for its root.
  bool needs_mirror_as_root = false;

  Support support;
  Arch default_arch;

  std::string default_compiler = "gcc";  ///< without -ccbin; a profile or a script may name another
  fs::path compiler_directory;           ///< the profile's compiler-bindir, where a bare name is looked for
  int newest_gcc = 0;                    ///< the major version; 0 if there is no known limit
  int newest_clang = 0;

  std::string short_options;  ///< those in --help, each between spaces
  Strings error_kinds;        ///< the values of nvcc's own -Werror

  bool lists_option(std::string_view short_name) const {
    return has_substring(short_options, cat(' ', short_name, ' '));
  }
};

struct HostCompiler {
  enum class Family { gcc, clang, other };

  fs::path path;
  Family family = Family::other;  ///< `other` also for one that does not compile C++
  int major = 0;
  std::string processor = {};  ///< that it generates code for, such as x86_64
};

/// "GCC 12 (/usr/bin/g++)"
std::string to_string(const HostCompiler& compiler);

/// Whether a file name is one of a native GCC or Clang, such as g++-15, gcc14 or clang++.
bool is_native_compiler_name(const std::string& name);

/// Whether the toolkit's own check lets it pass. One that the shim cannot judge is left for nvcc to judge.
bool accepts(const Toolkit& toolkit, const HostCompiler& compiler);

/// "GCC up to 15 or Clang up to 20"
std::string describe_accepted(const Toolkit& toolkit);

/// A name less its version: g++-15 (Debian) and g++15 (Fedora) both give g++.
std::string_view unversioned(std::string_view name);

/// A call of the toolkit's own nvcc that the user's NVCC_* variables do not affect.
Invocation pristine_call(const Toolkit& toolkit, const Strings& arguments);

/// Where the toolkit's libraries really are.
fs::path library_directory(const Toolkit& toolkit);

/// What nvcc would run for this command.
std::string host_compiler_name(const Command& command, const Toolkit& toolkit);

struct InstalledTorch {
  fs::path directory;
  std::string release;  ///< such as 2.11.0
  Version cuda;         ///< that it was built with
};

}  // namespace shim::inline facts
