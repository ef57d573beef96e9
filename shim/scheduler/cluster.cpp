#include "scheduler/cluster.hpp"

#include "base/format.hpp"
#include "os/environment.hpp"

namespace shim::scheduler {
namespace {

constexpr const char* kLauncherVariable = "NVCC_SHIM_STEP_LAUNCHER";
constexpr const char* kJobsVariable = "NVCC_SHIM_STEP_JOBS";
constexpr std::size_t kLongestComplaint = 200;

}  // namespace

EnvironmentChanges cluster_variables(const std::optional<Cluster>& cluster) {
  if (!cluster) {
    if (os::variable(kLauncherVariable).empty()) return {};
    return {{kLauncherVariable, std::nullopt}};
  }
  // The sign keeps an empty word from being lost.
  const auto encode = [](const std::string& word) {
    return '=' + replace_all(backslash_escape(word, "\\"), "\t", "\\t");
  };
  return {{kLauncherVariable, join(cluster->launcher, "\t", encode)},
          {kJobsVariable, cat(cluster->jobs)},
          {"TMPDIR", cluster->directory}};
}

std::optional<Cluster> cluster_of_step() {
  Cluster cluster{{}, parse_count(os::variable(kJobsVariable)).value_or(1)};
  const std::string words = os::variable(kLauncherVariable);
  for (const std::string_view word : split(words, "\t"))
    cluster.launcher.push_back(backslash_unescape(word.substr(1)));
  return cluster.launcher.empty() ? std::nullopt : std::optional(cluster);
}

bool can_run_remotely(const StepCommand& command) {
  const bool is_file = !command.output.empty() && command.output != "-" &&
                       (os::is_plain_file(command.output) || !os::path_exists(command.output));
  return is_file && (command.kind == StepKind::cicc || command.kind == StepKind::ptxas);
}

Invocation launched(const Cluster& cluster, const Invocation& step, const StepCommand& command) {
  Strings words = cluster.launcher;
  // A node that lacks the directory must fail, where srun would carry on in another.
  if (command.needs_working_directory) words.insert(words.end(), {"env", "-C", fs::current_path()});
  words.push_back(os::real_path(step.program));  // the nodes need the toolkit, but no mirror
  words.insert(words.end(), step.argv.begin() + 1, step.argv.end());
  return {words};
}

std::optional<std::string> find_fault(const os::Exit& exit, const StepCommand& command) {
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
