#include "passes/rewriting.hpp"

namespace shim {
namespace {

Shim on_sixteen_cores(std::string_view yaml = "threads: auto", Toolkit toolkit = cuda(13, 0)) {
  Shim shim(yaml, std::move(toolkit));
  shim.free = {16, mebibytes(131072), mebibytes(131072)};
  return shim;
}

/// The count in the command.
std::string counts(Shim shim, const std::string& line) {
  shim(line);
  const Argument* threads = shim.result.command.last("threads");
  return threads != nullptr ? threads->value : "none";
}

std::string seven_targets(std::string_view more = "") {
  return cat("-c k.cu ", gencodes("75 80 86 89 90 100 120"), more);
}

TEST_CASE("auto gives each target a thread, and one to the host's front end") {
  CHECK(counts(on_sixteen_cores(), seven_targets()) == "8");
  CHECK(counts(on_sixteen_cores(), seven_targets(" b.cu c.cu")) == "16");
  CHECK(counts(on_sixteen_cores(), "-c k.cu -arch=sm_80") == "none");
}

TEST_CASE("auto caps the build's own count, and never raises it") {
  CHECK(counts(on_sixteen_cores(), seven_targets(" -t2")) == "2");
  CHECK(counts(on_sixteen_cores(), seven_targets(" --threads=64")) == "16");
  CHECK(counts(on_sixteen_cores(), seven_targets(" -t0")) == "16");
  CHECK(counts(on_sixteen_cores(), seven_targets(" -t many")) == "many");
}

TEST_CASE("memory does not lower the count, since each step waits for its own") {
  CHECK(counts(on_sixteen_cores("{threads: auto, memory: 64M}"), seven_targets()) == "8");
}

TEST_CASE("a launcher's jobs count as cores") {
  const char* policy = "{threads: auto, steps: {launcher: [srun], jobs: 4}}";
  CHECK(counts(on_sixteen_cores(policy), seven_targets(" b.cu c.cu")) == "20");
}

TEST_CASE("toolkits before 11.2 get no count") {
  Toolkit old = cuda(12, 0);
  old.version = {11, 1};
  CHECK(counts(on_sixteen_cores("threads: auto", old), "-c k.cu -arch=all") == "none");
  CHECK(counts(on_sixteen_cores("threads: 4", old), "-c k.cu -t2") == "none");
  old.version = {11, 2};
  CHECK(counts(on_sixteen_cores("threads: 4", old), "-c k.cu") == "4");
}

TEST_CASE("a build's own jobserver goes, with a reason") {
  Shim shim = on_sixteen_cores();
  CHECK(shim("-c k.cu --jobserver") == "-c k.cu");
  CHECK_CONTAINS(shim.result.changes.at(0).reason, "make's jobserver");
  CHECK(on_sixteen_cores("threads: keep")("-c k.cu --jobserver") == "-c k.cu --jobserver");
}

TEST_CASE("a count replaces the build's, and keep leaves it") {
  CHECK(counts(on_sixteen_cores("{threads: 5, memory: 1G}"), seven_targets(" -t2")) == "5");
  CHECK(counts(on_sixteen_cores("threads: keep"), seven_targets(" -t64")) == "64");
  CHECK(counts(on_sixteen_cores("threads: keep"), seven_targets()) == "none");
}

TEST_CASE("no threads go where they would do harm") {
  CHECK(on_sixteen_cores()("-E k.cu -arch=all") == "-E k.cu -arch=all");
  CHECK(on_sixteen_cores()("-c CMakeCUDACompilerId.cu -arch=all") == "-c CMakeCUDACompilerId.cu -arch=all");
  CHECK(on_sixteen_cores("threads: auto", cuda(12, 8))("--dryrun -c k.cu -t4") == "--dryrun -c k.cu");
}

}  // namespace
}  // namespace shim
