#include "facts/conditions.hpp"

#include <array>
#include <limits>

#include "command/patterns.hpp"
#include "facts/evidence.hpp"
#include "facts/libraries.hpp"
#include "facts/own_files.hpp"
#include "facts/target_arguments.hpp"
#include "policy/keys.hpp"

namespace shim::inline facts {
namespace {

std::optional<Version> compiler_version(HostCompiler::Family family, const Call& call) {
  const auto compiler =
      call.facts->compiler(call.command.is_for(kNvcc) ? host_compiler_name(call.command, call.toolkit())
                                                      : call.given.program.native());
  return compiler && compiler->family == family ? std::optional(Version{compiler->major, 0}) : std::nullopt;
}

/// A library or compiler that the call does not use is in no range.
bool is_in_range(Fact fact, const VersionRange& range, const Call& call) {
  const auto includes = [&range](std::optional<Version> version) {
    return version && range.includes(*version);
  };
  switch (fact) {
    case Fact::cuda: return includes(call.toolkit().version);
    case Fact::written_for: return includes(call.era.release);
    case Fact::torch: return includes(torch_version(call));
    case Fact::cccl: return includes(cccl_version(call));
    case Fact::opencv: return includes(opencv_version(call));
    case Fact::gcc: return includes(compiler_version(HostCompiler::Family::gcc, call));
    case Fact::clang: return includes(compiler_version(HostCompiler::Family::clang, call));
    default:
      return std::ranges::all_of(images_of(read_targets(call)), [&](Image image) {
        return includes(Version{image.arch.gpu.generation(), image.arch.gpu.number % 10});
      });
  }
}

Gpu lowest_gpu(const Requests& requests) {
  Gpu lowest{std::numeric_limits<int>::max()};
  for (const Image& image : images_of(requests)) lowest = std::min(lowest, image.arch.gpu);
  return lowest;
}

Strings languages_of(const Work& work) {
  Strings names;
  if (work.sources > work.cxx_sources) names.emplace_back("c");
  if (work.cxx_sources > 0) names.emplace_back("c++");
  if (work.cuda_sources > 0) names.emplace_back("cuda");
  if (work.hip_sources > 0) names.emplace_back("hip");
  return names;
}

Strings words_in(const Command& command) {
  Strings words = host_words(command);
  for (const Argument& argument : command.arguments) words.push_back(join(argument.words, " "));
  return words;
}

Strings words_for(const Condition& test, const Call& call) {
  Strings words;
  switch (test.fact) {
    case Fact::phase:
      for (const Phase phase : call.work.phases)
        words.emplace_back(
            std::array{"preprocess", "compile", "device-link", "link"}.at(static_cast<std::size_t>(phase)));
      return words;
    case Fact::role: return {call.is_probe() ? "probe" : call.role == Role::link ? "link" : "compile"};
    case Fact::compiler: return {std::string(call.command.dialect->name)};
    case Fact::language: return languages_of(call.work);
    case Fact::standard:
      return {standard_in(call.command).empty() ? "none" : std::string(standard_in(call.command))};
    case Fact::migration:
      return {lowest_gpu(read_targets(call)) > lowest_gpu(call.asked) ? "raised" : "none"};
    case Fact::era:
      return {call.era.release && call.era.lock_step != Era::LockStep::no ? "lock-step" : "later"};
    case Fact::warps: return {is_raised_from_lock_step(call) ? "raised" : "kept"};
    case Fact::word: return words_in(call.command);
    case Fact::setting:
      for (const std::string& pattern : test.patterns) {
        const std::string key = pattern.substr(0, pattern.find('='));
        words.push_back(cat(key, '=', setting_of(call.policy(), key)));
      }
      return words;
    default: return call.work.inputs;
  }
}

bool matches_any(const Condition& test, const Call& call) {
  for (const std::string& word : words_for(test, call)) {
    for (const std::string& pattern : test.patterns) {
      if (matches_glob(pattern, word) || (test.fact == Fact::file && matches_glob("*/" + pattern, word)))
        return true;
    }
  }
  return false;
}

}  // namespace

bool holds(const Condition& condition, const Call& call, const ArgumentTest& has) {
  const auto part_holds = [&](const Condition& part) { return holds(part, call, has); };
  const auto is_present = [&](const Argument& pattern) {
    return has ? has(pattern) : has_match(pattern, call.command);
  };
  switch (condition.fact) {
    case Fact::all: return std::ranges::all_of(condition.parts, part_holds);
    case Fact::any: return std::ranges::any_of(condition.parts, part_holds);
    case Fact::negation: return std::ranges::none_of(condition.parts, part_holds);
    case Fact::source:
      return std::ranges::any_of(condition.patterns,
                                 [&call](const std::string& one) { return own_files_mention(call, one); });
    case Fact::has: return std::ranges::all_of(condition.arguments, is_present);
    case Fact::lacks: return std::ranges::none_of(condition.arguments, is_present);
    default:
      return condition.range ? is_in_range(condition.fact, *condition.range, call)
                             : matches_any(condition, call);
  }
}

}  // namespace shim::inline facts
