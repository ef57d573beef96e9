#include "journal/journal.hpp"

#include "journal/analysis.hpp"
#include "journal/views.hpp"
#include "testing.hpp"

namespace shim {
namespace {

using namespace std::chrono_literals;

journal::CallRecord compile_of(std::string file, std::string run = "", Duration start = 10s) {
  journal::CallRecord call;
  call.file = std::move(file);
  call.run = std::move(run);
  call.mirror = "m";
  call.start = start;
  call.status = 0;
  call.wall = 1s;
  return call;
}

TEST_CASE("records come back as they were written") {
  journal::CallRecord call = compile_of("a\tb\n1\tcall\t.\n\\n=\xff.cu");
  call.changes = {{"rule", "why\tnot"}, {"other", ""}};
  call.peak = mebibytes(9000);
  call.is_host = true;
  call.steps = {{"cudafe++", "", 11s, 3s, 1s, 2s, mebibytes(5), 1},
                {"cicc", "90a", 14s, 1s, {}, {}, {}, 0, true}};
  const journal::RunRecord run{"id", "m", "make 'a b'", 5s, std::nullopt, {}};
  const journal::Records records =
      journal::parse_journal(journal::format_record(call) + journal::format_record(run));
  CHECK((records.calls == std::vector{call}));
  CHECK((records.runs == std::vector{run}));
  CHECK(records.damaged == 0);
}

TEST_CASE("a change without a rule is left out") {
  journal::CallRecord call;
  call.changes = {{"a", "x"}, {"", "y"}};
  CHECK(journal::parse_journal(journal::format_record(call)).calls.at(0).changes.at(0).reason == "x");
}

TEST_CASE("a record that is cut off anywhere is skipped, and spoils no other") {
  const std::string whole = journal::format_record(compile_of("a.cu"));
  for (std::size_t size = 2; size < whole.size(); ++size) {
    const journal::Records records = journal::parse_journal(cat(whole, whole.substr(0, size), whole));
    CHECK(records.calls.size() == 2);
    CHECK(records.damaged == 1);
  }
}

TEST_CASE("new fields are ignored, but new versions and absurd numbers are counted") {
  const journal::Records records = journal::parse_journal(
      "1\tcall\tfile=a\tcolour=red\t.\n1\tnovelty\t.\n2\tcall\t.\n1\tcall\twall=-1\t.\n1\tcall\tcpu="
      "9223372036854775807\t.");
  CHECK(records.calls.size() == 1);
  CHECK(records.too_new == 1);
  CHECK(records.damaged == 2);
}

TEST_CASE("the journal is bounded, and keeps the newest") {
  const Scratch scratch;
  const journal::Journal journal(scratch.path());
  journal::CallRecord large = compile_of(std::string(100'000, 'x'));
  large.changes.assign(100, {large.file, large.file});
  const std::string record = journal::format_record(large);
  for (int i = 0; i < 500; ++i) journal.append(record);
  journal.append(journal::format_record(compile_of("last.cu")));

  std::uintmax_t size = 0;
  for (const fs::path& file : os::list_directory(scratch.path())) size += fs::file_size(file);
  CHECK(size > journal::Journal::kFileLimit.bytes);
  CHECK(size < (journal::Journal::kFileLimit * 2).bytes + record.size());
  CHECK(journal.read().calls.back().file == "last.cu");
}

TEST_CASE("a run keeps all of its records, however many, until the journal has moved on") {
  const Scratch scratch;
  const journal::Journal journal(scratch.path());
  journal::CallRecord large = compile_of(std::string(500, 'x'));
  large.changes.assign(32, {large.file, large.file});
  const std::string record = journal::format_record(large);
  {
    const os::Descriptor hold = journal.hold();
    for (int i = 0; i < 400; ++i) journal.append(record);
  }
  CHECK(journal.read().calls.size() == 400);
  for (int i = 0; i < 130; ++i) journal.append(record);
  CHECK(os::list_directory(scratch.path()).size() == 2);
}

TEST_CASE("the summary has the time of the compiles, and that of the command") {
  const journal::RunRecord run{"r", "m", "make", 0s, 0, 43s};
  const journal::Records records{
      {run}, {compile_of("a", "r", 10s), compile_of("b", "r", 10500ms), compile_of("c", "r", 30s)}};
  const std::string summary = journal::summarise(journal::gather_build(records, run));
  CHECK(summary.starts_with("3 compiles in 2.5 s;"));
  CHECK(summary.ends_with("the command took 43.0 s"));
}

TEST_CASE("the analysis finds the chain, the idle cores and what would help") {
  journal::CallRecord call = compile_of("a.cu", "r", 0s);
  call.cores = 2;
  call.wall = 30s;
  call.steps = {
      {"cudafe++", "", 0s, 4s}, {"cicc", "80", 4s, 10s}, {"cicc", "86", 4s, 22s, 10s}, {"host", "", 26s, 4s}};
  CHECK(journal::time_held_up({call.steps[2], call.steps[3]}) == 10s);
  journal::Build build;
  build.compiles = {call};
  build.compiled_before = {"a.cu"};
  const journal::Analysis analysis = journal::analyse(build);
  CHECK(analysis.chain_time == 20s);
  CHECK(analysis.chain.at(1).target == "86");
  CHECK(analysis.cores.busy == 30s);
  CHECK(analysis.cores.idle_for_memory == 10s);
  CHECK(analysis.cores.idle_for_work == 20s);
  const auto spell = [](const journal::Suggestion& one) { return cat(one.setting, ' ', one.saving / 1s); };
  CHECK(join(analysis.suggestions, ", ", spell) ==
        "launcher: ccache 30, targets.share: generation 12, targets.only 10, memory 10");
}

TEST_CASE("a core that another build has is not idle for want of memory") {
  journal::CallRecord own = compile_of("a.cu", "r", 10s);
  own.cores = 2;
  own.wall = 20s;
  own.steps = {{"cicc", "80", 10s, 10s}, {"cicc", "86", 10s, 20s, 10s}};
  journal::CallRecord other = compile_of("b.cpp", "other", 0s);
  other.wall = 25s;
  const journal::RunRecord run{"r", "m", "make", 10s, 0, 20s};
  const journal::Analysis analysis =
      journal::analyse(journal::gather_build({{run}, {own, other, compile_of("c", "other", 99s)}}, run));
  CHECK(analysis.cores.busy == 20s);
  CHECK(analysis.cores.with_other_builds == 15s);
  CHECK(analysis.cores.idle_for_memory == 0s);
  CHECK(analysis.cores.idle_for_work == 5s);
}

TEST_CASE("a run has its own calls, and those of its mirror and time that name no run") {
  const journal::RunRecord started{"b", "m", "make", 10s, std::nullopt, {}};
  const journal::RunRecord ended{"b", "m", "make", 10s, 0, 10s};
  journal::Records records{
      {started, ended, {"a", "m", "older", 1s, 0, 100s}},
      {compile_of("own", "b"), compile_of("other's", "a"), compile_of("cleared", "", 15s),
       compile_of("before", "", 9s), compile_of("after", "", 21s)}};
  REQUIRE((journal::last_run(records) == ended));
  CHECK(join(journal::gather_build(records, ended).compiles, " ",
             [](const journal::CallRecord& call) { return call.file; }) == "own cleared");
  CHECK(journal::gather_build(records, std::nullopt).compiles.size() == 5);
}

}  // namespace
}  // namespace shim
