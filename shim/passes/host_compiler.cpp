// host.compiler: pins -ccbin, or replaces a compiler that the toolkit would refuse.

#include "base/error.hpp"
#include "passes/passes.hpp"

namespace shim::passes {
namespace {

Change switch_to(const HostCompiler& compiler, const std::string& name,
                 const std::optional<HostCompiler>& previous, const std::string& reason,
                 const Command& command, const Context& context) {
  Change change{"host.compiler", context.policy.host.compiler.place, reason};
  change.set_single(command, make_argument("compiler-bindir", compiler.path));
  if (!change.alters_command() || (previous && previous->path == compiler.path)) return change;
  change.note = cat("host compiler ", previous ? to_string(*previous) : name, " -> ", compiler, ": ", reason);
  if (context.work.includes(Phase::link) && previous && previous->family == compiler.family &&
      previous->major > compiler.major) {
    change.note +=
        "; linking with the older one may miss libstdc++ symbols that the newer one's objects need";
  }
  return change;
}

/// The newest of the build's own family, since its flags were written for that; else the newest of the other.
std::optional<HostCompiler> best_accepted(std::vector<HostCompiler> compilers, const HostCompiler& like,
                                          const Toolkit& toolkit) {
  std::erase_if(compilers, [&](const HostCompiler& compiler) {
    const bool is_for_another_processor = like.processor.empty()
                                              ? !is_native_compiler_name(compiler.path.filename())
                                              : compiler.processor != like.processor;
    return is_for_another_processor || !accepts(toolkit, compiler);
  });
  if (compilers.empty()) return std::nullopt;
  return std::ranges::max(compilers, {}, [&](const HostCompiler& compiler) {
    return std::pair(compiler.family == like.family, compiler.major);
  });
}

}  // namespace

std::string host_compiler_name(const Command& command, const Toolkit& toolkit) {
  constexpr Version kFirstToReadVariable{12, 5};
  const Argument* ccbin = command.last("compiler-bindir");
  const bool is_ignored = ccbin != nullptr && ccbin->origin.source == Origin::Source::ccbin_variable &&
                          toolkit.version < kFirstToReadVariable;
  const bool uses_profile = !command.has("dont-use-profile");
  if (ccbin == nullptr || is_ignored) return uses_profile ? toolkit.default_compiler : "gcc";
  return uses_profile && !contains(ccbin->value, '/') ? (toolkit.compiler_directory / ccbin->value).native()
                                                      : ccbin->value;
}

Change choose_host_compiler(const Command& command, const Context& context) {
  const auto& [choice, place] = context.policy.host.compiler;
  const Toolkit& toolkit = context.toolkit;
  if (choice.mode == choice.keep || (choice.mode == choice.automatic && toolkit.newest_gcc == 0)) return {};
  const std::string name = host_compiler_name(command, toolkit);
  const auto chosen = context.machine.compiler(name);

  if (choice.mode == choice.pinned) {
    const auto pinned = context.machine.compiler(choice.pin);
    if (!pinned) {
      throw Error(cat(place, ": the host compiler '", choice.pin,
                      "' is not installed; install it, or set "
                      "host.compiler to auto or to another"));
    }
    return switch_to(*pinned, name, chosen, "the policy pins it", command, context);
  }

  // The toolkit's limit is in a header that only CUDA sources get. A missing cross compiler has no stand-in.
  const bool has_limit = context.work.cuda_sources > 0;
  if (chosen ? !has_limit || accepts(toolkit, *chosen) : !is_native_compiler_name(fs::path(name).filename()))
    return {};

  using Family = HostCompiler::Family;
  const std::vector<HostCompiler> installed = context.machine.compilers();
  const HostCompiler like =
      chosen.value_or(HostCompiler{name, has_substring(name, "clang") ? Family::clang : Family::gcc});
  const std::string limits = cat("CUDA ", toolkit.version, " accepts ", describe_accepted(toolkit));
  const auto best = best_accepted(installed, like, toolkit);
  if (chosen && command.has("allow-unsupported-compiler") &&
      !(best && context.machine.fails_unsupported(*chosen, *best)))
    return {};
  if (best) return switch_to(*best, name, chosen, chosen ? limits : "it is not installed", command, context);
  throw Error(cat("no host compiler will do: ", limits, "; the build uses ",
                  chosen ? to_string(*chosen) : name + ", which is not installed",
                  ", and found were: ", installed.empty() ? "none" : join(installed, ", "),
                  ". Install one such as g++-", toolkit.newest_gcc, ", or set host.compiler to its path"));
}

}  // namespace shim::passes
