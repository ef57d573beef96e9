#include "plan/dependencies.hpp"

#include "base/digest.hpp"
#include "facts/mirror_layout.hpp"
#include "hook/protocol.hpp"
#include "policy/keys.hpp"

namespace shim::plan {
namespace {

constexpr std::string_view kStampHeading = "nvcc-shim stamp 1";

std::string format_stamp_record(const StampRecord& record) {
  return cat(kStampHeading, '\0', record.dialect->name, '\0', record.digest, '\0', record.directory, '\0',
             record.mirror);
}

/// The output of CMake or Meson, whose dependency files no user reads.
bool is_in_generated_tree(std::string_view output) {
  return has_substring(output, "CMakeFiles/") || has_substring(output, ".p/");
}

std::string for_makefile(std::string_view name) {
  return replace_all(backslash_escape(name, " #"), "$", "$$");
}

std::optional<fs::path> dependency_file_of(const passes::Rewrite& rewrite) {
  const Command& command = rewrite.command;
  const std::string output = output_of(command);
  if (rewrite.work.sources != 1 || command.has(Meaning::dry_run) || rewrite.is_probe()) return std::nullopt;
  if (output.ends_with(".NVCC-depend")) return output;  // FindCUDA's
  if (!command.has(Meaning::write_dependencies) || output.starts_with("bazel-out/")) return std::nullopt;
  if (const Argument* named = command.last(Meaning::dependency_file)) {
    const bool is_stream = named->value == "-" || named->value.starts_with("/dev/");
    return is_stream ? std::nullopt : std::optional<fs::path>(named->value);
  }
  if (!stops_at_objects(command) || rewrite.work.includes(Phase::preprocess)) return std::nullopt;
  return (output.empty() ? fs::path(rewrite.work.inputs[0]).filename() : fs::path(output))
      .replace_extension(".d");
}

std::optional<fs::path> plan_stamp(const passes::Rewrite& rewrite, PlannedFiles& files) {
  const Facts& facts = *rewrite.facts;
  const auto [entered, mirrors, has_own_policy] = facts.mirrors();
  const std::string output = output_of(rewrite.command);
  // A policy that the build gives to single calls is not that of its directory.
  if (mirrors.empty() || has_policy_of_its_own(rewrite) ||
      !std::ranges::all_of(mirrors, [&facts](const fs::path& one) { return facts.is_stable(one); }))
    return std::nullopt;
  if (!is_in_generated_tree(output) && !has_own_policy) return std::nullopt;

  const bool holds_mirror = entered && (has_substring(output, "CMakeFiles/") ||
                                        *entered != rewrite.facts->variable(hook::kMirrorVariable));
  StampRecord record{rewrite.command.dialect,
                     {},
                     facts.real_path_of(".").value_or(""),
                     holds_mirror ? *entered : fs::path()};
  const fs::path stamp = stamps_beside(mirrors.front()) / fingerprint(format_stamp_record(record));
  record.digest = output_digest(rewrite.policy(), *record.dialect);

  // A new stamp is a link to an older file, as Ninja takes any that is newer than the command for an edit.
  if (!facts.status_of(stamp)) {
    files.push_back({stamp, record_of(mirrors.front()), true});
  } else if (const auto last = parse_stamp_record(facts.text_of(cat(stamp, kRecordEnding)).value_or(""));
             last && last->digest != record.digest) {
    files.push_back({stamp, record.digest});
  }
  files.push_back({cat(stamp, kRecordEnding), format_stamp_record(record)});
  return stamp;
}

}  // namespace

std::optional<StampRecord> parse_stamp_record(std::string_view text) {
  auto fields = split(text, {"\0", 1});
  if (fields.size() < 4 || fields[0] != kStampHeading) return std::nullopt;
  fields.resize(5);
  return StampRecord{fields[1] == "host" ? &kGcc : &kNvcc, std::string(fields[2]), fields[3], fields[4]};
}

std::optional<OutputEdit> plan_dependencies(const passes::Rewrite& rewrite, PlannedFiles& files) {
  const auto file = dependency_file_of(rewrite);
  if (!file) return std::nullopt;
  std::vector<fs::path> ours;
  for (const PlannedFile& planned : files) ours.push_back(planned.path);
  const auto stamp = plan_stamp(rewrite, files);
  if (stamp) ours.push_back(*stamp);
  // With a rule of its own, a file that is gone leads to a rebuild, and not to an error. CMake writes such
  // rules itself, and reads only the first of a file; 3.22 none, if there are more.
  if (has_substring(file->native(), "CMakeFiles/")) ours.clear();
  if (!stamp && ours.empty()) return std::nullopt;
  return OutputEdit{
      .reason = "its dependency file is told of the shim's own files, so that a new policy rebuilds it",
      .addition = join(ours, "", [](const fs::path& path) { return for_makefile(path.native()) + ":\n"; }),
      .file = *file,
      .line_ending = stamp ? cat(" \\\n ", *stamp) : ""};
}

std::optional<OutputEdit> restore_link_dependencies(const passes::Rewrite& rewrite) {
  if (rewrite.stand_ins.empty()) return std::nullopt;
  std::string words;
  for (const Argument& argument : rewrite.command.arguments) {
    if (argument.is(Meaning::linker_flag) || has_substring(argument.value, "-Wl,"))
      words += argument.value + ',';
  }
  const std::string line =
      replace_all(replace_all(words, "-dependency-file,", "-dependency-file="), "=-Wl,", "=");
  OutputEdit edit{.reason = "its dependency file names the originals of the files that were copied",
                  .file = text_after(line, "-dependency-file=", ",")};
  for (const auto& [copy, original] : rewrite.stand_ins)
    edit.substitutions.push_back({copy, for_makefile(original.native())});
  return edit.file.empty() ? std::nullopt : std::optional(edit);
}

}  // namespace shim::plan
