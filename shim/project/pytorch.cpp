#include "project/pytorch.hpp"

#include "base/error.hpp"
#include "command/nvcc_parser.hpp"
#include "cures/overlay.hpp"
#include "gather/discovery.hpp"
#include "gather/host_compiler.hpp"
#include "gather/machine.hpp"
#include "os/environment.hpp"
#include "passes/host_flags.hpp"

namespace shim::project {
namespace {

constexpr const char* kArchListVariable = "TORCH_CUDA_ARCH_LIST";
/// The value that the shim gave it, by which a later `run` or `env` tells it from the user's.
constexpr const char* kOwnArchListVariable = "NVCC_SHIM_TORCH_LIST";

bool user_has_arch_list() {
  const std::string list = os::variable(kArchListVariable);
  return !list.empty() && list != os::variable(kOwnArchListVariable);
}

/// What a compile for this machine would build, if the policy has a say in that.
std::string arch_list_of(const gather::Setup& setup) {
  const auto& targets = setup.policy.targets;
  const gather::ThisMachine machine(setup.toolkit);
  if (setup.toolkit.support.empty()) return {};
  if (targets.only.value.empty() && (targets.native.value.empty() || !machine.gpus().empty())) return {};
  Policy policy = load_policy({});
  policy.targets = targets;
  policy.host.compiler.value.mode = Choice<std::string>::keep;
  if (targets.only.value.empty()) policy.targets.only = targets.native;
  try {
    const Command compile = parse_call({{"-c", "any.cu", "-arch=all"}}, {});
    const Images images = passes::rewrite(compile, setup.toolkit, policy, machine).images_after;
    return format_target_list(fit_to_format(images, "torch", setup.toolkit.support), "torch");
  } catch (const Error&) {
    return {};  // a build that compiles will be told, and any other need not stop
  }
}

/// PyTorch refuses a C++ compiler that is too new for CUDA, though nvcc will get another.
bool replaces_cxx_compiler(const gather::Setup& setup) {
  const auto& choice = setup.policy.host.compiler.value;
  if (choice.mode == choice.keep) return false;
  const auto path = os::find_program(os::variable("CXX").empty() ? "c++" : os::variable("CXX"));
  const auto compiler = path ? gather::identify_compiler(*path, setup.toolkit) : std::nullopt;
  return compiler && !accepts(setup.toolkit, *compiler);
}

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

Strings hardening_in_environment() {
  const std::string flags =
      cat(os::variable("CXXFLAGS").empty() ? os::variable("CFLAGS") : os::variable("CXXFLAGS"), ' ',
          os::variable("CPPFLAGS"));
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
    if (argument.is("define-macro") || argument.is("undefine-macro"))
      subjects.emplace_back(macro_name(argument.value));
    if (argument.is("optimize")) subjects.emplace_back("-O");
    for (const std::string& word : passes::host_words(argument)) {
      for (const std::string_view part : split(word, word.starts_with("-Wp,") ? "," : ""))
        subjects.push_back(part.starts_with("-O") ? "-O" : subject_of(part));
    }
  }
  return subjects;
}

bool is_for_extension(const Command& command) {
  return std::ranges::any_of(command.arguments, [](const Argument& argument) {
    return argument.is("define-macro") && macro_name(argument.value) == "TORCH_EXTENSION_NAME";
  });
}

/// libstdc++'s assertions call a host function, so device code that uses std::array would not compile.
void keep_assertions_off_device(passes::Change& change, const Toolkit& toolkit) {
  const auto root = gather::ThisMachine(toolkit).overlay_root();
  if (!root) return;
  cures::Overlay overlay = cures::plan_overlay(
      *root, {{"host_assertions.h", "#ifdef __CUDA_ARCH__\n#undef _GLIBCXX_ASSERTIONS\n#endif\n"}});
  // nvcc's own -include would come after cuda_runtime.h, which has read the macro by then.
  change.additions.push_back(passes::for_host_compiler(cat("-include", overlay.files[0].path)));
  change.files = std::move(overlay.files);
}

std::optional<gather::InstalledTorch> torch_of(const BuildCommand& build) {
  constexpr std::string_view kOtherTools[] = {"make",  "gmake",     "cmake", "ninja",
                                              "meson", "configure", "nvcc"};
  if (contains(kOtherTools, fs::path(build.program()).filename().native())) return std::nullopt;
  return gather::find_torch(build.program());
}

}  // namespace

