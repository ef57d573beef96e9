#include "facts/clang.hpp"

#include "command/clang.hpp"
#include "facts/target_arguments.hpp"

namespace shim::inline facts {
namespace {

bool bears_on_dry_run(const Argument& argument) {
  constexpr std::string_view kStarts[] = {
      "--rocm-",        "--hip-path", "--hip-device-lib",        "--hip-version",
      "-nogpu",         "-nocuda",    "--no-offload-new-driver", "--offload-new-driver",
      "--no-offloadlib"};
  return argument.option == &kCudaPath ||
         (argument.is_unknown() &&
          std::ranges::any_of(kStarts, [&](auto start) { return argument.value.starts_with(start); }));
}

/// The same wherever the toolkit is.
std::string ask_about_targets(const Call& call, Strings words) {
  if (!call.is_hip()) words.insert(words.end(), {"-nocudainc", "-nocudalib", "--no-cuda-version-check"});
  return ask_clang(call, words);
}

/// From release 20 or so it embeds none unasked.
bool embeds_ptx(const Call& call) {
  const std::string steps = ask_about_targets(call, {});
  return has_substring(steps, "profile=compute_") || has_substring(steps, "kind=ptx");
}

bool has_ptx(const std::string& name, const Command& command, bool by_default) {
  bool has = by_default;
  for (const Argument& argument : command.arguments) {
    if ((argument.option == &kIncludePtx || argument.option == &kNoIncludePtx) &&
        (argument.value == name || argument.value == "all"))
      has = argument.option == &kIncludePtx;
  }
  return has;
}

}  // namespace

int clang_version(const Call& call) {
  const auto compiler = call.facts->compiler(call.given.program);
  return compiler && compiler->family == HostCompiler::Family::clang ? compiler->major : 0;
}

std::string device_compiler_of(const Call& call) {
  return cat(call.narrowed ? cat("Clang ", clang_version(call), " with ") : "", "CUDA ",
             call.toolkit().version);
}

std::string ask_clang(const Call& call, const Strings& words) {
  Strings all = {"-c", "-x", call.is_hip() ? "hip" : "cuda", "/dev/null"};
  for (const Argument& argument : call.command.arguments) {
    if (bears_on_dry_run(argument)) all.push_back(argument.words[0]);
  }
  all.insert(all.end(), words.begin(), words.end());
  return call.facts->dry_run(call.given.program, all);
}

Strings known_to_clang(const Call& call, Strings names) {
  // Some releases stop at the first that they do not know.
  for (std::size_t before = 0; !names.empty() && std::exchange(before, names.size()) != names.size();) {
    Strings words;
    for (const std::string& name : names) words.push_back(clang_argument(kOffloadArch, name).words[0]);
    const std::string answer = ask_about_targets(call, words);
    std::erase_if(names, [&answer](const std::string& name) {
      return has_substring(answer, cat("architecture: ", name, '\n')) ||
             has_substring(answer, cat("target ID '", name, '\'')) ||
             has_substring(answer, cat("library for ", name.substr(0, name.find(':')), ';'));
    });
  }
  return names;
}

Support support_of_clang(const Call& call) {
  Strings names;
  for (const Arch arch : call.toolkit().support.archs()) names.push_back(cat("sm_", arch));
  std::vector<Arch> archs;
  for (const std::string& name : known_to_clang(call, names))
    archs.push_back(parse_image(name).value_or(Image()).arch);
  return Support(std::move(archs));
}

bool builds_for_gpus(const Call& call) {
  const bool has_sources = call.work.cuda_sources + call.work.hip_sources > 0;
  return !call.work.phases.empty() && (has_sources || has_word(call.command, {"-fgpu-rdc"})) &&
         !has_word(call.command, {"--cuda-host-only", "--offload-host-only"});
}

std::vector<std::pair<std::string, int>> offload_archs(const Command& command) {
  std::vector<std::pair<std::string, int>> names;
  for (const Argument& argument : command.arguments) {
    if (argument.option != &kOffloadArch && argument.option != &kNoOffloadArch) continue;
    for (const std::string_view name : split(argument.value, ",; ")) {
      std::erase_if(names, [&](const auto& one) {
        return one.first == name || (name == "all" && argument.option == &kNoOffloadArch);
      });
      if (argument.option == &kOffloadArch) names.emplace_back(name, &argument - command.arguments.data());
    }
  }
  return names;
}

void write_offload_archs(Change& change, const Command& command, const Strings& names) {
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    const Option* option = command.arguments[i].option;
    if (option == &kOffloadArch || option == &kNoOffloadArch) change.edits.push_back({i});
  }
  for (const std::string& name : names) change.additions.push_back(clang_argument(kOffloadArch, name));
}

Requests read_clangs_targets(const Call& call) {
  if (!builds_for_gpus(call) || call.support().empty()) return {};
  auto names = offload_archs(call.command);
  if (names.empty())
    names.emplace_back(cat("sm_", text_after(ask_about_targets(call, {}), "-cpu\" \"sm_", "\"")),
                       kDefaultTarget);
  const bool by_default = embeds_ptx(call);
  Requests requests;
  for (const auto& [name, asker] : names) {
    const auto image = parse_image(name);
    if (!image || image->code != Code::cubin) return {};  // left for Clang to judge
    requests.push_back({make_target(Code::cubin, image->arch), asker});
    if (!call.command.has_trait(kOneTarget) && has_ptx(name, call.command, by_default))
      requests.push_back({make_target(Code::ptx, image->arch), asker});
  }
  return requests;
}

void write_clangs_targets(Change& change, const Call& call, const Images& images) {
  Strings names;
  Strings with_ptx;
  for (const Image& image : images) {
    const std::string name = cat("sm_", image.arch);
    if (!contains(names, name)) names.push_back(name);
    if (image.code == Code::ptx) with_ptx.push_back(name);
  }
  write_offload_archs(change, call.command, names);
  const bool by_default = embeds_ptx(call);
  for (const std::string& name : call.command.has_trait(kOneTarget) ? Strings() : names) {
    if (const bool wanted = contains(with_ptx, name); wanted != has_ptx(name, call.command, by_default))
      change.additions.push_back(clang_argument(wanted ? kIncludePtx : kNoIncludePtx, name));
  }
}

}  // namespace shim::inline facts
