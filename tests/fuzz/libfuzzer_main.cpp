// libFuzzer's entry points. FUZZ_TARGET names the target; without it, the program lists them.

#define DOCTEST_CONFIG_IMPLEMENT
#include "base/digest.hpp"
#include "fuzz_target.hpp"
#include "os/environment.hpp"
#include "os/terminal.hpp"

namespace {

shim::FuzzTarget target;

void abort_on_failure(const doctest::AssertData& failure) {
  shim::os::say(shim::cat(failure.m_file, ':', failure.m_line, ": ", failure.m_expr,
                          " fails: ", failure.m_decomp.c_str()));
  std::abort();
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(int* /*argc*/, char*** /*argv*/) {
  using namespace shim;
  static doctest::Context context;
  context.setAsDefaultForAssertsOutOfTestCases();
  context.setAssertHandler(abort_on_failure);

  const std::string name = os::variable("FUZZ_TARGET");
  if (!fuzz_targets().contains(name)) {
    if (!name.empty()) os::say(cat("there is no fuzz target '", name, "'; choose from:"));
    for (const auto& known : fuzz_targets()) os::print(known.first + '\n');
    std::exit(name.empty() ? 0 : 2);
  }
  target = fuzz_targets().at(name);
  if (const fs::path corpus = os::variable("FUZZ_CORPUS"); !corpus.empty()) {
    fs::create_directories(corpus);
    for (const std::string& seed : target.seeds())
      REQUIRE(os::write_atomically(corpus / fingerprint(seed), seed));
  }
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
  target.run({data, size});
  return 0;
}