EnvironmentChanges variables_for_pytorch(const gather::Setup& setup) {
  EnvironmentChanges changes;
  if (replaces_cxx_compiler(setup)) changes["TORCH_DONT_CHECK_COMPILER_ABI"] = "1";
  if (user_has_arch_list()) return changes;
  const std::string list = arch_list_of(setup);
  if (list.empty() && os::variable(kArchListVariable).empty()) return changes;
  for (const char* name : {kArchListVariable, kOwnArchListVariable})
    changes[name] = list.empty() ? std::nullopt : std::optional(list);
  return changes;
}

passes::Change harden_extension(const passes::Rewrite& rewrite, const gather::Setup& setup) {
  const Command& command = rewrite.command;
  const auto& [mode, place] = setup.policy.host.flags;
  if (mode == HostFlags::keep || rewrite.work.cuda_sources == 0 || !is_for_extension(command)) return {};
  passes::Change change{"host.flags", place,
                        "setuptools gives the hardening in CXXFLAGS and CPPFLAGS only to the host compiler"};
  const Strings decided = subjects_in(command);
  bool is_fortified = false;
  for (const std::string& flag : hardening_in_environment()) {
    if (contains(decided, subject_of(flag))) continue;
    change.additions.push_back(passes::for_host_compiler(flag));
    is_fortified |= flag.starts_with("-D_FORTIFY_SOURCE");
    if (flag.starts_with("-D_GLIBCXX_ASSERTIONS")) keep_assertions_off_device(change, setup.toolkit);
  }
  // Without optimisation, which nvcc leaves off for host code, glibc fortifies nothing.
  if (is_fortified && !contains(decided, "-O")) change.additions.push_back(passes::for_host_compiler("-O2"));
  return change;
}

std::optional<ToolkitMismatch> find_mismatch(const gather::InstalledTorch& torch, const Toolkit& toolkit) {
  if (toolkit.support.empty() || torch.cuda.major == toolkit.version.major) return std::nullopt;
  ToolkitMismatch mismatch{
      cat("PyTorch ", torch.release, " (", torch.directory, ") is built for CUDA ", torch.cuda,
          ", and refuses to build an extension with CUDA ", toolkit.version),
      cat("install a CUDA ", torch.cuda.major, " toolkit, or a PyTorch for CUDA ", toolkit.version.major)};
  std::optional<Toolkit> best;
  for (const Toolkit& other : gather::installed_toolkits()) {
    const auto distance = [&torch](const Toolkit& one) {
      return std::abs(one.version.minor - torch.cuda.minor);
    };
    if (other.version.major == torch.cuda.major && (!best || distance(other) < distance(*best))) best = other;
  }
  if (best)
    mismatch.cure =
        cat("CUDA ", best->version, " is installed: add --toolkit ", best->nvcc.parent_path().parent_path());
  return mismatch;
}

std::string warning_for_pytorch(const BuildCommand& build, const gather::Setup& setup) {
  const auto torch = torch_of(build);
  const auto mismatch = torch ? find_mismatch(*torch, setup.toolkit) : std::nullopt;
  return mismatch ? cat("warning: ", mismatch->finding, "; ", mismatch->cure) : "";
}

std::string advice_for_pytorch(const BuildCommand& build, const gather::Setup& setup) {
  if (user_has_arch_list() || !torch_of(build) || !arch_list_of(setup).empty() ||
      !gather::local_gpus(setup.toolkit).empty())
    return {};
  return cat(
      "there is no GPU here, so PyTorch cannot tell what to build an extension for, and stops with an "
      "IndexError; ",
      "name your GPUs, as in --set targets.native=8.6 or ", kArchListVariable, "=8.6");
}

}  // namespace shim::project
