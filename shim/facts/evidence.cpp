#include "facts/evidence.hpp"

#include "facts/target_arguments.hpp"

namespace shim::inline facts {
namespace {

/// The first release in which a warp's threads could part.
constexpr Version kFirstForVolta{9, 0};

/// None for a target that no release has dropped.
std::optional<Version> last_release_for(Gpu gpu) {
  constexpr std::pair<int, Version> kLastReleases[] = {
      {13, {6, 5}}, {21, {8, 0}}, {32, {10, 2}}, {37, {11, 8}}, {72, {12, 9}}};
  for (const auto& [newest, release] : kLastReleases) {
    if (gpu.number <= newest) return release;
  }
  return std::nullopt;
}

Era era_of_targets(const Call& call) {
  const std::set<Gpu>& named = call.named;
  if (named.empty()) return {};
  const Gpu lowest = *named.begin();
  const bool is_dropped = lowest < call.toolkit().support.lowest().gpu;
  // A target that the toolkit has keeps its meaning by itself, unless the policy puts another in its place.
  const auto& targets = call.policy().targets;
  if (!is_dropped && targets.only.value.empty() && targets.require.value.empty()) return {};
  Era era;
  if (*named.rbegin() < kVolta) era.lock_step = Era::LockStep::by_targets;
  if (is_dropped) era.release = last_release_for(lowest);
  if (era.release) era.evidence = cat("it names the target ", lowest);
  return era;
}

/// 8.0 for /usr/local/cuda-8.0/include or /apps/CUDA/8.0.61/lib, if that toolkit is not there.
Era era_of_path(const std::string& path, const Call& call) {
  const std::size_t name = path.starts_with('/') ? lowercase(path).find("/cuda") : std::string::npos;
  if (name == std::string::npos) return {};
  std::string_view rest = std::string_view(path).substr(name + std::string_view("/cuda").size());
  if (rest.find_first_of("-_/") == 0) rest.remove_prefix(1);
  const std::string_view number = rest.substr(0, rest.find('/'));
  // A bare number may be that of a lesson, unless it stands where toolkits do.
  const bool is_usual = path.starts_with("/usr/local/cuda") || path.starts_with("/opt/cuda");
  if (!is_dotted_number(number) || (!is_usual && !contains(number, '.'))) return {};
  const auto release = parse_version(number.substr(0, number.find('.', number.find('.') + 1)));
  const std::string root(path.data(), number.data() + number.size());
  if (!release || release->major >= call.toolkit().version.major || call.facts->real_path_of(root)) return {};
  const bool has_lock_step = *release < kFirstForVolta && !is_for_both_eras(call);
  return {release, has_lock_step ? Era::LockStep::by_source : Era::LockStep::no, cat("it names ", root)};
}

}  // namespace

bool has_era(const Call& call) {
  const Compat& compat = call.policy().compat.value;
  const auto& written_for = call.policy().written_for.value;
  return !call.is_probe() && call.role != Role::query && written_for.mode != Choice<Version>::keep &&
         (compat.on_failure || !compat.listed.empty() || written_for.mode == Choice<Version>::pinned);
}

Era era_of(const Call& call) {
  if (!has_era(call)) return {};
  Era era = era_of_targets(call);
  if (const auto& [written_for, place] = call.policy().written_for;
      written_for.mode == Choice<Version>::pinned) {
    return {written_for.pin, written_for.pin < kFirstForVolta ? Era::LockStep::by_source : era.lock_step,
            cat("written_for says so (", place, ')')};
  }
  era.merge(era_of_path(call.absent_toolkit, call));
  for (const Meaning meaning : {Meaning::include_path, Meaning::system_include, Meaning::library_path}) {
    for (const SearchEntry& entry : entries_of(call.command, meaning))
      era.merge(era_of_path(entry.path, call));
  }
  return era;
}

std::set<Gpu> named_architectures(const Call& call) {
  std::set<Gpu> named;
  for (const Request& request : call.asked) {
    if (request.asker < 0) continue;
    const std::string& value = call.command.arguments.at(static_cast<std::size_t>(request.asker)).value;
    if (has_substring(value, "_")) named.insert(request.target.from.gpu);
  }
  // CMake spells out nvcc's default for a project that has chosen nothing.
  if (named == std::set{call.toolkit().default_arch.gpu} &&
      has_substring(output_of(call.command), "CMakeFiles/"))
    named.clear();
  return named;
}

std::set<Gpu> built_architectures(const Call& call) {
  std::set<Gpu> built;
  for (const Request& request : read_targets(call)) built.insert(request.target.from.gpu);
  return built;
}

bool is_for_both_eras(const Call& call) {
  const std::set<Gpu>& named = call.named;
  return !named.empty() && *named.begin() < kVolta && *named.rbegin() >= kVolta;
}

bool is_raised_from_lock_step(const Call& call) {
  if (call.work.cuda_sources == 0) return !call.era.architectures.empty();
  const std::set<Gpu>& named = call.named;
  const std::set<Gpu> built = built_architectures(call);
  if (call.era.lock_step == Era::LockStep::no || built.empty() || is_for_both_eras(call)) return false;
  if (named.empty()) return *built.rbegin() >= kVolta;
  return *named.rbegin() < kVolta ? *built.rbegin() > *named.rbegin()
                                  : call.era.lock_step == Era::LockStep::by_source;
}

}  // namespace shim::inline facts
