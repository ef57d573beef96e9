// The journal, and each view that `report` makes of it.

#include "fuzz_target.hpp"
#include "journal/views.hpp"

namespace shim {
namespace {

std::string journal_of(const journal::Records& records) {
  const auto format = [](const auto& record) { return journal::format_record(record); };
  return join(records.runs, "", format) + join(records.calls, "", format);
}

void fuzz_journal(std::string_view input) {
  const journal::Records records = journal::parse_journal(input);
  // Writing cuts long texts short; from then on, nothing changes.
  const std::string written = journal_of(records);
  const journal::Records again = journal::parse_journal(written);
  CHECK(again.damaged + again.too_new == 0);
  CHECK(again.calls.size() == records.calls.size());
  CHECK(journal_of(again) == written);

  // Nothing that stands before a record can spoil it.
  journal::CallRecord call;
  call.file = input.substr(0, 100);
  const journal::Records extended = journal::parse_journal(cat(input, journal::format_record(call)));
  REQUIRE(extended.calls.size() == records.calls.size() + 1);
  CHECK((extended.calls.back() == call));

  for (const auto& run : {journal::last_run(records), std::optional<journal::RunRecord>()}) {
    const journal::Build build = journal::gather_build(records, run);
    CHECK(build.wall.count() >= 0);
    CHECK_FALSE(contains(journal::summarise(build), '\n'));
    for (const std::string& view : {journal::report_as_text(build, Painter()), journal::report_as_json(build),
                                    journal::report_as_trace(build)})
      CHECK(view.ends_with('\n'));
  }
}

Strings journal_seeds() {
  return {
      "\n1\trun\tid=r\tmirror=m\tcommand=make\\t-j\tstart=5\tstatus=0\twall=9000000\t."
      "\n1\tcall\trun=r\tfile=a.cu\toutput=a.o\tstart=6\tstatus=0\twall=800\twaited=9\tcpu=70\tpeak=4096"
      "\tpeak_of_all=9999\tthreads=2\trestarts=1\tchange=defines\treason=why\tcores=2"
      "\tstep=cicc,86,7,90,9,70,4096,0,0\tstep=cicc,80,7,50,0,0,0,1,1\tstep=host,-,97,9,0,9,512,0,0\t."
      "\n1\tcall\tmirror=m\tfile=b.cu\tstart=7\tstatus=1\twall=50\t.\n1\tcall\tfile=app\t.\n2\tnew\t."
      "\n1\tcall\tfi"};
}

[[maybe_unused]] const bool kJournal = register_fuzz_target("journal", {fuzz_journal, journal_seeds});

}  // namespace
}  // namespace shim
