#include "facts/own_files.hpp"

namespace shim::inline facts {
namespace {

constexpr std::size_t kMostFilesRead = 2000;

/// Where the project's own headers may be, and not those of installed libraries.
std::vector<fs::path> own_include_directories(const Call& call) {
  const fs::path& toolkit = call.toolkit().root;
  const auto overlays = call.facts->directory(Area::overlays);
  std::vector<fs::path> directories;
  for (const SearchEntry& entry : entries_of(call.command, Meaning::include_path)) {
    const std::string directory = cat(entry.path.lexically_normal(), '/');
    const bool is_installed =
        has_substring(directory, "-packages/") || directory.starts_with("/usr/include/") ||
        (!toolkit.empty() && directory.starts_with((toolkit / "").lexically_normal().native())) ||
        (overlays && lies_within(entry.path, *overlays)) ||
        call.facts->status_of(entry.path / "cuda_runtime_api.h");
    if (!is_installed) directories.push_back(entry.path);
  }
  return directories;
}

class OwnFileReader {
 public:
  explicit OwnFileReader(const Call& call) : call_(call), directories_(own_include_directories(call)) {}

  std::vector<OwnFile> read() && {
    for (const std::string& input : call_.work.inputs) {
      if (!input.ends_with(".o") && !input.ends_with(".a") && !has_substring(input, ".so")) add(input);
    }
    for (const SearchEntry& forced : entries_of(call_.command, Meaning::forced_include))
      add_header(forced.path.native(), ".");
    for (std::size_t next = 0; next < files_.size();) follow_includes(OwnFile(files_[next++]));
    return std::move(files_);
  }

 private:
  void follow_includes(const OwnFile& file) {
    for (const std::string_view line : split(file.text, "\n")) {
      const std::string_view text = trim(line);
      if (!text.starts_with('#') || !trim(text.substr(1)).starts_with("include")) continue;
      if (const auto name = text_after(text, "\"", "\""); !name.empty())
        add_header(name, file.path.parent_path());
      if (const auto name = text_after(text, "<", ">"); !name.empty()) add_header(name, std::nullopt);
    }
  }

  bool add(const fs::path& path) {
    const fs::path name = path.lexically_normal();
    if (seen_.contains(name) || seen_.size() >= kMostFilesRead) return true;
    auto text = call_.facts->text_of(path);
    if (!text) return false;
    seen_.insert(name);
    files_.push_back({name, std::move(*text)});
    return true;
  }

  void add_header(std::string_view name, const std::optional<fs::path>& beside) {
    if (beside && add(*beside / name)) return;
    for (const fs::path& directory : directories_) {
      if (add(directory / name)) return;
    }
  }

  const Call& call_;
  std::vector<fs::path> directories_;
  std::set<fs::path> seen_;
  std::vector<OwnFile> files_;
};

}  // namespace

const std::vector<OwnFile>& own_files(const Call& call) {
  if (!*call.own_files) *call.own_files = OwnFileReader(call).read();
  return **call.own_files;
}

bool own_files_mention(const Call& call, const std::string& pattern) {
  constexpr std::size_t kLongestPart = 200;
  const std::string start = pattern.substr(0, pattern.find_first_of("*?[\\"));
  if (call.work.sources == 0 || start.empty()) return false;
  for (const OwnFile& file : own_files(call)) {
    for (std::size_t at = file.text.find(start); at != std::string::npos;
         at = file.text.find(start, at + 1)) {
      const std::string part = file.text.substr(at, kLongestPart);
      if (matches_glob(pattern + '*', part.substr(0, part.find('\n')))) return true;
    }
  }
  return false;
}

}  // namespace shim::inline facts
