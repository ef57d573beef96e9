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

/// Empty unless the call makes one of one source.
fs::path object_of(const Call& call) {
  if (call.work.sources != 1 || !stops_at_objects(call.command) || call.work.includes(Phase::preprocess))
    return {};
  const std::string output = output_of(call.command);
  return output.empty() ? fs::path(call.work.inputs[0]).filename().replace_extension(".o") : fs::path(output);
}

bool only_lists_dependencies(const Command& command) {
  return command.has_trait(kPreprocesses) && !command.has(Meaning::preprocess);
}

/// Empty for stdout.
std::optional<fs::path> dependency_file_of(const Call& call) {
  const Command& command = call.command;
  const std::string output = output_of(command);
  if (output.starts_with("bazel-out/")) return std::nullopt;
  for (const std::string& word : host_words(command)) {
    if (word.starts_with("-Wp,-MD,") || word.starts_with("-Wp,-MMD,"))
      return text_after(word.substr(4), ",", ",");
  }
  const bool lists_only = only_lists_dependencies(command);
  if (!lists_only && !command.has(Meaning::write_dependencies)) return std::nullopt;
  const Argument* named = command.last(Meaning::dependency_file);
  if (named == nullptr && !lists_only)
    return object_of(call).empty() ? std::nullopt : std::optional(object_of(call).replace_extension(".d"));
  const std::string& file = named != nullptr ? named->value : output;
  return file == "-" || file.starts_with("/dev/") ? std::nullopt : std::optional<fs::path>(file);
}

/// Returns the stamp, if the call's dependency file is to name it.
std::optional<fs::path> plan_stamp(const Call& call, bool has_dependency_file, PlannedFiles& records) {
  const Facts& facts = *call.facts;
  const auto [entered, mirrors, has_own_policy] = facts.mirrors();
  const std::string output = output_of(call.command);
  const bool is_stamped = has_dependency_file && (is_in_generated_tree(output) || has_own_policy);
  const fs::path object = is_stamped ? fs::path() : object_of(call);
  // A policy that the build gives to single calls is not that of its directory.
  if (mirrors.empty() || (!is_stamped && (object.empty() || lies_within(object, "/dev"))) ||
      has_policy_of_its_own(call) ||
      !std::ranges::all_of(mirrors, [&facts](const fs::path& one) { return facts.is_stable(one); }))
    return std::nullopt;

  const bool holds_mirror =
      entered && (has_substring(output, "CMakeFiles/") || *entered != facts.variable(hook::kMirrorVariable));
  StampRecord record{
      call.command.dialect, {}, facts.real_path_of(".").value_or(""), holds_mirror ? *entered : fs::path()};
  const fs::path stamp = stamps_beside(mirrors.front()) / fingerprint(format_stamp_record(record));
  record.digest = output_digest(call.policy(), *record.dialect);

  if (!is_stamped) {
    const fs::path path = (record.directory / object).lexically_normal();
    records.push_back(
        {fs::path(cat(stamp, kObjectsEnding)) / fingerprint(path.native()), cat(record.digest, path), true});
  } else if (!facts.status_of(stamp)) {
    // A new stamp is a link to an older file, as Ninja takes any that is newer than the command for an edit.
    records.push_back({stamp, record_of(mirrors.front()), true});
  } else if (const auto last = parse_stamp_record(facts.text_of(cat(stamp, kRecordEnding)).value_or(""));
             last && last->digest != record.digest) {
    records.push_back({stamp, record.digest});
  }
  records.push_back({cat(stamp, kRecordEnding), format_stamp_record(record)});
  return is_stamped ? std::optional(stamp) : std::nullopt;
}

}  // namespace

std::optional<StampRecord> parse_stamp_record(std::string_view text) {
  auto fields = split(text, {"\0", 1});
  if (fields.size() < 4 || fields[0] != kStampHeading) return std::nullopt;
  fields.resize(5);
  const Dialect* dialect = fields[1] == kGcc.name ? &kGcc : fields[1] == kClang.name ? &kClang : &kNvcc;
  return StampRecord{dialect, std::string(fields[2]), fields[3], fields[4]};
}

std::optional<OutputEdit> plan_dependencies(const passes::Rewrite& rewrite, const PlannedFiles& files,
                                            PlannedFiles& records) {
  if (rewrite.work.sources == 0 || rewrite.command.has(Meaning::dry_run) || rewrite.is_probe())
    return std::nullopt;
  const auto file = dependency_file_of(rewrite);
  // Most lists are made once and kept, so that they would not follow the policy. FindCUDA's are made with
  // each object.
  const bool follows_object =
      file && rewrite.work.sources == 1 &&
      (!only_lists_dependencies(rewrite.command) || file->native().ends_with(".NVCC-depend"));
  const auto stamp = plan_stamp(rewrite, follows_object, records);
  if (!file) return std::nullopt;
  // With a rule of its own, a file that is gone leads to a rebuild, and not to an error. CMake writes such
  // rules itself, and reads only the first of a file; 3.22 none, if there are more.
  std::string rules;
  if (!has_substring(file->native(), "CMakeFiles/")) {
    for (const PlannedFile& planned : files) rules += for_makefile(planned.path.native()) + ":\n";
    if (stamp) rules += for_makefile(stamp->native()) + ":\n";
  }
  if (!stamp && rules.empty()) return std::nullopt;
  return OutputEdit{
      .reason = "its dependency file is told of the shim's own files, so that a new policy rebuilds it",
      .addition = rules,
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
