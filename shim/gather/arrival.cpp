#include "gather/arrival.hpp"

#include "facts/mirror_layout.hpp"
#include "gather/discovery.hpp"
#include "gather/mirror_record.hpp"
#include "hook/programs.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "os/invocation.hpp"

namespace shim::gather {
namespace {

/// The nvcc beside the headers that a host compile is given, or in Clang's --cuda-path. Its cures have to fit
/// those.
std::optional<fs::path> nvcc_of_headers(const Strings& words) {
  for (std::string_view word : words) {
    if (word.starts_with("--cuda-path=")) {
      const fs::path nvcc = fs::absolute(fs::path(word.substr(word.find('=') + 1)) / "bin/nvcc");
      if (os::is_program(nvcc) && !gather::is_shim(nvcc)) return nvcc;
    }
    for (const std::string_view option : {"-I", "-isystem"})
      word.remove_prefix(word.starts_with(option) ? option.size() : 0);
    if (!word.starts_with('/') || !(word.ends_with("/include") || word.ends_with("/include/"))) continue;
    const fs::path nvcc = cat(word.substr(0, word.rfind("/include")), "/bin/nvcc");
    if (os::is_program(nvcc) && !gather::is_wrapper(nvcc) &&
        os::path_exists(fs::path(word) / "cuda_runtime_api.h") && !gather::is_shim(nvcc))
      return nvcc;
  }
  return std::nullopt;
}

/// A configured tree has its mirror's header on every command line.
std::optional<fs::path> mirror_of_tree(const Arrival& arrival) {
  if (arrival.mirror && *arrival.mirror != os::variable(hook::kMirrorVariable)) return arrival.mirror;
  for (const std::string& word : arrival.given.argv) {
    if (auto mirror = mirror_of_header(word);
        mirror && mirror != os::variable(hook::kMirrorVariable) && is_mirror(*mirror))
      return mirror;
  }
  if (const fs::path tree = os::variable(kTreeMirrorVariable); !arrival.mirror && tree.is_absolute())
    return tree;
  return arrival.mirror;
}

}  // namespace

Arrival arrival_of(const fs::path& program, Strings argv) {
  if (!program.filename().native().starts_with("nvcc")) return {&kGcc, {std::move(argv), {}, program}};
  Arrival arrival{&kNvcc, {std::move(argv)}};
  std::optional<fs::path> nvcc = fs::absolute(program);
  // A search of PATH has only got as far as a directory that does not exist.
  if (hook::is_absent_nvcc(program.c_str()))
    nvcc = contains(arrival.given.argv[0], '/') ? std::nullopt : os::find_program(arrival.given.argv[0]);
  if (!nvcc) {
    arrival.absent_nvcc = program;
  } else if (is_shim(*nvcc)) {
    arrival.mirror = mirror_holding(*nvcc);
  } else {
    arrival.toolkit = *nvcc;
  }
  return arrival;
}

std::optional<std::string> reason_to_stand_aside() {
  if (is_on(os::variable("NVCC_SHIM_DISABLE"))) return "NVCC_SHIM_DISABLE is set";
  if (is_inside_wrapper()) return "a shim has rewritten it already";
  return std::nullopt;
}

Invocation as_it_came(const Arrival& arrival) {
  if (arrival.dialect != &kNvcc) return arrival.given;
  if (!arrival.absent_nvcc.empty() && !is_inside_wrapper())
    throw os::cannot_run({{arrival.absent_nvcc}}, ENOENT);
  Invocation invocation{arrival.given.argv};
  const fs::path nvcc = arrival.toolkit.empty() ? find_nvcc_without_policy(arrival.mirror) : arrival.toolkit;
  invocation.argv[0] = nvcc;
  if (is_wrapper(nvcc)) invocation.environment = guard_against_loop(nvcc);
  return invocation;
}

Setup setup_for(const Arrival& arrival, Layers flags) {
  const fs::path nvcc =
      arrival.dialect == &kNvcc ? arrival.toolkit : nvcc_of_headers(arrival.given.argv).value_or("");
  if (!nvcc.empty()) flags.insert(flags.begin(), assignment_layer(cat("toolkit=", nvcc), "the build"));
  return load_setup(flags, mirror_of_tree(arrival));
}

fs::path absent_toolkit_of(const Arrival& arrival) {
  return arrival.absent_nvcc == hook::kDistrosNvcc ? fs::path()
                                                   : arrival.absent_nvcc.parent_path().parent_path();
}

}  // namespace shim::gather
