#include "store/choice.hpp"

#include "gather/discovery.hpp"
#include "gather/gpus.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"
#include "os/probe_cache.hpp"
#include "store/releases.hpp"
#include "store/store.hpp"

namespace shim::store {
namespace {

/// PTX alone names no GPU, and a slip of the pen gets its own error later.
void add_gpus(Gpus& gpus, const TargetList& list) {
  for (const Image& image : list.images) {
    const Gpu gpu = image.arch.gpu;
    if (image.is_native() && gpu.is_plausible() && !contains(gpus, gpu)) gpus.push_back(gpu);
  }
}

/// `toolkit` is only to find this machine's GPUs with, and may be null.
Gpus named_gpus(const Policy& policy, const Toolkit* toolkit) {
  const TargetList& only = policy.targets.only.value;
  if (only.all || only.all_major || (only.local && toolkit == nullptr)) return {};
  Gpus gpus = only.local ? gather::local_gpus(*toolkit) : Gpus();
  if (only.local && gpus.empty()) add_gpus(gpus, policy.targets.native.value);
  add_gpus(gpus, only);
  return gpus;
}

/// There may be no toolkit whose helper could ask the driver.
void add_machine(Needs& needs) {
  const auto program = os::find_program("nvidia-smi");
  if (!program) return;
  const std::string boot = os::read_file("/proc/sys/kernel/random/boot_id").value_or("");
  const std::string answer = os::cached(cat("the driver by ", *program, boot), [&program] {
    const os::Captured banner = os::capture({{*program}});
    const os::Captured gpus = os::capture({{*program, "--query-gpu=compute_cap", "--format=csv,noheader"}});
    if (banner.status != 0) return os::Finding();
    return os::Finding{cat(text_after(banner.output, "CUDA Version: ", " \n|"), '\n',
                           gpus.status == 0 ? replace_all(gpus.output, ".", "") : ""),
                       {*program, "/dev"}};
  });
  const std::size_t end = std::min(answer.find('\n'), answer.size());
  needs.driver = parse_version(answer.substr(0, end));
  for (const Gpu gpu : gpus_listed_in(replace_all(answer.substr(end), "\n", " "))) {
    if (!contains(needs.others, gpu)) needs.others.push_back(gpu);
  }
}

std::ptrdiff_t count_served(const Toolkit& toolkit, const Gpus& gpus) {
  return std::ranges::count_if(gpus, [&toolkit](Gpu gpu) { return serves(toolkit.support, gpu); });
}

bool serves_any(const Toolkit& toolkit, const Gpus& named) {
  return named.empty() || toolkit.support.empty() || count_served(toolkit, named) > 0;
}

std::string fault_of(const Gpus& named, const Toolkit& toolkit, std::string_view key, const Place& place) {
  if (serves_any(toolkit, named)) return {};
  const std::string fault = cat(place, ": CUDA ", toolkit.version, " cannot build for ", join(named, " or "),
                                ", which ", key, " names");
  const auto releases = releases_for({.named = named});
  if (!releases) return cat(fault, "; that needs CUDA 11 or older, which you can name with --toolkit");
  const Order order{.releases = *releases};
  return cat(fault, "\nbuild with --toolkit ", release_of(order),
             "; if that is not installed, run: ", command_for(order));
}

std::string fault_of_only(const Policy& policy, const Toolkit& toolkit) {
  return fault_of(named_gpus(policy, &toolkit), toolkit, "targets.only", policy.targets.only.place);
}

Chosen keep_named(gather::Setup setup) {
  if (const std::string fault = fault_of_only(setup.policy, setup.toolkit); !fault.empty())
    throw Error(fault);
  return {std::move(setup)};
}

/// PyTorch refuses a toolkit of another major release.
bool fits(const Toolkit& toolkit, const Needs& needs) {
  return serves_any(toolkit, needs.named) &&
         (!needs.torch || toolkit.support.empty() || needs.torch->major == toolkit.version.major);
}

std::optional<Toolkit> best_installed(const Needs& needs, const fs::path& usual) {
  std::vector<Toolkit> toolkits = gather::installed_toolkits();
  std::erase_if(toolkits, [&](const Toolkit& toolkit) {
    return !fits(toolkit, needs) || !os::path_exists(toolkit.include / "cuda_runtime.h");
  });
  if (toolkits.empty()) return std::nullopt;
  return std::ranges::max(toolkits, {}, [&](const Toolkit& toolkit) {
    const Version version = toolkit.version;
    return std::tuple(count_served(toolkit, needs.named), count_served(toolkit, needs.others),
                      needs.torch ? -std::abs(version.minor - needs.torch->minor) : 0,
                      !needs.driver || version.major <= needs.driver->major,
                      !needs.driver || version <= *needs.driver, toolkit.nvcc == usual, version);
  });
}

/// "PyTorch 2.11.0 (built for CUDA 13.0), GPU 8.6"
std::string describe_needs(const Needs& needs, const Occasion& occasion) {
  Strings parts;
  if (occasion.torch)
    parts.push_back(cat("PyTorch ", occasion.torch->release, " (built for CUDA ", occasion.torch->cuda, ')'));
  Gpus gpus = needs.named;
  std::ranges::copy_if(needs.others, std::back_inserter(gpus),
                       [&](Gpu gpu) { return !contains(needs.named, gpu); });
  if (!gpus.empty()) parts.push_back(cat("GPU ", join(gpus, " ")));
  if (needs.driver) parts.push_back(cat("a driver for CUDA ", *needs.driver));
  return join(parts, ", ");
}

bool names_only_gfx(const Policy& policy) {
  const auto lists = {&policy.targets.only.value, &policy.targets.require.value,
                      &policy.targets.native.value};
  return std::ranges::all_of(lists, &TargetList::empty) &&
         std::ranges::any_of(lists, [](const TargetList* list) { return !list->gfx.empty(); });
}

class Chooser {
 public:
  Chooser(const Layers& flags, const Occasion& occasion) : flags_(flags), occasion_(occasion) {}

