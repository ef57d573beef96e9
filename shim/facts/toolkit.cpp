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

Invocation pristine_call(const Toolkit& toolkit, const Strings& arguments) {
  Invocation call{{toolkit.nvcc}, toolkit.wrapper_guard};
  // nvcc.profile adds to the last two, which Makefiles export for their own ends.
  for (const char* name : {kPrependVariable, kAppendVariable, kCcbinVariable, "INCLUDES", "LIBRARIES"})
    call.environment[name] = std::nullopt;
  call.argv.insert(call.argv.end(), arguments.begin(), arguments.end());
  return call;
}

fs::path library_directory(const Toolkit& toolkit) {
  return toolkit.needs_mirror_as_root ? toolkit.root / "lib" : toolkit.libraries;
}

std::string host_compiler_name(const Command& command, const Toolkit& toolkit) {
  constexpr Version kFirstToReadVariable{12, 5};
  const Argument* ccbin = command.last("compiler-bindir");
  const bool is_ignored = ccbin != nullptr && ccbin->origin.source == Origin::Source::ccbin_variable &&
                          toolkit.version < kFirstToReadVariable;
  const bool uses_profile = !command.has("dont-use-profile");
  if (ccbin == nullptr || is_ignored) return uses_profile ? toolkit.default_compiler : "gcc";
  return uses_profile && !contains(ccbin->value, '/') ? (toolkit.compiler_directory / ccbin->value).native()
                                                      : ccbin->value;
}

}  // namespace shim::inline facts
