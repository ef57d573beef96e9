// compiler, glibc and targets: each asks the rewrite itself, with only its own part of the policy switched
// on.

#include "base/error.hpp"
#include "doctor/checks.hpp"
#include "gather/glibc_math.hpp"
#include "gather/host_compiler.hpp"
#include "gather/system_facts.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"
#include "passes/rewrite.hpp"
#include "store/parts.hpp"

namespace shim::doctor {
namespace {

/// The same toolkit, under a policy that changes neither compiler nor flags.
gather::Setup with_idle_policy(gather::Setup setup) {
  setup.policy = load_policy(
      {assignment_layer("host.compiler=keep", "doctor"), assignment_layer("host.flags=keep", "doctor")});
  return setup;
}

/// What the passes make of a compile. Its facts are gone.
passes::Rewrite rewrite_a_compile(const gather::Setup& setup) {
  const gather::SystemFacts facts(setup);
  passes::Rewrite result = passes::rewrite(make_nvcc_call({"-c", "any.cu"}, facts));
  result.facts = nullptr;
  return result;
}

passes::Rewrite with_compiler_chosen(const gather::Setup& setup) {
  gather::Setup partial = with_idle_policy(setup);
  partial.policy.host.compiler = setup.policy.host.compiler;
  return rewrite_a_compile(partial);
}

HostCompiler compiler_of(const passes::Rewrite& rewrite, const Toolkit& toolkit) {
  const std::string name = host_compiler_name(rewrite.command, toolkit);
  if (auto compiler = gather::identify_compiler(name, toolkit)) return *compiler;
  throw Error(cat("the host compiler '", name, "' is not installed"));
}

/// Those in a variable of PyTorch's or CMake's. A list with a word of its own is its own business.
Images unsupported_in(const std::string& list, const Support& support) {
  try {
    Images images = parse_target_list(list).images;
    std::erase_if(images, [&](Image image) { return support.has(image.arch); });
    return images;
  } catch (const Error&) {
    return {};
  }
}

}  // namespace

Observations check_compiler(Examination& examination) {
  const gather::Setup& setup = examination.setup;
  if (const auto order = store::order_compiler(setup.policy, setup.toolkit);
      order && !has_substring(cat(os::variable(kPrependVariable), os::variable(kAppendVariable)),
                              "allow-unsupported-compiler"))
    return {{Health::fault, order->reason,
             cat("install one such as g++-", setup.toolkit.newest_gcc, ", or let the shim get ",
                 store::describe(*order, false), ": ", store::command_for(*order))}};
  const passes::Rewrite rewrite = with_compiler_chosen(setup);
  const HostCompiler compiler = compiler_of(rewrite, setup.toolkit);
  const std::string limits =
      cat("CUDA ", setup.toolkit.version, " accepts ", describe_accepted(setup.toolkit));
  if (compiler.family == HostCompiler::Family::other) {
    const os::Captured reply = os::capture({{compiler.path, "-E", "-x", "c++", "/dev/null"}});
    if (reply.status != 0)
      return {{Health::fault, cat(compiler, " cannot compile C++:\n", trim(reply.output)),
               "install g++, or set host.compiler to a C++ compiler"}};
  }
  if (!accepts(setup.toolkit, compiler)) {
    const bool is_overridden = rewrite.command.has("allow-unsupported-compiler");
    return {{is_overridden ? Health::warning : Health::fault, cat(compiler, " is too new: ", limits),
             cat("install one such as g++-", setup.toolkit.newest_gcc, ", and ",
                 is_overridden ? "do without -allow-unsupported-compiler" : "set host.compiler to auto")}};
  }
  const auto& choice = setup.policy.host.compiler.value;
  const auto change = std::ranges::find(rewrite.changes, "host.compiler", &AppliedChange::rule);
  if (choice.mode == choice.automatic && change != rewrite.changes.end())
    return {{Health::cured, cat(compiler, " stands in for the default compiler: ", change->reason)}};
  return {{Health::ok, cat(compiler, setup.toolkit.newest_gcc == 0 ? "" : "; " + limits)}};
}

Observations check_glibc(Examination& examination) {
  const gather::Setup& setup = examination.setup;
  const Strings functions =
      gather::clashing_math_functions(setup.toolkit, compiler_of(with_compiler_chosen(setup), setup.toolkit));
  if (functions.empty()) return {{Health::ok, "its math declarations agree with the toolkit's"}};
  const std::string clash =
      cat("it and CUDA ", setup.toolkit.version, " disagree on ", join(functions, ", "));
  if (setup.policy.host.flags.value == HostFlags::keep)
    return {
        {Health::fault, clash,
         cat("set host.flags to translate (", setup.policy.host.flags.place, "), or use a newer toolkit")}};
  return {{Health::cured, clash + "; a header overlay hides glibc's"}};
}

Observations check_targets(Examination& examination) {
  const gather::Setup& setup = examination.setup;
  gather::Setup partial = with_idle_policy(setup);
  partial.policy.targets = setup.policy.targets;
  const Images images = rewrite_a_compile(partial).images_after;

  Observations problems;
  for (const char* name : {"TORCH_CUDA_ARCH_LIST", "CUDAARCHS"}) {
    const Images unsupported = unsupported_in(os::variable(name), setup.toolkit.support);
    if (unsupported.empty()) continue;
    const std::string finding = cat(name, " asks for ", join(spell_images(unsupported), " "), ", which CUDA ",
                                    setup.toolkit.version, " cannot build");
    if (setup.policy.targets.unsupported.value == Unsupported::migrate) {
      problems.push_back({Health::cured, finding + "; the shim migrates such targets"});
    } else {
      problems.push_back({Health::warning, finding,
                          "set targets.unsupported to migrate, or take a list from 'nvcc-shim targets'"});
    }
  }
  return or_else_ok(std::move(problems),
                    cat("a call that names none gets ", join(spell_images(images), " ")));
}

}  // namespace shim::doctor
