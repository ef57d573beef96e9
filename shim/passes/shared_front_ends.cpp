// targets.share: one run of the front end for the targets of a generation.

#include "facts/own_files.hpp"
#include "facts/target_arguments.hpp"
#include "targets/arch_tests.hpp"
#include "targets/sharing.hpp"

namespace shim::passes {
namespace {

/// A warning of the first test in the source that sharing changes; empty if there is none.
std::string find_changed_test(const Call& call, const std::vector<SharedFrontEnd>& shared) {
  for (const OwnFile& file : own_files(call)) {
    for (const ArchTest& test : find_arch_tests(file.text)) {
      for (const auto& [asked, used] : shared) {
        if (test.holds_for(asked) == test.holds_for(used)) continue;
        return cat(file.path, ':', test.line, " tests ", test, ", and with targets.share the code for ",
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
      call.command.has_trait(kOneTarget) || call.command.has("dlink-time-opt") ||
      !call.command.is_for(kNvcc)) {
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
