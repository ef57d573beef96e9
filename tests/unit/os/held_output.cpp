#include "os/held_output.hpp"

#include "os/child.hpp"
#include "testing.hpp"

namespace shim {
namespace {

std::string whole_output(const os::Printed& printed) {
  std::string text = printed.output;
  CHECK(printed.more_output.read([&text](std::string_view piece) { return !(text += piece).empty(); }));
  return text;
}

TEST_CASE("an edit reaches all of a long output, and leaves a copy alone") {
  const std::string line = cat(std::string(996, '.'), "old\n");
  const Invocation talker{{"sh", "-c", "yes $0 | head -n 7000", std::string(trim(line))}};
  const std::string text = os::capture(talker).output;
  REQUIRE(text.size() == 7000 * line.size());

  os::Printed printed = os::Child(talker, os::Child::Reach::nobody, Hold::separately).wait().printed;
  CHECK(printed.output.size() < text.size());
  const os::Printed copy = printed;
  os::apply_edit({.reason = "", .addition = std::string(2'000'000, '+')}, printed);
  os::apply_edit({.reason = "", .substitutions = {{"old", "newer"}}, .addition = "end"}, printed);
  CHECK(
      (whole_output(printed) == cat(replace_all(text, "old", "newer"), std::string(2'000'000, '+'), "end")));
  CHECK((whole_output(copy) == text));
}

TEST_CASE("an excerpt has the errors among many warnings, and the last words") {
  os::Printed printed{"", "first\nan err"};
  printed.more_errors.append("or that was cut\n");
  for (int i = 0; i < 9000; ++i)
    printed.more_errors.append(i == 4000 ? "error: amid\n" : std::string(999, 'w') + '\n');
  printed.more_errors.append("last");
  const std::string text = os::excerpt(printed);
  CHECK(text.starts_with("first\nan error that was cut\nerror: amid\n"));
  CHECK(text.ends_with("\nlast"));
  CHECK(text.size() < 2'000'000);
}

}  // namespace
}  // namespace shim
