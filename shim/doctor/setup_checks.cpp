// policy, toolkit, environment and path: whether the policy loads, there is one whole toolkit, and
// everything agrees on it.

#include <unistd.h>

#include "base/error.hpp"
#include "doctor/checks.hpp"
#include "gather/discovery.hpp"
#include "gather/installed_torch.hpp"
#include "gather/mirror_record.hpp"
#include "gather/toolkit.hpp"
#include "hook/protocol.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"
#include "policy/keys.hpp"
#include "store/choice.hpp"

namespace shim::doctor {
namespace {

std::string describe_toolkit(const Toolkit& toolkit) {
  return cat("CUDA ", toolkit.version, " (", toolkit.nvcc, ')');
}

std::optional<Version> headers_version(const fs::path& include) {
  const std::string header = os::read_file(include / "cuda_runtime_api.h").value_or("");
  const auto number = parse_count(trim(text_after(header, "#define CUDART_VERSION", "\n")));
  return number ? std::optional(version_from_cuda_number(*number)) : std::nullopt;
}

/// The toolkit that a root or an nvcc leads to, unless that is the chosen one. Throws an Error if there is
/// none.
std::optional<Toolkit> other_toolkit(const fs::path& path, const Toolkit& chosen) {
  Toolkit toolkit = gather::probe_toolkit(os::real_path(gather::find_named_nvcc(path, "")));
  return toolkit.bin == chosen.bin ? std::nullopt : std::optional(std::move(toolkit));
}

void check_toolkit_variable(const char* name, const Toolkit& chosen, Observations& problems) {
  const std::string value = os::variable(name);
  // A command line, such as "ccache nvcc", is not for this check to judge.
  if (value.empty() || (contains(value, ' ') && !os::path_exists(value))) return;
  const fs::path path = os::is_folder(value) ? value : os::find_program(value).value_or(value).native();
  const std::string cure = cat("unset ", name, ", or build under 'nvcc-shim run', which sets it");
  try {
    if (const auto other = other_toolkit(path, chosen))
      problems.push_back({Health::warning,
                          cat(name, " names ", describe_toolkit(*other), ", so a build may mix two toolkits"),
                          cure});
  } catch (const Error&) {
    if (!gather::is_shim(os::is_folder(path) ? path / "bin/nvcc" : path))
      problems.push_back({Health::warning, cat(name, " names ", value, ", where there is no nvcc"), cure});
  }
}

void check_include_variable(const char* name, const Toolkit& chosen, Observations& problems) {
  const std::string directories = os::variable(name);
  for (const std::string_view directory : split(directories, ":")) {
    const auto version = headers_version(directory);
    if (!version || version == chosen.version) continue;
    problems.push_back(
        {Health::warning,
         cat(name, " gives host code the headers of CUDA ", *version, ", and nvcc is ", chosen.version),
         cat("take ", directory, " out of ", name)});
  }
}

/// These follow NVCC_SHIM_. The shim sets the internal ones for itself.
constexpr std::string_view kUserVariables[] = {"POLICY",  "TOOLKIT", "TARGETS",     "THREADS", "CORES",
                                               "DISABLE", "LOG",     "RUNTIME_DIR", "CHANNEL"};
constexpr std::string_view kInternalVariables[] = {
    "ANSWER",         "CALL",       "CATCH",      "CCCL",        "CHECKED_MODULES",
    "CHOSEN_TOOLKIT", "ERA",        "MIRROR",     "PADDLE_LIST", "PROGRAM",
    "RECORD",         "RUN",        "RUN_ORIGIN", "STAND_INS",   "STEP_ORDERS",
    "TORCH",          "TORCH_GPUS", "TORCH_LIST", "TREE_MIRROR", "WRAPPERS"};

std::string cure_for_unknown_variable(std::string_view suffix) {
  if (const auto meant = nearest_spelling(suffix, {std::begin(kUserVariables), std::end(kUserVariables)});
      !meant.empty())
    return cat("did you mean ", hook::kVariablePrefix, meant, '?');
  if (const auto key = nearest_spelling(suffix, policy_keys()); !key.empty())
    return cat("set '", key, "' in a policy, or with --set");
  return cat("unset it; the shim reads ", hook::kVariablePrefix,
             join(kUserVariables, cat(", ", hook::kVariablePrefix)));
}

void check_own_variables(Observations& problems) {
  const std::string prefix = hook::kVariablePrefix;
  for (char** next = environ; *next != nullptr; ++next) {
    const std::string_view setting = *next;
    const std::string_view name = setting.substr(0, setting.find('='));
    if (!lowercase(name).starts_with(lowercase(prefix))) continue;
    const std::string_view suffix = name.substr(prefix.size());
    if (name.starts_with(prefix) &&
        (contains(kUserVariables, suffix) || contains(kInternalVariables, suffix)))
      continue;
    problems.push_back({Health::warning,
                        cat(without_controls(cat(name)), " is set, but the shim has no such variable"),
                        cure_for_unknown_variable(suffix)});
  }
}

}  // namespace

Observations check_policy(Examination& examination) {
  gather::Setup& setup = examination.setup;
  setup.policy = load_policy({});
  Observations faults;
  const auto blame = [&faults](const Error& error) {
    faults.push_back({Health::fault, error.what(),
                      "correct it; every nvcc call stops here, and the checks below go on without it"});
  };

  Layers layers = examination.flags;
  try {
    const auto nvcc = os::find_program("nvcc");
    layers = gather::gather_layers(examination.flags, nvcc ? gather::mirror_holding(*nvcc) : std::nullopt);
  } catch (const Error& error) {
    blame(error);
  }

  Strings sources = {"the built-in defaults"};
  for (const Layer& layer : layers) {
    setup.layers.push_back(layer);
    try {
      setup.policy = load_policy(setup.layers);
      if (layer.kind != Layer::Kind::optional_file || os::path_exists(layer.text))
        sources.push_back(layer.kind == Layer::Kind::assignment ? layer.origin : layer.text);
    } catch (const Error& error) {
      setup.layers.pop_back();
      blame(error);
    }
  }
  sources.erase(std::unique(sources.begin(), sources.end()), sources.end());
  return or_else_ok(std::move(faults), join(sources, ", then "));
}

Observations check_toolkit(Examination& examination) {
  gather::Setup& setup = examination.setup;
  const auto& [named, place] = setup.policy.toolkit;
  try {
    setup.nvcc = named.empty() ? gather::find_nvcc() : gather::find_named_nvcc(named, to_string(place));
  } catch (const gather::NoToolkit&) {
    // Its Error says what would be installed.
    setup.nvcc = store::choose_toolkit(examination.flags, {gather::find_torch(), false}).setup.nvcc;
  }
  setup.toolkit = gather::probe_toolkit(os::real_path(setup.nvcc));
  const Toolkit& toolkit = setup.toolkit;
  if (setup.nvcc == gather::kNoNvcc) return {{Health::skipped, "the policy has no use for CUDA"}};
  constexpr const char* kReinstall =
      "install all parts of one CUDA release, the runtime's development files among them";
  if (toolkit.support.empty()) {
    const os::Captured reply = os::capture(pristine_call(toolkit, {"--version"}));
    return {{Health::fault, cat(toolkit.nvcc, " does not answer as nvcc does:\n", trim(reply.output)),
             kReinstall}};
  }
  const Observation sound{Health::ok,
                          cat(describe_toolkit(toolkit), ", for ", join(toolkit.support.gpus(), " "))};
  const auto headers = headers_version(toolkit.include);
  if (headers == toolkit.version) return {sound};
  // nvcc says where its headers are only if it has a host compiler, which a later check is about.
  if (toolkit.root.empty() &&
      os::capture(pristine_call(toolkit, {"--dryrun", "-E", "-x", "cu", "/dev/null"})).status != 0)
    return {sound};
  return {{headers && headers->major == toolkit.version.major ? Health::warning : Health::fault,
           cat(describe_toolkit(toolkit), " has ",
               headers ? cat("the headers of CUDA ", *headers) : "no cuda_runtime_api.h", " in ",
               toolkit.include),
           kReinstall}};
}

Observations check_environment(Examination& examination) {
  const Toolkit& toolkit = examination.setup.toolkit;
  Observations problems;
  for (const char* name : {"CUDA_HOME", "CUDA_PATH", "CUDACXX", "NVCC"})
    check_toolkit_variable(name, toolkit, problems);
  for (const char* name : {"CPATH", "CPLUS_INCLUDE_PATH", "C_INCLUDE_PATH"})
    check_include_variable(name, toolkit, problems);
  check_own_variables(problems);
  if (is_on(os::variable("NVCC_SHIM_DISABLE")))
    problems.push_back({Health::warning, "NVCC_SHIM_DISABLE is set, so the shim cures nothing", "unset it"});
  return or_else_ok(std::move(problems), "no variable names another toolkit");
}

Observations check_path(Examination& examination) {
  std::vector<fs::path> programs;
  for (const fs::path& directory : os::search_path()) {
    const fs::path nvcc = directory / "nvcc";
    // A compiler cache's link passes the call on to the next.
    if (os::is_program(nvcc) && !os::real_path(nvcc).native().ends_with("ccache")) programs.push_back(nvcc);
  }
  constexpr const char* kOnlyUnderRun = "; builds reach the shim under 'nvcc-shim run'";
  if (programs.empty()) return {{Health::ok, cat("there is no nvcc on PATH", kOnlyUnderRun)}};
  const fs::path& first = programs.front();
  if (gather::is_shim(first)) return {{Health::ok, cat("the first nvcc on PATH is the shim (", first, ')')}};
  if (const auto shim = std::ranges::find_if(programs, gather::is_shim); shim != programs.end()) {
    return {{Health::warning, cat(first, " comes before the shim on PATH, so builds go round the shim"),
             cat("put ", shim->parent_path(), " first, or build under 'nvcc-shim run'")}};
  }
  if (const auto other = other_toolkit(first, examination.setup.toolkit)) {
    return {{Health::warning,
             cat("the first nvcc on PATH is ", describe_toolkit(*other), ", and not the chosen toolkit"),
             "build under 'nvcc-shim run', which puts the chosen one first"}};
  }
  return {{Health::ok, cat("the first nvcc on PATH is the toolkit's own", kOnlyUnderRun)}};
}

}  // namespace shim::doctor
