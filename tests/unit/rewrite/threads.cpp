#include "rewrite/threads.hpp"

#include "rewrite/rewriting.hpp"

namespace shim {
namespace {

Shim on_sixteen_cores(std::string_view yaml = "threads: auto", Toolkit toolkit = cuda(13, 0)) {
  Shim shim(yaml, std::move(toolkit));
  shim.machine.free = {16, mebibytes(131072), mebibytes(131072)};
  return shim;
}

/// The count in the command, and the most that the governor may come to.
std::string counts(Shim shim, const std::string& line) {
  shim(line);
  const Argument* threads = shim.result.command.last("threads");
  const Context context{shim.toolkit, shim.policy, shim.machine, shim.result.work};
  return cat(threads != nullptr ? threads->value : "none", " up to ",
             most_concurrent_steps(shim.result, context, shim.machine.free));
}

std::string seven_targets(std::string_view more = "") {
  return cat("-c k.cu ", gencodes("75 80 86 89 90 100 120"), more);
}

TEST_CASE("auto gives each target a thread, and one to the host's front end") {
  CHECK(counts(on_sixteen_cores(), seven_targets()) == "8 up to 8");
  CHECK(counts(on_sixteen_cores(), seven_targets(" b.cu c.cu")) == "16 up to 16");
  CHECK(counts(on_sixteen_cores(), "-c k.cu -arch=sm_80") == "none up to 1");
}

TEST_CASE("auto caps the build's own count, and never raises it") {
  CHECK(counts(on_sixteen_cores(), seven_targets(" -t2")) == "2 up to 2");
  CHECK(counts(on_sixteen_cores(), seven_targets(" --threads=64")) == "16 up to 8");
  CHECK(counts(on_sixteen_cores(), seven_targets(" -t0")) == "16 up to 8");
  CHECK(counts(on_sixteen_cores(), seven_targets(" -t many")) == "many up to 1");
}

TEST_CASE("a small budget lowers the count until the file is known") {
  CHECK(counts(on_sixteen_cores("{threads: auto, memory: 6G}"), seven_targets()) == "2 up to 8");
  CHECK(counts(on_sixteen_cores("{threads: auto, memory: 6G}"), seven_targets(" -t4")) == "2 up to 4");
  CHECK(counts(on_sixteen_cores("{threads: auto, memory: 64M}"), seven_targets()) == "none up to 1");
}

TEST_CASE("a count replaces the build's, and keep leaves it") {
  CHECK(counts(on_sixteen_cores("{threads: 5, memory: 1G}"), seven_targets(" -t2")) == "5 up to 5");
  CHECK(counts(on_sixteen_cores("threads: keep"), seven_targets(" -t64")) == "64 up to 8");
  CHECK(counts(on_sixteen_cores("threads: keep"), seven_targets()) == "none up to 1");
}

TEST_CASE("no threads go where they would do harm") {
  CHECK(on_sixteen_cores()("-E k.cu -arch=all") == "-E k.cu -arch=all");
  CHECK(on_sixteen_cores()("-c CMakeCUDACompilerId.cu -arch=all") == "-c CMakeCUDACompilerId.cu -arch=all");
  CHECK(on_sixteen_cores("threads: auto", cuda(12, 8))("--dryrun -c k.cu -t4") == "--dryrun -c k.cu");
}

}  // namespace
}  // namespace shim
