#include "cures/diagnose.hpp"
#include "passes/rewriting.hpp"

namespace shim {
namespace {

struct MachineWithObjects : FakeMachine {
  std::map<fs::path, Strings> objects;

  std::optional<fs::path> overlay_root() const override { return "/o"; }
  Strings symbols_in(const std::string& file, std::string_view prefix) const override {
    Strings symbols = objects.contains(file) ? objects.at(file) : Strings();
    std::erase_if(symbols, [&](const std::string& symbol) { return !symbol.starts_with(prefix); });
    return symbols;
  }
};

struct Curing {
  Policy policy;
  Toolkit toolkit = cuda(13, 0);
  MachineWithObjects machine = {};

  passes::Rewrite rewritten(std::string_view line) const {
    const auto no_files = [](const std::string& /*path*/) { return std::optional<std::string>(); };
    return passes::rewrite(parse_call({words_of(line)}, no_files), toolkit, policy, machine,
                           {policy.compat.value.listed});
  }

  std::string operator()(std::string_view line) const {
    return join(rewritten(line).command.arguments, " ",
                [](const Argument& one) { return join(one.words, " "); });
  }

  /// The cures, or else the advice.
  std::string diagnosis(std::string_view line, std::string_view output) const {
    const passes::Rewrite call = rewritten(line);
    const cures::Remedies remedies =
        cures::diagnose({output, call.command, call.work, toolkit, call.cures, policy.compat.value.on_failure,
                         call.images_before, call.images_after, policy, machine});
    if (remedies.cures.empty()) return join(remedies.advice, "\n");
    return join(remedies.cures, " ", [](const cures::Remedy& remedy) { return remedy.cure; });
  }
};

constexpr std::string_view kThreadError = "k.cu(1): error: identifier \"cudaThreadExit\" is undefined\n";

}  // namespace

TEST_CASE("a cure's headers come before the build's") {
  const Curing shim{policy_of("compat: fft-results")};
  CHECK(matches_glob("-c k.cu -I/o/* -Ia -Ib *", shim("-c k.cu -Ia -Ib")));
  CHECK(matches_glob("-c k.cu -Ia -Xcompiler -I/o/* -Xcompiler -Ib *", shim("-c k.cu -Ia -Xcompiler -Ib")));
  CHECK(shim("k.o -o app") == "k.o -o app");
  CHECK(Curing{policy_of("compat: fft-results"), cuda(12, 9)}("-c k.cu") == "-c k.cu");
}

TEST_CASE("a standard is raised, and never lowered") {
  const Curing shim{policy_of("compat: torch-cxx17")};
  CHECK(shim("-c k.cu -std=c++11") == "-c k.cu -std=c++17");
  CHECK(shim("-c k.cu -std=c++20") == "-c k.cu -std=c++20");
  CHECK(shim("-c k.cu -Xcompiler -O2,-std=gnu++1y") == "-c k.cu -Xcompiler -O2,-std=gnu++17");
  CHECK(shim("-c k.c") == "-c k.c");
}

TEST_CASE("a library is replaced where it stands") {
  const Curing shim{policy_of("compat: nvtx-library")};
  CHECK(shim("k.o -la,nvToolsExt,b -lc") == "k.o -la -ldl -lb -lc");
}

TEST_CASE("a marked object has its link wrap the callers, if there are any") {
  Curing shim{policy_of("")};
  shim.machine.objects = {{"reads.o", {"nvcc_shim_run_must_link_readers_of_cudaDeviceProp"}},
                          {"d/libfills.a", {"cudaGetDeviceProperties"}}};
  CHECK(matches_glob("/o/*.c reads.o -Ld -lfills *--wrap=cudaGetDeviceProperties",
                     shim("reads.o -Ld -lfills")));
  CHECK(shim("reads.o") == "reads.o");
  CHECK(shim("other.o -Ld -lfills") == "other.o -Ld -lfills");
}

TEST_CASE("one failure gives all its cures at once, and each only once") {
  const std::string output = cat(kThreadError, "k.cu(2): error: identifier \"FLT_MAX\" is undefined\n");
  CHECK(Curing{policy_of("")}.diagnosis("-c k.cu", output) == "float-limits thread-functions");
  CHECK(Curing{policy_of("compat: thread-functions")}.diagnosis("-c k.cu", kThreadError).empty());
  CHECK(Curing{policy_of(""), cuda(12, 9)}.diagnosis("-c k.cu", kThreadError).empty());
  CHECK_CONTAINS(Curing{policy_of("compat: off")}.diagnosis("-c k.cu", kThreadError),
                 "the cure 'thread-functions'");
}

TEST_CASE("a raised target is blamed only if there is one") {
  const Curing shim{policy_of("")};
  CHECK_CONTAINS(shim.diagnosis("-c k.cu -arch=sm_61", "k.cu:2:2: error: #error no"), "__CUDA_ARCH__");
  CHECK(shim.diagnosis("-c k.cu -arch=sm_80", "k.cu:2:2: error: #error no").empty());
  CHECK(shim.diagnosis("-c k.cu -arch=sm_61", "k.cu(2): error: expected a \";\"").empty());
}

}  // namespace shim
