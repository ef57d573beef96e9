#include "journal/journal.hpp"

#include "journal/build.hpp"
#include "testing.hpp"

namespace shim {
namespace {

using namespace std::chrono_literals;

CallRecord compile_of(std::string file, std::string run = "", Duration start = 10s) {
  CallRecord call;
  call.file = std::move(file);
  call.run = std::move(run);
  call.mirror = "m";
  call.start = start;
  call.status = 0;
  call.wall = 1s;
  return call;
}

TEST_CASE("records come back as they were written") {
  CallRecord call = compile_of("a\tb\n1\tcall\t.\n\\n=\xff.cu");
  call.changes = {{"rule", "why\tnot"}, {"other", ""}};
  call.peak = mebibytes(9000);
  const RunRecord run{"id", "m", "make 'a b'", 5s, std::nullopt, {}};
  const Records records = parse_journal(format_record(call) + format_record(run));
  CHECK((records.calls == std::vector{call}));
  CHECK((records.runs == std::vector{run}));
  CHECK(records.damaged == 0);
}

TEST_CASE("a change without a rule is left out") {
  CallRecord call;
  call.changes = {{"a", "x"}, {"", "y"}};
  CHECK(parse_journal(format_record(call)).calls.at(0).changes.at(0).reason == "x");
}

TEST_CASE("a record that is cut off anywhere is skipped, and spoils no other") {
  const std::string whole = format_record(compile_of("a.cu"));
  for (std::size_t size = 2; size < whole.size(); ++size) {
    const Records records = parse_journal(cat(whole, whole.substr(0, size), whole));
    CHECK(records.calls.size() == 2);
    CHECK(records.damaged == 1);
  }
}

TEST_CASE("new fields are ignored, but new versions and absurd numbers are counted") {
  const Records records = parse_journal(
      "1\tcall\tfile=a\tcolour=red\t.\n1\tnovelty\t.\n2\tcall\t.\n1\tcall\twall=-1\t.\n1\tcall\tcpu="
      "9223372036854775807\t.");
  CHECK(records.calls.size() == 1);
  CHECK(records.too_new == 1);
  CHECK(records.damaged == 2);
}

TEST_CASE("the journal is bounded, and keeps the newest") {
  const Scratch scratch;
  const Journal journal(scratch.path());
  CallRecord large = compile_of(std::string(100'000, 'x'));
  large.changes.assign(100, {large.file, large.file});
  const std::string record = format_record(large);
  for (int i = 0; i < 500; ++i) journal.append(record);
  journal.append(format_record(compile_of("last.cu")));

  std::uintmax_t size = 0;
  for (const fs::path& file : list_directory(scratch.path())) size += fs::file_size(file);
  CHECK(size > Journal::kFileLimit.bytes);
  CHECK(size < (Journal::kFileLimit * 2).bytes + record.size());
  CHECK(journal.read().calls.back().file == "last.cu");
}

TEST_CASE("a run has its own calls, and those of its mirror and time that name no run") {
  const RunRecord started{"b", "m", "make", 10s, std::nullopt, {}};
  const RunRecord ended{"b", "m", "make", 10s, 0, 10s};
  Records records{{started, ended, {"a", "m", "older", 1s, 0, 100s}},
                  {compile_of("own", "b"), compile_of("other's", "a"), compile_of("cleared", "", 15s),
                   compile_of("before", "", 9s), compile_of("after", "", 21s)}};
  REQUIRE((last_run(records) == ended));
  CHECK(join(gather_build(records, ended).compiles, " ", [](const CallRecord& call) { return call.file; }) ==
        "own cleared");
  CHECK(gather_build(records, std::nullopt).compiles.size() == 5);
}

}  // namespace
}  // namespace shim
