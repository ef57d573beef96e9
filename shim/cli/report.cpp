#include <fcntl.h>

#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "cli/command_line.hpp"
#include "journal/journal.hpp"
#include "journal/views.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/terminal.hpp"

namespace shim::cli {
namespace {

journal::Records read_users_journal() {
  const auto directory = os::writable_directory(os::Storage::state, journal::kJournalDirectory);
  journal::Records records = directory ? journal::Journal(*directory).read() : journal::Records();
  if (records.damaged > 0)
    os::say(cat("skipped ", counted(records.damaged, "damaged line"), " of the journal"));
  if (records.too_new > 0)
    os::say(cat("skipped ", counted(records.too_new, "record"), " of a newer nvcc-shim; upgrade this one"));
  if (records.runs.empty() && records.calls.empty())
    throw Error("there is nothing to report yet; build something first, as with 'nvcc-shim run -- make'", 1);
  return records;
}

void write_trace(const std::string& destination, const std::string& trace) {
  if (destination == "-") return os::print(trace);
  const os::Descriptor file(
      open(os::expand_home(destination).c_str(), O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  if (!file || !os::write_all(file.get(), trace))
    throw Error(cat("cannot write ", destination, ": ", std::strerror(errno)));
  os::say(cat("wrote ", destination, "; open it at https://ui.perfetto.dev"));
}

}  // namespace

int report_command(CommandLine& line) {
  bool all = false;
  bool json = false;
  std::optional<std::string> trace;
  line.add_options()("all", po::bool_switch(&all), "cover every call in the journal");
  line.add_options()("json", po::bool_switch(&json), "answer in JSON");
  line.add_options()("trace",
                     po::value<std::string>()->value_name("FILE")->notifier(
                         [&trace](const std::string& file) { trace = file; }),
                     "write a trace for Perfetto; - is stdout");
  line.parse(0, 0);
  if (json && trace) line.fail("--json and --trace exclude each other");

  const journal::Records records = read_users_journal();
  const journal::Build build =
      journal::gather_build(records, all ? std::nullopt : journal::last_run(records));
  if (trace) {
    write_trace(*trace, journal::report_as_trace(build));
  } else {
    os::print(json ? journal::report_as_json(build)
                   : journal::report_as_text(build, os::painter_for_stdout()));
  }
  return 0;
}

}  // namespace shim::cli
