#include "project/host_defines.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "facts/mirror_layout.hpp"
#include "gather/mirror_record.hpp"
#include "hook/protocol.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace shim::project {
namespace {

using Defines = decltype(Policy::defines);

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

void hold_back_defines(gather::Setup& setup) {
  auto held = os::variable(hook::kRunVariable).empty() ? defines_of_stale_headers(setup) : std::nullopt;
  if (!held) return;
  setup.policy.defines = std::move(*held);
  setup.notes.emplace_back(
      "warning: the policy's defines were edited, and host files cannot follow; all files keep the old "
      "ones until you build under 'nvcc-shim run' or evaluate 'nvcc-shim env' again");
}

}  // namespace shim::project
