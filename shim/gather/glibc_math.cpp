#include "gather/glibc_math.hpp"

#include "command/nvcc_words.hpp"
#include "gather/host_compiler.hpp"
#include "os/child.hpp"
#include "os/probe_cache.hpp"

namespace shim::gather {
namespace {

constexpr const char* kGlibcHeader = "bits/mathcalls.h";

/// Most directories hold no C library, and leaving them out lets all projects share one trial.
Strings without_idle_directories(const Strings& flags) {
  constexpr std::string_view kSystem = "-isystem";
  Strings kept;
  for (const std::string& flag : flags) {
    if (!flag.starts_with(kSystem)) {
      kept.push_back(flag);
    } else if (const fs::path directory = flag.substr(kSystem.size());
               os::path_exists(directory / kGlibcHeader) || os::path_exists(directory / "features.h")) {
      kept.push_back(cat(kSystem, fs::absolute(directory)));
    }
  }
  return kept;
}

/// From the line markers of preprocessed text.
std::vector<fs::path> math_headers_in(std::string_view preprocessed) {
  std::vector<fs::path> headers;
  for (const std::string_view line : split(preprocessed, "\n")) {
    const std::string_view name = line.starts_with("# ") ? text_after(line, "\"", "\"") : "";
    if (name.ends_with(kGlibcHeader) && !contains(headers, fs::absolute(name)))
      headers.push_back(fs::absolute(name));
  }
  return headers;
}

/// None if the trial fails for another reason, which may pass.
std::optional<Strings> functions_refused_by_nvcc(const Toolkit& toolkit, const HostCompiler& compiler,
                                                 const Strings& flags) {
  Strings arguments = {"-allow-unsupported-compiler",
                       "-ccbin",
                       compiler.path,
                       "-ptx",
                       "-x",
                       "cu",
                       "/dev/null",
                       "-o",
                       "/dev/null"};
  for (const std::string& flag : flags)
    arguments.insert(arguments.end(), {"-Xcompiler", quote_host_word(flag)});
  const os::Captured trial = os::capture(pristine_call(toolkit, arguments));
  Strings functions;
  for (const std::string_view line : split(trial.output, "\n")) {
    const auto name =
        text_after(line, "exception specification is incompatible with that of previous function \"", "\"");
    if (!name.empty() && !contains(functions, name)) functions.emplace_back(name);
  }
  const bool has_listed_all =
      !functions.empty() && has_substring(trial.output, " detected in the compilation");
  return trial.status == 0 || has_listed_all ? std::optional(functions) : std::nullopt;
}

os::Finding find_clash(const Toolkit& toolkit, const HostCompiler& compiler, const Strings& flags) {
  Invocation preprocess{{compiler.path, "-E", "-x", "c++", "-nostdinc++", "-include", "math.h", "/dev/null"}};
  preprocess.argv.insert(preprocess.argv.end(), flags.begin(), flags.end());
  const auto [status, declarations] = os::capture(preprocess);
  if (status != 0) return {};

  os::Finding finding{"", math_headers_in(declarations)};
  finding.sources.push_back(toolkit.include / "crt/math_functions.h");
  // nvcc takes twenty times as long as the preprocessor, so it is asked only about a glibc that has the
  // names.
  if (has_substring(declarations, "cospi") || has_substring(declarations, "sinpi") ||
      has_substring(declarations, "rsqrt")) {
    const auto functions = functions_refused_by_nvcc(toolkit, compiler, flags);
    if (!functions) return {};
    finding.text = join(*functions, " ");
  }
  return finding;
}

}  // namespace

Strings clashing_math_functions(const Toolkit& toolkit, const HostCompiler& compiler,
                                const Strings& header_flags) {
  const Strings flags = without_idle_directories(header_flags);
  const std::string question = cat("math with ", compiler, ' ', join(flags, " "), " in ",
                                   header_search_variables(), " and ", toolkit.include);
  const std::string names = os::cached_about({toolkit.nvcc, compiler.path}, question,
                                             [&] { return find_clash(toolkit, compiler, flags); });
  const auto functions = split(names, " ");
  return {functions.begin(), functions.end()};
}

}  // namespace shim::gather
