#include "gather/toolkit.hpp"

#include "gather/discovery.hpp"
#include "gather/host_compiler.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"
#include "os/probe_cache.hpp"

// The probe boils nvcc's answers down to lines of "name=value", which are what the cache keeps.

namespace shim::gather {
namespace {

/// The values that --help lists as allowed for an option.
Strings allowed_values(std::string_view help, std::string_view long_name) {
  const auto section = help.find(cat("\n--", long_name, ' '));
  if (section == std::string_view::npos) return {};
  const auto list = text_after(help.substr(section), "Allowed values for this option:", ".");
  const auto values = split(list, "', \t\n");
  return {values.begin(), values.end()};
}

std::string short_options_in(std::string_view help) {
  std::string names = " ";
  for (const std::string_view line : split(help, "\n")) {
    if (line.starts_with("--")) names += cat(text_after(line, "(-", ")"), ' ');
  }
  return names;
}

std::string limits_in(std::string_view host_config) {
  const auto clang_error = host_config.find("#error -- unsupported clang version");
  const auto clang_condition = host_config.rfind("#if", clang_error);
  int first_refused_clang = 1;
  if (clang_error != std::string_view::npos && clang_condition != std::string_view::npos) {
    const auto bound = text_after(host_config.substr(clang_condition), "__clang_major__ >=", ")\n");
    first_refused_clang = parse_count(trim(bound)).value_or(1);
  }
  return cat("gcc=", text_after(host_config, "#if __GNUC__ > ", " \r\n"), "\nclang=", first_refused_clang - 1,
             '\n');
}

std::string setting(std::string_view dry_run, std::string_view name) {
  return std::string(text_after(dry_run, cat("#$ ", name, '='), "\n"));
}

struct DryRun {
  std::string text;
  std::string default_compiler = "gcc";
  bool is_reliable = false;  ///< and not shaped by a failure that may pass
};

/// The program of the step that preprocesses, which nvcc spells as `gcc` or `"/usr/bin"/gcc`.
std::string compiler_in(std::string_view dry_run) {
  const std::string_view before = dry_run.substr(0, dry_run.rfind(" -E -x c++"));
  const std::string_view step = text_after(before.substr(before.rfind('\n') + 1), "#$ ", "\n");
  const auto end = step.find(' ', step.starts_with('"') ? step.find('"', 1) : 0);
  return replace_all(std::string(step.substr(0, end)), "\"", "");
}

/// nvcc shows its settings only once it has found a host compiler, though any will do.
std::optional<DryRun> dry_run_of(const Toolkit& toolkit) {
  const Invocation plain = pristine_call(toolkit, {"--dryrun", "-E", "-x", "cu", "/dev/null"});
  if (const os::Captured answer = os::capture(plain); answer.status == 0)
    return DryRun{answer.output, compiler_in(answer.output), true};
  for (const HostCompiler& compiler : installed_compilers(toolkit)) {
    Invocation pinned = plain;
    pinned.argv.insert(pinned.argv.end(), {"-ccbin", compiler.path});
    const os::Captured answer = os::capture(pinned);
    if (answer.status != 0) continue;
    const fs::path gcc = fs::path(setting(answer.output, "compiler-bindir")) / "gcc";
    return DryRun{answer.output, gcc, !os::find_program(gcc)};
  }
  return std::nullopt;
}

/// With no host compiler at all: enough to make a mirror, and to say which compiler to install.
fs::path guess_root(const Toolkit& toolkit) {
  if (toolkit.is_wrapper) return {};
  const fs::path prefix = toolkit.nvcc.parent_path().parent_path();
  std::vector<fs::path> roots = os::list_directory(prefix / "targets");
  roots.insert(roots.begin(), prefix);
  const auto root =
      std::ranges::find_if(roots, [](const fs::path& one) { return os::path_exists(one / "include/crt"); });
  return root != roots.end() ? *root : fs::path();
}

/// The last -L of nvcc's LIBRARIES; the one before it is for stubs.
fs::path last_library_path(std::string_view libraries) {
  const auto last = libraries.rfind("-L");
  if (last == std::string_view::npos) return {};
  const bool is_quoted = last > 0 && libraries[last - 1] == '"';
  return os::real_path(text_after(libraries.substr(last), "-L", is_quoted ? "\"" : " "));
}

os::Finding interrogate(const Toolkit& toolkit) {
  const os::Captured banner = os::capture(pristine_call(toolkit, {"--version"}));
  const os::Captured help = os::capture(pristine_call(toolkit, {"--help"}));
  if (banner.status != 0 || help.status != 0) return {};  // perhaps only for now

  const auto answer = dry_run_of(toolkit);
  const std::string dry_run = answer ? answer->text : cat("#$ TOP=", guess_root(toolkit));
  const std::string here = setting(dry_run, "_HERE_");
  const std::string top = setting(dry_run, "TOP");
  const fs::path bin = here.empty() ? toolkit.nvcc.parent_path() : os::real_path(here);
  const fs::path root = top.empty() ? fs::path() : os::real_path(top);
  fs::path include = text_after(setting(dry_run, "INCLUDES"), "\"-I", "\"");
  if (include.empty()) include = root.empty() ? "/usr/include" : root / "include";
  const fs::path host_config = include / "crt/host_config.h";

  std::string tool_path = setting(dry_run, "PATH");
  if (const std::string own = os::variable("PATH"); tool_path.ends_with(own))
    tool_path.resize(tool_path.size() - own.size());

  const auto limits = os::read_file(host_config);
  std::vector<fs::path> sources;  // a guess is not kept
  if (answer && answer->is_reliable && (limits || !os::path_exists(host_config))) {
    // By nvcc's own spelling, so that a link such as /usr/local/cuda is seen to move.
    const fs::path home = here.empty() ? bin : fs::absolute(here);
    sources = {home / "nvcc", home / "nvcc.profile", host_config};
  }
  return {cat("\nversion=", text_after(banner.output, "release ", ",\n"), "\nbin=", bin, "\nroot=", root,
              "\ninclude=", os::real_path(include),
              "\nlibraries=", last_library_path(setting(dry_run, "LIBRARIES")),
              "\nlibdevice=", setting(dry_run, "NVVMIR_LIBRARY_DIR"), "\ntool_path=", tool_path,
              "\ncompiler=", answer ? answer->default_compiler : "",
              "\ncompiler_directory=", setting(dry_run, "compiler-bindir"),
              "\ntargets=", join(allowed_values(help.output, "gpu-code"), " "), "\ndefault=",
              text_after(dry_run, "-D__CUDA_ARCH_LIST__=", " ,"), "\noptions=", short_options_in(help.output),
              "\nerror_kinds=", join(allowed_values(help.output, "Werror"), " "), '\n',
              limits_in(limits.value_or(""))),
          sources};
}

}  // namespace

Toolkit probe_toolkit(const fs::path& nvcc) {
  Toolkit toolkit;
  toolkit.nvcc = nvcc;
  if (nvcc.native() == kNoNvcc) {
    toolkit.bin = toolkit.include = toolkit.libraries = nvcc / "none";
    return toolkit;
  }
  toolkit.is_wrapper = is_wrapper(nvcc);
  if (toolkit.is_wrapper) toolkit.wrapper_guard = guard_against_loop(nvcc);
  if (const fs::path prefix = nvcc.parent_path().parent_path();
      prefix.is_absolute() && os::path_exists(prefix / kLockFile))
    toolkit.stored_prefix = prefix;
  // A wrapper need not be a script.
  const std::string question =
      cat("the toolkit ", toolkit.is_wrapper ? cat(os::variable("CUDA_HOME"), '\n', os::variable("CUDA_PATH"),
                                                   '\n', os::variable("PATH"))
                                             : "");
  const std::string facts = os::cached_about({nvcc}, question, [&] { return interrogate(toolkit); });
  const auto fact = [&](std::string_view name) { return text_after(facts, cat('\n', name, '='), "\n"); };

  toolkit.version = parse_version(fact("version")).value_or(Version());
  toolkit.bin = fact("bin").empty() ? nvcc.parent_path() : fact("bin");
  toolkit.root = fact("root");
  toolkit.include = fact("include");
  toolkit.libraries = fact("libraries");
  toolkit.libdevice = fact("libdevice");
  for (const auto directory : split(fact("tool_path"), ":")) toolkit.tool_path.emplace_back(directory);

  toolkit.needs_mirror_as_root = !toolkit.is_wrapper && toolkit.root == toolkit.bin.parent_path() &&
                                 !os::path_exists(toolkit.root / "lib64") &&
                                 !os::path_exists(toolkit.root / "lib/libcudart.so") &&
                                 os::path_exists(toolkit.root / "lib/libcudart_static.a");

  std::vector<Arch> archs;
  for (const auto name : split(fact("targets"), " ")) {
    if (const auto image = parse_image(name); image && image->code == Code::cubin)
      archs.push_back(image->arch);
  }
  toolkit.support = Support(std::move(archs));
  toolkit.default_arch = {{parse_count(fact("default")).value_or(0) / 10}};
  if (!toolkit.support.empty() && !toolkit.support.has(toolkit.default_arch)) {
    toolkit.default_arch = toolkit.support.lowest();
  }

  if (!fact("compiler").empty()) toolkit.default_compiler = fact("compiler");
  toolkit.compiler_directory = fact("compiler_directory");
  toolkit.newest_gcc = parse_count(fact("gcc")).value_or(0);
  toolkit.newest_clang = parse_count(fact("clang")).value_or(0);
  toolkit.short_options = fact("options");
  for (const auto kind : split(fact("error_kinds"), " ")) toolkit.error_kinds.emplace_back(kind);
  return toolkit;
}

}  // namespace shim::gather
