#include "cures/warp_ptx.hpp"

#include <random>

#include "testing.hpp"

namespace shim {
namespace {

std::string masked(std::string_view guard, std::string_view instruction) {
  return cat("{ .reg .b32 nvcc_shim_lanes; ", guard, "activemask.b32 nvcc_shim_lanes; ", guard, instruction,
             ", nvcc_shim_lanes; }");
}

TEST_CASE("warp PTX: shfl and vote get the mask of the threads that execute them") {
  CHECK(cures::add_warp_masks("\tshfl.up.b32 r|p, %r1, 1, 0;\n") ==
        cat('\t', masked("", "shfl.sync.up.b32 r|p, %r1, 1, 0"), '\n'));
  CHECK(cures::add_warp_masks("{L: @!%p1 vote.any.pred p, !q;}") ==
        cat("{L: ", masked("@!%p1 ", "vote.sync.any.pred p, !q"), "}"));
  CHECK(cures::add_warp_masks("shfl.b32.idx a, /* ; */ b, 0, 31;") ==
        masked("", "shfl.sync.b32.idx a, /* ; */ b, 0, 31"));
}

TEST_CASE("warp PTX: in any mix of statements, just the old instructions change") {
  const std::pair<std::string, std::string> old_forms[] = {
      {"vote.ballot.b32 %r1, %p1;", masked("", "vote.sync.ballot.b32 %r1, %p1")},
      {"@p shfl.bfly.b32 a, b, 1, 31;", masked("@p ", "shfl.sync.bfly.b32 a, b, 1, 31")}};
  const Strings others = {"shfl.sync.up.b32 a, b, 1, 0, -1;",
                          "vote.all.sync.pred p, q, -1;",
                          "// vote.any.pred p, q;\n",
                          "/* shfl.up.b32 a, b, 1, 0; */",
                          ".file 1 \"a;shfl.up.cu\"\n",
                          "mov.b32 a, vote.x;",
                          "my_shfl.up a;",
                          ".global .b8 vote[2] = {1, 2};",
                          ".loc 1 2 3\n",
                          "{",
                          "}",
                          "$L__BB0_1:",
                          "@%p1 bra shfl;"};
  std::mt19937 random(11);
  for (int round = 0; round < 300; ++round) {
    std::string ptx;
    std::string expected;
    for (int piece = 0; piece < 12; ++piece) {
      const std::string& other = others[random() % others.size()];
      const auto& [before, after] = random() % 3 == 0 ? old_forms[random() % 2] : std::pair(other, other);
      const char* space = random() % 2 == 0 ? "\r\n\t" : " ";
      ptx += before + space;
      expected += after + space;
    }
    REQUIRE(cures::add_warp_masks(ptx) == expected);
  }
}

TEST_CASE("warp PTX: an older target takes the place of the one that is named") {
  CHECK(cures::with_target("// .target sm_50\n.version 9.0\n.target sm_100f, debug\n", "sm_60") ==
        "// .target sm_50\n.version 9.0\n.target sm_60, debug\n");
  CHECK(cures::with_target("BC\xc0\xde", "sm_60") == "BC\xc0\xde");
  CHECK_FALSE(
      has_substring(cures::with_target(".target sm_75\ntanh.approx.f32 \t%f2, %f1;", "sm_60"), "tanh"));
}

TEST_CASE("warp PTX: a function is marked if it polls in a loop and needs its threads together") {
  const std::string loop = "L: atom.add.u32 %r1, [p], 1; setp.eq.u32 %p1, %r1, 0; @%p1 bra L;";
  const std::string exchange = "st.volatile.shared.u32 [a], %r2; ld.volatile.shared.u32 %r3, [a+4];";
  const auto is_marked = [](const std::string& body, const std::string& before = "") {
    return has_substring(
        cures::with_target(cat(".target sm_75\n", before, ".entry k() {", body, "}"), "sm_60"),
        cat(cures::kReliesOnLockStep, "k;"));
  };
  CHECK(is_marked(loop + exchange));
  CHECK(is_marked(loop + "call f;", cat(".func f() {", exchange, "}")));
  CHECK_FALSE(is_marked(loop, cat(".func f() {", exchange, "}")));
  CHECK_FALSE(is_marked(exchange));
}

TEST_CASE("warp PTX: only a prefetch of a short address goes") {
  for (const auto& [address, stays] : {std::pair("[%r12]", false), {"[%rd12]", true}, {"[table]", true}}) {
    const std::string ptx = cat(".target sm_75\nprefetch.global.L2 ", address, ";");
    CHECK(has_substring(cures::with_target(ptx, "sm_60"), "prefetch") == stays);
  }
}

TEST_CASE("warp PTX: an exchange is a volatile store, and then a load from another address with no barrier") {
  const auto exchanges = [](std::string_view between, std::string_view address = "[%r1+4]") {
    return cures::exchanges_without_barrier(
        cat("st.volatile.shared.u32 [%r1], %r2;", between, "ld.volatile.shared.u32 %r3, ", address, ';'));
  };
  CHECK(exchanges("add.s32 %r4, %r4, 1;"));
  CHECK_FALSE(exchanges("", "[%r1]"));
  CHECK_FALSE(exchanges("bar.warp.sync -1;"));
  CHECK_FALSE(exchanges("barrier.sync 0;"));
  CHECK_FALSE(exchanges("ret; } .entry other() { .reg .b32 %r<4>;"));
}

TEST_CASE("warp PTX: a kernel's own bounds outrank the limit on registers") {
  CHECK(cures::with_register_limit(".func f() {} .entry a() {{}} .entry b() .maxntid 64 {}", 63) ==
        ".func f() {} .entry a() .maxnreg 63 {{}} .entry b() .maxntid 64 {}");
}

TEST_CASE("warp PTX: only a loop that polls makes lock step a must") {
  const std::string vote = "vote.any.pred %p1, %p2;";
  const auto kernel = [](std::string_view name, std::string_view body) {
    return cat(".visible .entry ", name, "(.param .u64 p) { .reg .b32 %r<9>; ", body, " ret; }\n");
  };
  const auto loop = [](std::string_view body) { return cat("$L1: ", body, " @%p3 bra $L1;"); };
  const auto needy = [](const std::string& ptx) {
    const std::string with_masks = cures::add_warp_masks(ptx);
    return std::string(cures::function_that_needs_lock_step(with_masks).value_or("none"));
  };
  const std::string atomic = "atom.global.add.u32 %r1, [%rd1], 1;";
  const std::string poll = "ld.volatile.shared.u32 %r1, [%rd1];";

  CHECK(needy(kernel("a", loop(poll) + vote)) == "a");
  CHECK(needy(kernel("a", loop(atomic + "add.s32 %r2, %r2, %r1;") + vote)) == "a");
  CHECK(needy(kernel("a", loop(atomic) + vote)) == "none");
  CHECK(needy(kernel("a", poll + loop(vote))) == "none");
  CHECK(needy(kernel("a", "bra $L2;" + poll + "$L2: " + vote)) == "none");
  CHECK(needy(kernel("a", loop(poll)) + kernel("b", vote)) == "none");
  const std::string helper = cat(".func (.param .b32 result) f(.param .b32 x) { ", poll, " }");
  CHECK(needy(helper + kernel("a", loop("call.uni (r), f, (x);") + vote)) == "a");
}

}  // namespace
}  // namespace shim
