#include "os/probe_cache.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include "base/digest.hpp"
#include "os/directories.hpp"
#include "os/planned_files.hpp"

// An entry is a checksum, then the sources, each ended by a NUL, then one more NUL and the text.
// The checksum also covers the sources' stamps, so one comparison finds both damage and staleness.

namespace shim::os {
namespace {

constexpr std::size_t kChecksumSize = 32;
constexpr ByteSize kLargestEntry = mebibytes(16);
constexpr std::chrono::days kLongestLife{30};

std::string checksum(std::string_view question, std::string_view body, const std::vector<fs::path>& sources) {
  static const std::string program = file_stamp("/proc/self/exe");  // another build may find other things
  return digest(cat(program, question, body, join(sources, " ", file_stamp)));
}

std::optional<std::string> load(const fs::path& path, std::string_view question) {
  const auto entry = is_plain_file(path) ? read_file(path, kLargestEntry) : std::nullopt;
  if (!entry || entry->size() < kChecksumSize) return std::nullopt;
  const std::string_view body = std::string_view(*entry).substr(kChecksumSize);
  const auto end = body.find(std::string_view("\0\0", 2));
  if (end == std::string_view::npos) return std::nullopt;
  const auto sources = split(body.substr(0, end), {"\0", 1});
  if (!entry->starts_with(checksum(question, body, {sources.begin(), sources.end()}))) return std::nullopt;
  return std::string(body.substr(end + 2));
}

void store(const fs::path& path, std::string_view question, const Finding& finding) {
  std::string body;
  for (const fs::path& source : finding.sources) body += cat(source, '\0');
  body += cat('\0', finding.text);
  rlimit file_size{};  // to write past it would end this process
  if (getrlimit(RLIMIT_FSIZE, &file_size) != 0 || kChecksumSize + body.size() > file_size.rlim_cur) return;
  remove_older_than(kLongestLife, path.parent_path());
  write_atomically(path, checksum(question, body, finding.sources) + body);
}

bool is_script(const fs::path& program) { return read_file(program, ByteSize{4}) != "\177ELF"; }

bool is_stand_in(const fs::path& program) {
  constexpr std::string_view kLaunchers[] = {"ccache", "sccache", "distcc", "icecc"};
  std::error_code no_link;
  return is_script(program) ||
         (fs::is_symlink(program, no_link) && contains(kLaunchers, real_path(program).filename().native()));
}

/// All of it, since one script may run another, but for what differs between the calls of one build.
std::string steady_environment() {
  constexpr std::string_view kRestless[] = {
      "_=",         "PWD=",      "OLDPWD=", "SHLVL=",     "MAKEFLAGS=",
      "MAKELEVEL=", "MAKE_TERM", "MFLAGS=", "NVCC_SHIM_", "LD_PRELOAD="};
  std::vector<std::string_view> settings;
  for (char** next = environ; *next != nullptr; ++next) {
    const std::string_view setting = *next;
    if (std::ranges::none_of(kRestless, [setting](auto start) { return setting.starts_with(start); }))
      settings.push_back(setting);
  }
  std::ranges::sort(settings);
  return join(settings, {"\0", 1});
}

/// Those that it may read or run, or may look for.
std::vector<fs::path> files_named_in(const fs::path& script) {
  const std::string text = read_file(script, mebibytes(1)).value_or("");
  std::vector<fs::path> files;
  for (const std::string_view word : split(text, " \t\r\n\"'`=<>();|&")) {
    if (!word.starts_with('/') || contains(word, '\0') || (path_exists(word) && !is_plain_file(word)))
      continue;
    const auto before =
        text.find_last_not_of(" \"'", static_cast<std::size_t>(word.data() - text.data()) - 1);
    if (before == std::string::npos || text[before] != '>') files.emplace_back(word);
  }
  return files;
}

}  // namespace

std::string cached(const std::string& question, const std::function<Finding()>& find) {
  const auto directory = writable_directory(Storage::cache, "probes");
  if (!directory) return find().text;
  const fs::path path = *directory / digest(question);
  if (auto text = load(path, question)) return std::move(*text);
  Finding finding = find();
  if (!finding.sources.empty()) store(path, question, finding);
  return std::move(finding.text);
}

std::string cached_about(const std::vector<fs::path>& programs, const std::string& question,
                         const std::function<Finding()>& find) {
  const bool follows_variables = std::ranges::any_of(programs, is_stand_in);
  return cached(
      cat(question, '\n', join(programs, "\n"), '\n', follows_variables ? steady_environment() : ""), [&] {
        Finding finding = find();
        if (finding.sources.empty()) return finding;
        for (const fs::path& program : programs) {
          finding.sources.push_back(program);
          if (is_script(program))
            std::ranges::copy(files_named_in(program), std::back_inserter(finding.sources));
        }
        return finding;
      });
}

}  // namespace shim::os
