#include "scheduler/cluster.hpp"

#include "base/format.hpp"

namespace shim::scheduler {
namespace {

constexpr std::size_t kLongestComplaint = 200;

}  // namespace

Invocation launched(const plan::Cluster& cluster, const Invocation& step, const Step& command) {
  Strings words = cluster.launcher;
  // A node that lacks the directory must fail, where srun would carry on in another.
  if (command.needs_working_directory) words.insert(words.end(), {"env", "-C", fs::current_path()});
  words.push_back(os::real_path(step.program));  // the nodes need the toolkit, but no mirror
  words.insert(words.end(), step.argv.begin() + 1, step.argv.end());
  return {words};
}

std::optional<std::string> find_fault(const os::Exit& exit, const Step& command) {
  if (exit.wait_status == 0) {
    if (os::is_plain_file(command.output)) return std::nullopt;
    return cat("no file came back to ", command.output.parent_path().parent_path());
  }
  const std::string printed = exit.printed.errors + exit.printed.output;
  const auto lines = split(printed, "\r\n");
  if (lines.empty()) return cat("exit status ", os::shell_status(exit.wait_status));
  return without_controls(std::string(lines[0].substr(0, kLongestComplaint)));
}

}  // namespace shim::scheduler
