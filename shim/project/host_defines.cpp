#include "project/host_defines.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "gather/mirror_record.hpp"
#include "hook/protocol.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace shim::project {
namespace {

using Defines = decltype(Policy::defines);

/// The header's defines, one a line, under a heading.
constexpr const char* kDefinesList = ".nvcc-shim/defines";
constexpr std::string_view kDefinesHeading = "nvcc-shim defines 1\n";
constexpr std::string_view kByline =
    "/* Written by nvcc-shim: the policy's defines, for compiles that it does not see. */\n";

/// What -D would do, unless the command line has defined the name already.
std::string directives_for(std::string_view definition) {
  definition = definition.substr(0, definition.find_first_of("\r\n"));
  const auto equals = definition.find('=');
  const std::string_view body = equals == std::string_view::npos ? "1" : definition.substr(equals + 1);
  // The empty line is for a final backslash to swallow.
  return cat("#ifndef ", macro_name(definition), "\n#define ", definition.substr(0, equals), ' ', body,
             "\n\n#endif\n");
}

std::string list_of(const Defines& defines) {
  return cat(kDefinesHeading, join(defines, "\n", [](const auto& define) { return define.value; }));
}

std::optional<gather::Setup> with_mirror_named_in(const Strings& words, const gather::Setup& setup) {
  if (setup.mirror && *setup.mirror != os::variable(hook::kMirrorVariable)) return std::nullopt;
  for (const std::string& word : words) {
    const auto mirror = mirror_of_header(word);
    if (!mirror || mirror == setup.mirror || !gather::is_mirror(*mirror)) continue;
    Layers layers = gather::gather_layers({}, mirror);
    Policy policy = load_policy(layers);
    return gather::Setup{std::move(layers), std::move(policy), setup.toolkit, setup.nvcc, mirror};
  }
  return std::nullopt;
}

/// None if every header is current.
std::optional<Defines> defines_of_stale_headers(const gather::Setup& setup) {
  Defines defines;
  bool is_stale = false;
  for (const fs::path& mirror : gather::mirrors_in_force(setup.mirror)) {
    const std::string list = os::read_file(mirror / kDefinesList).value_or("");
    if (!list.starts_with(kDefinesHeading)) return std::nullopt;
    is_stale |= list != list_of(setup.policy.defines) &&
                list != list_of(load_policy(gather::read_mirror_layers(mirror)).defines);
    for (const std::string_view line : split(std::string_view(list).substr(kDefinesHeading.size()), "\n")) {
      std::erase_if(defines,
                    [line](const auto& earlier) { return macro_name(earlier.value) == macro_name(line); });
      defines.push_back({std::string(line), {cat("the mirror ", mirror)}});
    }
  }
  return is_stale ? std::optional(defines) : std::nullopt;
}

}  // namespace

void write_host_defines(const fs::path& mirror, const Policy& policy) {
  os::write_if_different(mirror / kHostDefinesHeader,
                         cat(kByline, join(policy.defines, "",
                                           [](const auto& define) { return directives_for(define.value); })));
  fs::create_directories(mirror / kHostDefinesDirectory);
  // The defines come before the pragma: `gcc -E` would break a line at each macro of a system header.
  os::write_if_different(
      mirror / kHostDefinesDirectory / "stdc-predef.h",
      cat(kByline,
          "#if !defined __NVCC__ && !defined __CUDA_ARCH_LIST__ && !defined _STDC_PREDEF_H\n"
          "#include \"../defines.h\"\n#endif\n#pragma GCC system_header\n"
          "#if __has_include_next(<stdc-predef.h>)\n#include_next <stdc-predef.h>\n#endif\n"));
  os::write_if_different(mirror / kDefinesList, list_of(policy.defines));
}

bool is_stable_mirror(const fs::path& mirror) {
  struct stat status {};
  return stat((mirror / kDefinesList).c_str(), &status) == 0 && status.st_uid == geteuid() &&
         access((mirror / gather::kRecordDirectory).c_str(), W_OK) == 0;
}

std::optional<fs::path> mirror_of_header(std::string_view path) {
  if (!path.starts_with('/') || !path.ends_with(kHostDefinesHeader)) return std::nullopt;
  return fs::path(path).parent_path().parent_path();
}

EnvironmentChanges without_host_defines() {
  const std::string path = os::variable(kHostDefinesVariable);
  const auto found = path.find(kHostDefinesDirectory);
  if (found == std::string::npos) return {};
  const std::size_t start = path.rfind(':', found) + 1;
  const std::size_t end = path.find(':', found);
  const std::string rest = end == std::string::npos ? path.substr(0, std::max<std::size_t>(start, 1) - 1)
                                                    : path.substr(0, start) + path.substr(end + 1);
  return {{kHostDefinesVariable, rest.empty() ? std::nullopt : std::optional(rest)}};
}

std::optional<CallSetup> setup_for_call(const Strings& words, const gather::Setup& setup) {
  const std::optional<gather::Setup> of_tree = with_mirror_named_in(words, setup);
  const gather::Setup& live = of_tree ? *of_tree : setup;
  auto held = os::variable(hook::kRunVariable).empty() ? defines_of_stale_headers(live) : std::nullopt;
  if (!held) return of_tree ? std::optional(CallSetup{*of_tree}) : std::nullopt;
  CallSetup result{
      live,
      "warning: the policy's defines were edited, and host files cannot follow; all files keep the old "
      "ones until you build under 'nvcc-shim run' or evaluate 'nvcc-shim env' again"};
  result.setup.policy.defines = std::move(*held);
  return result;
}

}  // namespace shim::project
