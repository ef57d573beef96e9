// targets.share: one run of the front end for the targets of a generation.

#include <deque>
#include <set>

#include "facts/target_arguments.hpp"
#include "targets/arch_tests.hpp"
#include "targets/sharing.hpp"

namespace shim::passes {
namespace {

constexpr std::size_t kMostFilesRead = 2000;

/// Where the project's own headers may be. Those of installed libraries test every target, for their own
/// kernels.
std::vector<fs::path> own_include_directories(const Command& command, const Toolkit& toolkit) {
  std::vector<fs::path> directories;
  for (const Argument& argument : command.arguments) {
    if (!argument.is(Meaning::include_path)) continue;
    for (const std::string_view name : split(argument.value, ",")) {
      const std::string directory = cat(fs::path(name).lexically_normal(), '/');
      const bool is_installed =
          has_substring(directory, "-packages/") || directory.starts_with("/usr/include/") ||
          (!toolkit.root.empty() && directory.starts_with((toolkit.root / "").lexically_normal().native()));
      if (!is_installed) directories.emplace_back(name);
    }
  }
  return directories;
}

/// Reads a call's sources and the headers that they name, whatever the conditions around those.
class OwnFiles {
 public:
  OwnFiles(const Call& call)
      : facts_(*call.facts), directories_(own_include_directories(call.command, call.toolkit())) {
    for (const std::string& input : call.work.inputs) {
      if (!input.ends_with(".o") && !input.ends_with(".a") && !input.ends_with(".so")) add(input);
    }
    for (const Argument& argument : call.command.arguments) {
      if (argument.is(Meaning::forced_include)) add_header(argument.value, ".");
    }
  }

  std::optional<std::pair<fs::path, std::string>> next() {
    if (unread_.empty()) return std::nullopt;
    auto file = std::move(unread_.front());
    unread_.pop_front();
    for (const std::string_view line : split(file.second, "\n")) {
      const std::string_view text = trim(line);
      if (!text.starts_with('#') || !trim(text.substr(1)).starts_with("include")) continue;
      if (const auto name = text_after(text, "\"", "\""); !name.empty())
        add_header(name, file.first.parent_path());
      if (const auto name = text_after(text, "<", ">"); !name.empty()) add_header(name, std::nullopt);
    }
    return file;
  }

 private:
  bool add(const fs::path& path) {
    const fs::path name = path.lexically_normal();
    if (seen_.contains(name) || seen_.size() >= kMostFilesRead) return true;
    auto text = facts_.text_of(path);
    if (!text) return false;
    seen_.insert(name);
    unread_.emplace_back(name, std::move(*text));
    return true;
  }

  void add_header(std::string_view name, const std::optional<fs::path>& beside) {
    if (beside && add(*beside / name)) return;
    for (const fs::path& directory : directories_) {
      if (add(directory / name)) return;
    }
  }

  const Facts& facts_;
  std::vector<fs::path> directories_;
  std::set<fs::path> seen_;
  std::deque<std::pair<fs::path, std::string>> unread_;
};

/// A warning of the first test in the source that sharing changes; empty if there is none.
std::string find_changed_test(const Call& call, const std::vector<SharedFrontEnd>& shared) {
  OwnFiles files(call);
  while (const auto file = files.next()) {
    for (const ArchTest& test : find_arch_tests(file->second)) {
      for (const auto& [asked, used] : shared) {
        if (test.holds_for(asked) == test.holds_for(used)) continue;
        return cat(file->first, ':', test.line, " tests ", test, ", and with targets.share the code for ",
                   asked, " takes the branch of ", used, "; set targets.share to none if it needs its own");
      }
    }
  }
  return {};
}

}  // namespace

Change share_generations(const Call& call) {
  const auto& [sharing, place] = call.policy().targets.share;
  if (sharing == FrontEndSharing::none || call.work.cuda_sources == 0 || call.role == Role::identification ||
      call.command.has_trait(kOneTarget) || call.command.has("dlink-time-opt")) {
    return {};
  }
  const Requests before = read_targets(call);
  Requests after = before;
  const std::vector<SharedFrontEnd> shared = share_front_ends(after);
  if (shared.empty()) return {};
  const auto spell = [](const SharedFrontEnd& one) {
    return cat(one.asked, " shares the front end of ", one.used);
  };
  Change change{"targets.share", place, join(shared, ", ", spell)};
  change.warning = find_changed_test(call, shared);
  write_targets(change, call, before, after);
  return change;
}

}  // namespace shim::passes