  Chosen choose() && {
    try {
      usual_ = gather::load_setup(flags_);
    } catch (const gather::NoToolkit& absence) {
      policy_ = load_policy(gather::gather_layers(flags_, {}));
      if (!policy_.toolkit.value.empty()) return install_named(absence);
      if (names_only_gfx(policy_)) {
        Layers flags = flags_;
        flags.push_back(assignment_layer("toolkit=none", "the shim's choice"));
        return {gather::load_setup(flags)};
      }
      lack_ = absence.what();
      return look_further();
    }
    policy_ = usual_->policy;
    if (!policy_.toolkit.value.empty()) return keep_named(std::move(*usual_));
    // The store's toolkits stand in no order that the user has chosen.
    const auto& prefix = usual_->toolkit.stored_prefix;
    if (fits(usual_->toolkit, firm_needs()) &&
        (!prefix || prefix->parent_path() != gather::store_directory()))
      return {std::move(*usual_)};
    lack_ = cat("CUDA ", usual_->toolkit.version, " (", usual_->nvcc, ") does not fit this build");
    return look_further();
  }

 private:
  Needs firm_needs() const {
    return {occasion_.torch ? std::optional(occasion_.torch->cuda) : std::nullopt,
            named_gpus(policy_, usual_ ? &usual_->toolkit : nullptr)};
  }

  std::optional<fs::path> install(const Order& order) const {
    return provide(order, occasion_.may_install ? policy_.install.value : Install::never);
  }

  Chosen install_named(const gather::NoToolkit& absence) const {
    const auto releases = releases_named(policy_.toolkit.value);
    if (!releases) throw Error(cat(absence.what(), "; install it, or name its root"), Error::kNotFound);
    const Order order{.releases = *releases, .reason = absence.what()};
    if (!install(order)) throw Error(offer(order, occasion_.command), Error::kNotFound);
    return keep_named(gather::load_setup(flags_));
  }

  Chosen take(const fs::path& nvcc, const std::string& needs) const {
    Layers flags = flags_;
    flags.push_back(assignment_layer(cat("toolkit=", nvcc), "the shim's choice"));
    Chosen chosen{gather::load_setup(flags)};
    // With no rival, a build that names a toolkit of its own hears no warning.
    if (!usual_) chosen.setup.policy.toolkit = {};
    if (!policy_.quiet.value)
      chosen.note = cat("using CUDA ", chosen.setup.toolkit.version, " (", nvcc, ')',
                        needs.empty() ? "" : " for ", needs);
    return chosen;
  }

  Chosen look_further() {
    Needs needs = firm_needs();
    const auto& targets = policy_.targets;
    for (const auto* list : {&targets.require, &targets.only, &targets.native})
      add_gpus(needs.others, list->value);
    add_machine(needs);
    const std::string wanted = describe_needs(needs, occasion_);
    if (const auto best = best_installed(needs, usual_ ? usual_->toolkit.nvcc : fs::path()))
      return usual_ && best->nvcc == usual_->toolkit.nvcc ? Chosen{std::move(*usual_)}
                                                          : take(best->nvcc, wanted);
    if (usual_ && fits(usual_->toolkit, needs)) return {std::move(*usual_)};

    const std::string reason = cat(lack_, wanted.empty() ? "" : "; one is needed for ", wanted);
    std::string advice = cat(reason, "\nno release of CUDA 12 or 13 serves that");
    if (const auto releases = releases_for(needs)) {
      const Order order{.releases = *releases, .reason = reason};
      if (const auto prefix = install(order)) return take(*prefix / "bin/nvcc", wanted);
      advice = offer(order, occasion_.command);
    }
    // That the build is one for PyTorch is only a guess.
    if (usual_ && serves_any(usual_->toolkit, needs.named)) return {std::move(*usual_), {}, advice};
    throw Error(advice, usual_ ? Error::kBadInput : Error::kNotFound);
  }

  const Layers& flags_;
  const Occasion& occasion_;
  Policy policy_;
  std::optional<gather::Setup> usual_;
  std::string lack_;
};

}  // namespace

Chosen choose_toolkit(const Layers& flags, const Occasion& occasion) {
  return Chooser(flags, occasion).choose();
}

std::string fault_of_named_gpus(const Call& call) {
  if (!call.command.is_for(kNvcc) || call.work.cuda_sources == 0) return {};
  const auto& targets = call.policy().targets;
  if (!targets.only.value.empty()) return fault_of_only(call.policy(), call.toolkit());
  const Argument* arch = call.command.last("gpu-architecture");
  if (arch == nullptr || arch->value != "native" || call.command.has("generate-code")) return {};
  const TargetList& native = targets.native.value;
  Gpus named;
  if (!native.all && !native.all_major && call.facts->gpus().empty()) add_gpus(named, native);
  return fault_of(named, call.toolkit(), "targets.native", targets.native.place);
}

}  // namespace shim::store
