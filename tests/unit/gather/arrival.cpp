#include "gather/arrival.hpp"
#include "facts/call.hpp"
#include "gather/system_facts.hpp"
#include "os/environment.hpp"
#include "testing.hpp"

namespace shim {

TEST_CASE("a caught program is told by its name and by what is at its path") {
  const Scratch scratch;
  CHECK(gather::arrival_of("/usr/bin/g++", {"g++", "-c"}).dialect == &kGcc);

  const fs::path installed = scratch.write("cuda/bin/nvcc", "");
  CHECK(gather::arrival_of(installed, {installed}).toolkit == installed);

  const fs::path absent = scratch.path() / "cuda-6.5/bin/nvcc";
  const gather::Arrival arrival = gather::arrival_of(absent, {absent});
  CHECK(arrival.dialect == &kNvcc);
  CHECK(gather::absent_toolkit_of(arrival) == scratch.path() / "cuda-6.5");
  CHECK_CONTAINS(error_of([&] { gather::as_it_came(arrival); }), "No such file");
}

TEST_CASE("the facts of a step need neither a policy nor a toolkit") {
  const gather::SystemFacts facts;
  CHECK(make_call(kStep, {{"ptxas", "-arch=sm_80"}, {}, "ptxas"}, facts).role == Role::step);
  const Ancestor self = facts.ancestor(0).value();
  CHECK(self.program == os::own_executable().filename());
  CHECK(self.start <= unix_time());
  CHECK(self.start + std::chrono::milliseconds(20) >= facts.ancestor(1).value().start);
}

}  // namespace shim
