#include "audit/coverage.hpp"
#include "audit/presentation.hpp"
#include "targets/target_list.hpp"
#include "testing.hpp"

namespace shim {
namespace {

/// Target lists between bars, one for each fat binary.
audit::Binary binary_of(std::string_view lists, std::string name = "lib.so") {
  audit::Binary binary{std::move(name), {}};
  for (const std::string_view list : split(lists, "|"))
    binary.code.push_back({parse_target_list(list).images});
  return binary;
}

bool passes(std::string_view lists, int gpu, audit::PartialRule rule = audit::PartialRule::automatic) {
  return audit::missing_from(binary_of(lists), {{audit::Need{{gpu}}}, rule}).empty();
}

TEST_CASE("a library serves a GPU as well as its worst fat binary does") {
  const object::FatBinaries code = binary_of("8.0 9.0+PTX | 8.6 9.0+PTX 10.0").code;
  CHECK(audit::coverage({{75}}, code) == audit::Coverage::none);
  CHECK(audit::coverage({{80}}, code) == audit::Coverage::partial);
  CHECK(audit::coverage({{89}}, code) == audit::Coverage::native);
  CHECK(audit::coverage({{100}}, code) == audit::Coverage::jit);
}

TEST_CASE("only portable PTX keeps a promise of PTX") {
  const audit::Need need{{120}, true};
  CHECK(audit::coverage(need, binary_of("9.0+PTX").code) == audit::Coverage::jit);
  CHECK(audit::coverage(need, binary_of("12.0").code) == audit::Coverage::none);
  CHECK(audit::coverage(need, binary_of("12.0a+PTX").code) == audit::Coverage::none);
}

TEST_CASE("a source file that missed the target list fails the library") {
  CHECK_FALSE(passes("7.5 8.0 | 7.5 8.0 | 8.0", 75));
  CHECK_FALSE(passes("7.5 | 8.0", 80));
  CHECK(passes("7.5 8.0 | 8.0", 75, audit::PartialRule::allow));
  CHECK_FALSE(passes("8.0 | 8.6 | 9.0", 75, audit::PartialRule::allow));
}

TEST_CASE("a library that picks kernels by GPU passes") {
  for (const char* lists :
       {"7.5 8.0 9.0 | 9.0a", "7.5 9.0 | 9.0a compute_90", "7.5 8.0 9.0 | 8.0 9.0 | 9.0"}) {
    CHECK(passes(lists, 75));
    CHECK_FALSE(passes(lists, 75, audit::PartialRule::fail));
    CHECK_FALSE(passes(lists, 70));
  }
  CHECK_FALSE(passes("7.5 8.0 9.0a | 8.0 9.0a", 75));
}

TEST_CASE("a library tuned for new GPUs may keep kernels for its oldest") {
  CHECK(passes("7.5 8.0 9.0a | 7.5", 80));
  CHECK_FALSE(passes("7.5 8.0 9.0a | 8.0", 90));
  CHECK_FALSE(passes("7.5 8.0 9.0 | 7.5", 80));
}

TEST_CASE("without JIT, each fat binary that serves a GPU needs a cubin for it") {
  const audit::Scan scan{{binary_of("8.0 9.0+PTX | 8.0+PTX")}, {}};
  const audit::Verdict verdict =
      audit::judge(scan, {{audit::Need{{86}}, audit::Need{{90}}}, audit::PartialRule::allow, false});
  CHECK(join(verdict.missing, " ") == "9.0");
  CHECK(verdict.messages == Strings{"lib.so: no cubin, only PTX, for 9.0 in 1 of 2 fat binaries"});

  const audit::Requirement both{{audit::Need{{90}, true}}, audit::PartialRule::fail, false};
  CHECK(audit::missing_from(binary_of("9.0+PTX"), both).empty());
  CHECK_FALSE(audit::missing_from(binary_of("9.0"), both).empty());
  CHECK_FALSE(audit::missing_from(binary_of("8.0+PTX"), both).empty());
}

TEST_CASE("one extension without a GPU fails the wheel, and a host library does not") {
  const audit::Scan scan{{binary_of("7.5 8.0", "a.so"), binary_of("8.0", "b.so"), binary_of("", "host.so")},
                         {}};
  const audit::Verdict verdict = audit::judge(scan, {{audit::Need{{75}}, audit::Need{{80}}}});
  CHECK(join(verdict.missing, " ") == "7.5");
  CHECK(verdict.messages == Strings{"b.so: no code for 7.5"});
  CHECK(audit::audit_table(scan, verdict) ==
        "file     7.5     8.0     images\n"
        "a.so     native  native  sm_75 sm_80\n"
        "b.so     none    native  sm_80\n"
        "host.so  -       -       no device code\n");
}

TEST_CASE("no device code at all serves no GPU") {
  const audit::Scan scan{{binary_of("")}, {}};
  CHECK(audit::judge(scan, {{audit::Need{{80}}}, audit::PartialRule::allow}).missing.size() == 1);
  CHECK(audit::judge(scan, {{}, audit::PartialRule::allow}).messages.empty());
}

TEST_CASE("a name cannot drive the terminal") {
  const audit::Scan scan{{binary_of("8.0", "a\033[2J\n.so")}, {{"b\r.so", "damaged"}}};
  const audit::Verdict verdict = audit::judge(scan, {{audit::Need{{75}}}});
  CHECK_CONTAINS(audit::audit_table(scan, verdict), "a?[2J?.so");
  CHECK(audit::audit_complaints(scan, verdict) == Strings{"b?.so: damaged", "a?[2J?.so: no code for 7.5"});
}

}  // namespace
}  // namespace shim
