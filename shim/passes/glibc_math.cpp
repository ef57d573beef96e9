// host.flags: an overlay for the math declarations of a glibc that is newer than the toolkit.

#include "command/nvcc_words.hpp"
#include "cures/overlay.hpp"
#include "facts/change.hpp"
#include "passes/host_flags.hpp"

namespace shim::passes {
namespace {

/// The flags that can lead the host compiler to another C library, each as one word.
Strings system_header_flags(const Command& command) {
  Strings flags;
  bool awaits_value = false;
  for (const Argument& argument : command.arguments) {
    if (argument.is(Meaning::system_include)) {
      for (const std::string_view item : split_list(argument.value))
        flags.push_back("-isystem" + unquote_item(item));
    }
    for (const std::string& word : host_words(argument)) {
      if (std::exchange(awaits_value, false)) {
        flags.back() += word;
      } else if (word.starts_with("--sysroot") || word.starts_with("-isysroot") ||
                 word.starts_with("-isystem")) {
        flags.push_back(word == "--sysroot" ? "--sysroot=" : word);
        awaits_value = word == "--sysroot" || word == "-isysroot" || word == "-isystem";
      }
    }
  }
  return flags;
}

}  // namespace

Change overlay_glibc_math(const Call& call) {
  if (!translates_host_flags(call) || call.work.cuda_sources == 0) return {};
  const auto compiler = call.facts->compiler(host_compiler_name(call.command, call.toolkit()));
  if (!compiler || compiler->family == HostCompiler::Family::other) return {};
  const Strings functions = call.facts->clashing_math(*compiler, system_header_flags(call.command));
  const auto root = functions.empty() ? std::nullopt : call.facts->directory(Area::overlays);
  if (!root) return {};
  cures::Overlay overlay = cures::plan_overlay(*root, {cures::glibc_math_header(functions)});
  // Not -isystem: this way it comes before every directory that could hold glibc's header.
  return {.rule = "host.flags",
          .place = call.policy().host.flags.place,
          .reason = cat("glibc declares math functions of CUDA ", call.toolkit().version, " in another way"),
          .additions = {make_argument("include-path", quote_item(overlay.directory.native()))},
          .files = std::move(overlay.files)};
}

}  // namespace shim::passes
