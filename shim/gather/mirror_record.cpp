#include "gather/mirror_record.hpp"

#include "base/digest.hpp"
#include "base/error.hpp"
#include "facts/mirror_layout.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace shim::gather {
namespace {

constexpr int kRecordVersion = 1;
constexpr std::string_view kHeading = "nvcc-shim mirror ";
constexpr std::string_view kKindNames[] = {"optional", "policy", "set"};  // in the order of Layer::Kind

fs::path tunings_of(const fs::path& mirror) { return mirror / kRecordDirectory / "tuned"; }

fs::path record_in_force(const fs::path& mirror) {
  const fs::path tuned = os::variable(kTunedRecordVariable);
  return tuned.parent_path() == tunings_of(mirror) && os::is_plain_file(tuned) ? tuned : record_of(mirror);
}

}  // namespace

fs::path copies_of(const fs::path& mirror) { return mirror / kRecordDirectory / "policies"; }

fs::path tuned_record_of(const fs::path& mirror, const Layers& layers) {
  return tunings_of(mirror) / fingerprint(format_mirror_record(layers));
}

bool is_mirror(const fs::path& directory) { return os::is_plain_file(record_of(directory)); }

std::optional<fs::path> mirror_holding(fs::path program) {
  constexpr int kMostLinks = 40;
  std::error_code not_a_link;
  for (int hop = 0; hop < kMostLinks && !not_a_link; ++hop) {
    const fs::path directory = program.parent_path();
    if (is_mirror(directory / "..")) return os::real_path(directory / "..");
    program = directory / fs::read_symlink(program, not_a_link);
  }
  return std::nullopt;
}

Layers read_mirror_layers(const fs::path& mirror) {
  const auto damaged = [&] {
    return Error(
        cat(record_of(mirror), " is damaged or unreadable; make the mirror again with 'nvcc-shim mirror'"));
  };
  const std::string record = os::read_file(record_in_force(mirror)).value_or("");
  const auto version = parse_count(text_after(record, kHeading, "\n"));
  if (!version || !record.starts_with(kHeading)) throw damaged();
  if (*version > kRecordVersion)
    throw Error(cat("the mirror ", mirror, " was made by a newer nvcc-shim; upgrade this one"));

  Layers layers;
  const auto lines = split(record, "\n");
  for (auto line = lines.begin() + 1; line != lines.end(); ++line) {
    const auto space = line->find(' ');
    const auto* kind = std::ranges::find(kKindNames, line->substr(0, space));
    if (space == std::string_view::npos || kind == std::end(kKindNames)) throw damaged();
    layers.push_back({static_cast<Layer::Kind>(kind - kKindNames),
                      backslash_unescape(line->substr(space + 1)), cat("the mirror ", mirror),
                      copies_of(mirror)});
  }
  return layers;
}

void write_mirror_layers(const fs::path& mirror, const Layers& layers, const Policy& policy) {
  fs::create_directories(copies_of(mirror));
  for (const auto& [path, text] : policy.files) {
    const fs::path copy = copies_of(mirror) / copy_name(path);
    // Where the original is gone, its copy shows who may read it.
    os::write_if_different(copy, text,
                           os::is_public(os::path_exists(path) ? path : copy) ? os::kPublic : os::kPrivate);
  }
  os::write_if_different(record_of(mirror), format_mirror_record(layers));
}

std::string format_mirror_record(const Layers& layers) {
  Strings lines;
  for (const Layer& layer : layers) {
    const std::string line = cat(kKindNames[static_cast<int>(layer.kind)], ' ',
                                 replace_all(backslash_escape(layer.text, "\\"), "\n", "\\n"), '\n');
    // Repeats are left out, so that a `run` within a `run` arrives at the same record.
    if (layer.kind == Layer::Kind::optional_file && contains(lines, line)) continue;
    std::erase(lines, line);
    lines.push_back(line);
  }
  return cat(kHeading, kRecordVersion, '\n', join(lines, ""));
}

}  // namespace shim::gather
