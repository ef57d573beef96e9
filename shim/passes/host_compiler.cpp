// host.compiler: pins -ccbin, or replaces a compiler that the toolkit would refuse.

#include "base/error.hpp"
#include "facts/call.hpp"
#include "facts/change.hpp"
#include "hook/protocol.hpp"

namespace shim::passes {
namespace {

Change switch_to(const HostCompiler& compiler, const std::string& name,
                 const std::optional<HostCompiler>& previous, const std::string& reason, const Call& call) {
  Change change{"host.compiler", call.policy().host.compiler.place, reason};
  change.set_single(call.command, make_argument("compiler-bindir", compiler.path));
  if (!change.alters_command() || (previous && previous->path == compiler.path)) return change;
  change.note = cat("host compiler ", previous ? to_string(*previous) : name, " -> ", compiler, ": ", reason);
  if (call.work.includes(Phase::link) && previous && previous->family == compiler.family &&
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

/// -ccbin may name a compiler or its directory. One for another processor has that in its name.
bool may_be_replaced(const fs::path& absent) {
  const std::string name = (absent.has_filename() ? absent : absent.parent_path()).filename();
  const bool is_cross = has_substring(absent.native(), "-linux-") ||
                        has_substring(absent.native(), "aarch64") || has_substring(absent.native(), "cross");
  if (name.starts_with(hook::kOwnTriplet))
    return is_native_compiler_name(name.substr(std::string_view(hook::kOwnTriplet).size()));
  return is_native_compiler_name(name) || (name == "bin" && !is_cross);
}

}  // namespace

Change choose_host_compiler(const Call& call) {
  const auto& [choice, place] = call.policy().host.compiler;
  const Toolkit& toolkit = call.toolkit();
  if (choice.mode == choice.keep || (choice.mode == choice.automatic && toolkit.newest_gcc == 0)) return {};
  const std::string name = host_compiler_name(call.command, toolkit);
  const auto chosen = call.facts->compiler(name);

  if (choice.mode == choice.pinned) {
    const auto pinned = call.facts->compiler(choice.pin);
    if (!pinned) {
      throw Error(cat(place, ": the host compiler '", choice.pin,
                      "' is not installed; install it, or set "
                      "host.compiler to auto or to another"));
    }
    return switch_to(*pinned, name, chosen, "the policy pins it", call);
  }

  // The toolkit's limit is in a header that only CUDA sources get. A missing cross compiler has no stand-in.
  const bool has_limit = call.work.cuda_sources > 0;
  if (chosen ? !has_limit || accepts(toolkit, *chosen) : !may_be_replaced(name)) return {};

  using Family = HostCompiler::Family;
  const std::vector<HostCompiler> installed = call.facts->compilers();
  const HostCompiler like =
      chosen.value_or(HostCompiler{name, has_substring(name, "clang") ? Family::clang : Family::gcc});
  const std::string limits = cat("CUDA ", toolkit.version, " accepts ", describe_accepted(toolkit));
  const auto best = best_accepted(installed, like, toolkit);
  if (chosen && call.command.has("allow-unsupported-compiler") &&
      !(best && call.facts->fails_unsupported(*chosen, *best)))
    return {};
  if (best) return switch_to(*best, name, chosen, chosen ? limits : "it is not installed", call);
  throw Error(cat("no host compiler will do: ", limits, "; the build uses ",
                  chosen ? to_string(*chosen) : name + ", which is not installed",
                  ", and found were: ", installed.empty() ? "none" : join(installed, ", "),
                  ". Install one such as g++-", toolkit.newest_gcc, ", or set host.compiler to its path"));
}

}  // namespace shim::passes
