#include "scheduler/rules.hpp"

#include <random>

#include "testing.hpp"

namespace shim {
namespace {

using namespace std::chrono_literals;

constexpr ByteSize kPlenty = mebibytes(1 << 20);

/// On four cores, with a budget of 10 GiB.
scheduler::Claim waiting_step(std::uint64_t gibibytes, Duration chain = {}, Duration arrival = 100s) {
  return {.arrival = arrival,
          .chain = chain,
          .need = mebibytes(gibibytes << 10U),
          .budget = mebibytes(10240),
          .slots = 4};
}

scheduler::Claim running_step(std::uint64_t gibibytes, Duration start = 1s) {
  scheduler::Claim claim = waiting_step(gibibytes);
  claim.state = scheduler::Claim::State::running;
  claim.start = start;
  claim.used = claim.need;
  return claim;
}

std::string starters(const scheduler::Claims& claims, ByteSize spare = kPlenty) {
  return join(scheduler::choose_starters(claims, spare, 100s), " ");
}

TEST_CASE("steps start while there are cores, the longest chain first") {
  CHECK(starters({running_step(1), running_step(1), waiting_step(1, 5s), waiting_step(1, 50s),
                  waiting_step(1, 9s)}) == "3 4");
}

TEST_CASE("an unknown chain counts as the longest, and a short one's turn comes too") {
  CHECK(starters({waiting_step(1, 5s), waiting_step(1), waiting_step(1, 20s, 99s)}) == "2 1 0");
  CHECK(starters({waiting_step(1, 20s), waiting_step(1, 5s, 30s)}) == "0 1");
  CHECK(starters({waiting_step(1, 20s), waiting_step(1, 5s, 10s)}) == "1 0");
}

TEST_CASE("after the long chains comes the directory with the fewest calls left") {
  scheduler::Claims claims = {waiting_step(1, 50s), waiting_step(1, 5s), waiting_step(1, 80s),
                              waiting_step(1, 100s)};
  for (scheduler::Claim& claim : claims) claim.calls_in_directory = 9;
  claims[1].calls_in_directory = 1;
  CHECK(starters(claims) == "3 2 1 0");
}

TEST_CASE("memory limits them, be it the budget or what other programs leave") {
  CHECK(starters({running_step(4), waiting_step(4), waiting_step(4)}) == "1");
  CHECK(starters({running_step(4), waiting_step(4)}, mebibytes(3000)).empty());
  CHECK(starters({waiting_step(40), waiting_step(1)}, {}) == "0");
}

TEST_CASE("a step that finds no memory is passed only by those that leave it room") {
  CHECK(starters({running_step(5), waiting_step(7, 9s), waiting_step(2, 2s), waiting_step(2, 1s)}) == "2");
  CHECK(starters({running_step(3), running_step(2, 101s), waiting_step(7, 9s), waiting_step(2, 1s)}).empty());
}

TEST_CASE("a blocked step keeps only the memory that it has") {
  scheduler::Claims claims(4, running_step(3));
  for (scheduler::Claim& claim : claims) {
    claim.state = scheduler::Claim::State::blocked;
    claim.used = mebibytes(1024);
  }
  claims.insert(claims.end(), 3, waiting_step(3));
  CHECK(starters(claims) == "4 5");
}

TEST_CASE("a step that runs alone comes first, and has the machine to itself") {
  scheduler::Claim loner = waiting_step(1, 1s);
  loner.runs_alone = true;
  CHECK(starters({running_step(1), waiting_step(1, 9s), loner}).empty());
  CHECK(starters({waiting_step(1, 9s), loner}) == "1");
  loner.state = scheduler::Claim::State::running;
  CHECK(starters({waiting_step(1), loner}).empty());
}

TEST_CASE("steps on the cluster take its jobs, and nothing here") {
  scheduler::Claim remote = waiting_step(9);
  remote.site = scheduler::Claim::Site::cluster;
  remote.slots = 2;
  scheduler::Claims claims(4, running_step(2));
  claims.insert(claims.end(), 3, remote);
  CHECK(starters(claims) == "4 5");
}

TEST_CASE("with calls enough under way, a new one comes after their steps") {
  scheduler::Claim call = waiting_step(1, 50s);
  call.opens_call = true;
  scheduler::Claims claims = {call, waiting_step(1, 1s)};
  CHECK(starters(claims) == "0 1");
  claims.insert(claims.end(), 8, {.state = scheduler::Claim::State::driving, .opens_call = true});
  CHECK(starters(claims) == "1 0");
}

TEST_CASE("the youngest give way when memory runs out, but never the oldest") {
  const scheduler::Claims claims = {running_step(11, 1s), running_step(1, 2s)};
  CHECK_FALSE(scheduler::must_give_way(claims[0], claims, {}));
  CHECK(scheduler::must_give_way(claims[1], claims, kPlenty));
  const scheduler::Claims light = {running_step(1, 1s), running_step(1, 2s), running_step(1, 3s)};
  CHECK_FALSE(scheduler::must_give_way(light[2], light, kPlenty));
  CHECK(scheduler::must_give_way(light[2], light, {}));
  CHECK_FALSE(scheduler::must_give_way(light[1], light, {}));
}

TEST_CASE("property: any queue drains, within the cores and the budget") {
  std::mt19937 dice(12);
  for (int round = 0; round < 50; ++round) {
    scheduler::Claims claims;
    for (int i = 0; i < 30; ++i)
      claims.push_back(waiting_step(1 + dice() % 12, 1s * (dice() % 9), 1s * (dice() % 99)));
    for (Duration now = 100s; !claims.empty(); now += 1s) {
      for (const std::size_t index : scheduler::choose_starters(claims, kPlenty, now))
        claims[index] = running_step(claims[index].need.bytes >> 30U, now);
      const auto running =
          std::ranges::count(claims, scheduler::Claim::State::running, &scheduler::Claim::state);
      REQUIRE(running > 0);
      CHECK(running <= 4);
      CHECK((running == 1 || scheduler::total_used(claims) <= mebibytes(10240)));
      claims.erase(std::ranges::find(claims, scheduler::Claim::State::running, &scheduler::Claim::state));
    }
  }
}

}  // namespace
}  // namespace shim
