#include "command/clang.hpp"

namespace shim::inline command {
namespace {

constexpr Option kDeviceOnly{"cuda-device-only", "", Arity::flag, kNoLink | kOneTarget};

/// Those that end in `=` have their value after it.
constexpr std::pair<std::string_view, const Option*> kClangSpellings[] = {
    {"--offload-arch=", &kOffloadArch},
    {"--cuda-gpu-arch=", &kOffloadArch},
    {"--amdgpu-target=", &kOffloadArch},
    {"-amdgpu-target=", &kOffloadArch},
    {"--no-offload-arch=", &kNoOffloadArch},
    {"--no-cuda-gpu-arch=", &kNoOffloadArch},
    {"--cuda-include-ptx=", &kIncludePtx},
    {"--no-cuda-include-ptx=", &kNoIncludePtx},
    {"--cuda-path=", &kCudaPath},
    {"--cuda-device-only", &kDeviceOnly},
    {"--offload-device-only", &kDeviceOnly}};

Language gpu_language_named(std::string_view name) {
  if (name == ".cu" || name == "cuda") return Language::cuda;
  return name == ".hip" || name == "hip" ? Language::hip : Language::none;
}

Language language_for_clang(std::string_view name) {
  const Language language = gpu_language_named(name);
  return language != Language::none ? language : kGcc.language_of(name);
}

}  // namespace

bool has_word(const Command& command, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(command.arguments, [starts](const Argument& argument) {
    return argument.option == nullptr &&
           std::ranges::any_of(starts, [&argument](auto start) { return argument.value.starts_with(start); });
  });
}

Language gpu_language_of(const Command& command) {
  std::string_view named = "none";
  for (const Argument& argument : command.arguments) {
    const std::string_view word = argument.value;
    if (argument.is(Meaning::language)) named = word;
    if (argument.option != nullptr) continue;
    if (word == "--hip-link") return Language::hip;
    if (!argument.is_input()) continue;
    const Language language = gpu_language_named(named != "none" ? named : extension_of(word));
    if (language != Language::none) return language;
  }
  return Language::none;
}

Command in_clangs_dialect(Command command) {
  command.dialect = &kClang;
  for (Argument& argument : command.arguments) {
    for (const auto& [spelling, option] : kClangSpellings) {
      if (!argument.is_unknown() || argument.origin.ends_line || !argument.value.starts_with(spelling))
        continue;
      argument.option = option;
      argument.value.erase(0, spelling.size());
    }
  }
  return command;
}

const Dialect kClang{"clang",
                     "gnu",
                     [](const Strings& words, const OptionsFileReader& read, const VariableReader& variable) {
                       return in_clangs_dialect(kGcc.parse(words, read, variable));
                     },
                     [](const std::string& program, const Command& command, const OptionsFileWriter& write) {
                       return kGcc.print(program, command, write);
                     },
                     [](Meaning meaning, const std::string& text) { return kGcc.spell(meaning, text); },
                     language_for_clang};

}  // namespace shim::inline command
