// What a PyTorch extension needs from the start: the string ABI of PyTorch's libraries, and for its .cu files
// a distro's hardening.

#include "passes/torch.hpp"

#include <array>

#include "cures/overlay.hpp"
#include "facts/change.hpp"
#include "facts/libraries.hpp"
#include "passes/host_flags.hpp"
#include "passes/passes.hpp"

namespace shim::passes {
namespace {

/// Those that leave the meaning of correct code alone.
constexpr const char* kHardeningFlags[] = {"-[DU]_FORTIFY_SOURCE*",
                                           "-D_GLIBCXX_ASSERTIONS*",
                                           "-fstack-protector*",
                                           "-fstack-clash-protection",
                                           "-fcf-protection*",
                                           "-mbranch-protection=*",
                                           "-fno-plt",
                                           "-ftrivial-auto-var-init=*",
                                           "-fzero-call-used-regs=*",
                                           "-fno-omit-frame-pointer",
                                           "-mno-omit-leaf-frame-pointer",
                                           "-fasynchronous-unwind-tables",
                                           "-Wformat",
                                           "-Werror=format-security",
                                           "-specs=*hardened*",
                                           "-f*-prefix-map=*"};

Strings hardening_in_environment(const Call& call) {
  const std::string flags = cat(call.facts->variable("CXXFLAGS").empty() ? call.facts->variable("CFLAGS")
                                                                         : call.facts->variable("CXXFLAGS"),
                                ' ', call.facts->variable("CPPFLAGS"));
  Strings found;
  for (const std::string_view word : split(flags, " \t\n")) {
    for (const std::string_view part : split(word, word.starts_with("-Wp,") ? "," : "")) {
      const std::string flag(part);
      const auto fits = [&flag](const char* pattern) { return matches_glob(pattern, flag); };
      if (std::ranges::any_of(kHardeningFlags, fits)) found.push_back(flag);
    }
  }
  return found;
}

/// What a flag is about, whichever way it decides: stack-protector for -fno-stack-protector.
std::string subject_of(std::string_view flag) {
  if (has_substring(flag, "-prefix-map=")) return std::string(flag);
  flag = flag.substr(std::min<std::size_t>(2, flag.size()));
  if (flag.starts_with("no-")) flag.remove_prefix(3);
  return std::string(
      flag.substr(0, flag.starts_with("stack-protector") ? flag.find('-', 6) : flag.find('=')));
}

Strings subjects_in(const Command& command) {
  Strings subjects;
  for (const Argument& argument : command.arguments) {
    if (argument.is(Meaning::define) || argument.is(Meaning::undefine))
      subjects.emplace_back(macro_name(argument.value));
    if (argument.is("optimize")) subjects.emplace_back("-O");
    for (const std::string& word : host_words(argument)) {
      for (const std::string_view part : split(word, word.starts_with("-Wp,") ? "," : ""))
        subjects.push_back(part.starts_with("-O") ? "-O" : subject_of(part));
    }
  }
  return subjects;
}

/// libstdc++'s assertions call a host function, so device code that uses std::array would not compile.
void keep_assertions_off_device(Change& change, const Call& call) {
  const auto root = call.facts->directory(Area::overlays);
  if (!root) return;
  cures::Overlay overlay = cures::plan_overlay(
      *root, {{"host_assertions.h", "#ifdef __CUDA_ARCH__\n#undef _GLIBCXX_ASSERTIONS\n#endif\n"}});
  // nvcc's own -include would come after cuda_runtime.h, which has read the macro by then.
  change.additions.push_back(for_host_compiler(cat("-include", overlay.files[0].path)));
  change.files = std::move(overlay.files);
}

constexpr std::string_view kAbiMacro = "_GLIBCXX_USE_CXX11_ABI";

/// The value of that macro in the PyTorch on the include path, as a function that takes a string shows it.
std::optional<std::string> abi_of_torch(const Call& call) {
  for (const SearchEntry& entry : include_path(call.command)) {
    if (!call.facts->status_of(entry.path / "c10/util/Exception.h")) continue;
    const Strings symbols = call.facts->exports_of(entry.path / "../lib/libc10.so", "_ZN3c105ErrorC");
    // A cure's directory has that header too.
    if (!symbols.empty()) return has_substring(join(symbols, " "), "__cxx11") ? "1" : "0";
  }
  return std::nullopt;
}

}  // namespace

bool is_for_extension(const Command& command) {
  return std::ranges::any_of(command.arguments, [](const Argument& argument) {
    return argument.is(Meaning::define) && macro_name(argument.value) == "TORCH_EXTENSION_NAME";
  });
}

Change match_torch_abi(const Call& call) {
  const auto& [compat, place] = call.policy().compat;
  const auto chooses_abi = [](const Argument& argument) {
    return argument.is(Meaning::define) && macro_name(argument.value) == kAbiMacro;
  };
  const Arguments& arguments = call.command.arguments;
  const bool is_off = !compat.on_failure && compat.listed.empty();
  if (is_off || call.is_probe() || std::ranges::none_of(arguments, chooses_abi)) return {};
  const auto abi = abi_of_torch(call);
  if (!abi) return {};
  Change change{"compat", place, "a module with another string ABI than PyTorch's cannot be imported"};
  const std::string wrong = cat(kAbiMacro, '=', *abi == "1" ? '0' : '1');
  const std::string right = cat(kAbiMacro, '=', *abi);
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (!chooses_abi(arguments[i]) || arguments[i].value != wrong) continue;
    change.edits.push_back({i, {call.command.spell(Meaning::define, right)}});
    change.note = cat("this PyTorch is built with ", right, "; using that in place of the project's ", wrong);
  }
  return change;
}

Change harden_extension(const Call& call) {
  const Command& command = call.command;
  const auto& [mode, place] = call.policy().host.flags;
  if (mode == HostFlags::keep || call.work.cuda_sources == 0 || !is_for_extension(command)) return {};
  Change change{"host.flags", place,
                "setuptools gives the hardening in CXXFLAGS and CPPFLAGS only to the host compiler"};
  const Strings decided = subjects_in(command);
  bool is_fortified = false;
  for (const std::string& flag : hardening_in_environment(call)) {
    if (contains(decided, subject_of(flag))) continue;
    change.additions.push_back(for_host_compiler(flag));
    is_fortified |= flag.starts_with("-D_FORTIFY_SOURCE");
    if (flag.starts_with("-D_GLIBCXX_ASSERTIONS")) keep_assertions_off_device(change, call);
  }
  // Without optimisation, which nvcc leaves off for host code, glibc fortifies nothing.
  if (is_fortified && !contains(decided, "-O")) change.additions.push_back(for_host_compiler("-O2"));
  return change;
}

}  // namespace shim::passes
