#include "cures/diagnose.hpp"

#include "cures/command_queries.hpp"
#include "cures/linked_files.hpp"
#include "cures/table.hpp"

namespace shim::cures {
namespace {

int lowest_gpu(const Images& images) {
  int lowest = std::numeric_limits<int>::max();
  for (const Image& image : images) lowest = std::min(lowest, image.arch.gpu.number);
  return lowest;
}

/// Whether the first Thrust or CUB that is searched after the toolkit's directory is not the toolkit's.
bool has_cccl_behind_toolkit(const Failure& failure) {
  const auto toolkit = toolkit_include_entry(failure.command, failure.toolkit, failure.machine);
  if (!toolkit) return false;
  auto searched = entries_of(failure.command, "include-path");
  std::ranges::move(entries_of(failure.command, "system-include"), std::back_inserter(searched));
  const auto is_toolkit = [&](const SearchEntry& one) {
    return one.index == toolkit->index && one.path == toolkit->path;
  };
  for (auto entry = std::ranges::find_if(searched, is_toolkit); entry != searched.end(); ++entry) {
    for (const char* name : {"cub", "thrust"}) {
      if (const auto found = failure.machine.real_path_of(entry->path / name))
        return found != failure.machine.real_path_of(failure.toolkit.include / "cccl" / name);
    }
  }
  return false;
}

bool has_early_library(const Failure& failure) {
  const auto libraries = entries_of(failure.command, "library");
  if (libraries.empty()) return false;
  const auto directories = entries_of(failure.command, "library-path");
  const auto is_archive = [&](const SearchEntry& library) {
    return std::ranges::any_of(directories, [&](const SearchEntry& directory) {
      return failure.machine.real_path_of(directory.path / cat("lib", library.path, ".a")).has_value();
    });
  };
  const auto later = std::span(failure.command.arguments).subspan(libraries.front().index);
  return std::any_of(libraries.begin() + 1, libraries.end(), is_archive) ||
         (failure.command.driver == Driver::host && std::ranges::any_of(later, &Argument::is_input));
}

bool toolkit_has(ToolkitPart part, std::string_view missing, const Failure& failure) {
  if (part == ToolkitPart::libraries) return has_library(failure.toolkit, failure.machine, missing.substr(2));
  const fs::path& include = failure.toolkit.include;
  return !missing.starts_with('/') && include.is_absolute() &&
         failure.machine.real_path_of((part == ToolkitPart::cccl ? include / "cccl" : include) / missing);
}

bool holds(Condition condition, const Failure& failure) {
  switch (condition) {
    case Condition::raised_target:
      return lowest_gpu(failure.images_after) > lowest_gpu(failure.images_before);
    case Condition::targets_below_9:
      return std::ranges::all_of(failure.images_after,
                                 [](const Image& image) { return image.arch.gpu.generation() < 9; });
    case Condition::no_standard: return !names_standard(failure.command);
    case Condition::named_standard: return names_standard(failure.command);
    case Condition::host_standard:
      return failure.command.driver == Driver::nvcc && !failure.command.has("std") &&
             names_standard(failure.command);
    case Condition::links_cuda: return involves_cuda(failure.command);
    case Condition::bundled_cccl: return has_cccl_behind_toolkit(failure);
    case Condition::early_library: return has_early_library(failure);
    case Condition::no_runtime: return !involves_cuda(failure.command);
    case Condition::repeated_variables:
      return (failure.work.sources > 0 && !compiles_cxx(failure.command, failure.work)) ||
             !copies_that_merge_variables(failure.command, failure.machine).empty();
    case Condition::flags_kept: return failure.policy.host.flags.value == HostFlags::keep;
    case Condition::without_shim: return false;
    case Condition::none: break;
  }
  return true;
}

/// What in the failure calls for the row; nothing if it does not apply.
Strings what_calls_for(const Row& row, const Evidence& evidence, const Failure& failure) {
  if (!row.holds_for(failure.toolkit.version)) return {};
  Strings met = evidence.met(row.symptoms);
  return !met.empty() && evidence.met({row.unless}).empty() && holds(row.condition, failure) ? met
                                                                                             : Strings();
}

bool can_change(const Cure& cure, const Failure& failure) {
  return (cure.changes_compile() && cure.suits(failure.command, failure.work)) ||
         (failure.command.driver == Driver::nvcc && !cure.rules.empty()) ||
         (cure.changes_link() && failure.work.includes(Phase::link));
}

/// Puts "a", "a and b" or "a, b, c and 2 more" at the braces.
std::string naming(const std::string& text, Strings met) {
  constexpr std::size_t kMostNamed = 3;
  if (met.size() > kMostNamed) {
    met[kMostNamed] = cat(met.size() - kMostNamed, " more");
    met.resize(kMostNamed + 1);
  }
  const std::string last = met.back();
  met.pop_back();
  return replace_all(text, "{}", met.empty() ? last : cat(join(met, ", "), " and ", last));
}

void consider(const Cure& cure, const Evidence& evidence, const Failure& failure, Remedies& remedies) {
  if (!can_change(cure, failure)) return;
  Strings met = what_calls_for(cure, evidence, failure);
  if (cure.search != ToolkitPart::none && !cure.symptoms.missing.empty())
    std::erase_if(met,
                  [&](const std::string& missing) { return !toolkit_has(cure.search, missing, failure); });
  if (met.empty()) return;
  if (failure.may_cure || (cure.comes_with_cccl_headers && failure.policy.host.cccl_headers.value)) {
    remedies.cures.push_back({cure.name, naming(cure.note, met), cure.is_guess, cure.is_per_file});
  } else {
    remedies.advice.push_back(
        cat("the cure '", cure.name, "' answers this error; list it in compat, or set compat=auto"));
  }
}

}  // namespace

Remedies diagnose(const Failure& failure) {
  const Table& table = compat_table();
  const Evidence evidence(failure.output);
  const auto applied = table.with_needs(failure.cures_applied);
  Remedies remedies;
  const auto consider_cures = [&](bool last_resorts) {
    for (const Cure& cure : table.cures) {
      if (cure.is_last_resort == last_resorts && !contains(applied, &cure))
        consider(cure, evidence, failure, remedies);
    }
  };
  consider_cures(false);
  for (const Advice& advice : table.advice) {
    const Strings met = what_calls_for(advice, evidence, failure);
    if (!met.empty())
      remedies.advice.push_back(naming(replace_all(cat(advice.cause, "; ", advice.step), "`", ""), met));
  }
  if (remedies.cures.empty() && remedies.advice.empty()) consider_cures(true);
  return remedies;
}

}  // namespace shim::cures
