#include "facts/toolkit.hpp"

namespace shim::inline facts {

std::string_view unversioned(std::string_view name) {
  return name.substr(0, name.find_last_not_of("-.0123456789") + 1);
}

std::string to_string(const HostCompiler& compiler) {
  if (compiler.family == HostCompiler::Family::other) return compiler.path;
  return cat(compiler.family == HostCompiler::Family::gcc ? "GCC " : "Clang ", compiler.major, " (",
             compiler.path, ')');
}

bool is_native_compiler_name(const std::string& name) {
  constexpr std::string_view kNames[] = {"gcc", "g++", "clang",    "clang++",
                                         "cc",  "c++", "cuda-gcc", "cuda-g++"};
  return contains(kNames, unversioned(name));
}

bool accepts(const Toolkit& toolkit, const HostCompiler& compiler) {
  const int newest = compiler.family == HostCompiler::Family::gcc ? toolkit.newest_gcc : toolkit.newest_clang;
  return compiler.family == HostCompiler::Family::other || newest == 0 || compiler.major <= newest;
}

std::string describe_accepted(const Toolkit& toolkit) {
  return cat("GCC up to ", toolkit.newest_gcc, " or Clang up to ", toolkit.newest_clang);
}

}  // namespace shim::inline facts
