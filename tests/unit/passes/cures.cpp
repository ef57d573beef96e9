#include "cures/diagnose.hpp"
#include "passes/rewriting.hpp"

namespace shim {
namespace {

/// The cures, or else the advice.
std::string diagnosis(const Shim& shim, std::string_view line, std::string_view output) {
  const cures::Remedies remedies = cures::diagnose(output, passes::rewrite(shim.call(line)));
  if (remedies.cures.empty()) return join(remedies.advice, "\n");
  return join(remedies.cures, " ", [](const cures::Remedy& remedy) { return remedy.cure.name; });
}

constexpr std::string_view kThreadError = "k.cu(1): error: identifier \"cudaThreadExit\" is undefined\n";

}  // namespace

TEST_CASE("a cure's headers come before the build's") {
  Shim shim("compat: fft-results");
  CHECK(matches_glob("-c k.cu -I/o/* -Ia -Ib *", shim("-c k.cu -Ia -Ib")));
  CHECK(matches_glob("-c k.cu -Ia -Xcompiler -I/o/* -Xcompiler -Ib *", shim("-c k.cu -Ia -Xcompiler -Ib")));
  CHECK(shim("k.o -o app") == "k.o -o app");
  CHECK(Shim("compat: fft-results", cuda(12, 9))("-c k.cu") == "-c k.cu");
}

TEST_CASE("a standard is raised, and never lowered") {
  Shim shim("compat: torch-cxx17");
  CHECK(shim("-c k.cu -std=c++11") == "-c k.cu -std=c++17");
  CHECK(shim("-c k.cu -std=c++20") == "-c k.cu -std=c++20");
  CHECK(shim("-c k.cu -Xcompiler -O2,-std=gnu++1y") == "-c k.cu -Xcompiler -O2,-std=gnu++17");
  CHECK(shim("-c k.c") == "-c k.c");
}

TEST_CASE("a library is replaced where it stands") {
  Shim shim("compat: nvtx-library");
  CHECK(shim("k.o -la,nvToolsExt,b -lc") == "k.o -la -ldl -lb -lc");
}

TEST_CASE("a marked object has its link wrap the callers, if there are any") {
  Shim shim("");
  shim.files = {{"reads.o", "nvcc_shim_run_must_link_readers_of_cudaDeviceProp"},
                {"d/libfills.a", "cudaGetDeviceProperties"}};
  CHECK(shim("reads.o -Ld -lfills") == "reads.o -Ld -lfills");
  CHECK(shim.objects_read == 0);  // no compile has marked an object yet
  shim.files["/o/marked-objects/sign"] = "";
  CHECK(matches_glob("/o/*.c reads.o -Ld -lfills *--wrap=cudaGetDeviceProperties",
                     shim("reads.o -Ld -lfills")));
  CHECK(shim("reads.o") == "reads.o");
  CHECK(shim("other.o -Ld -lfills") == "other.o -Ld -lfills");
}

TEST_CASE("one failure gives all its cures at once, and each only once") {
  const std::string output = cat(kThreadError, "k.cu(2): error: identifier \"FLT_MAX\" is undefined\n");
  CHECK(diagnosis(Shim(""), "nvcc -c k.cu", output) == "float-limits thread-functions");
  CHECK(diagnosis(Shim("compat: thread-functions"), "nvcc -c k.cu", kThreadError).empty());
  CHECK(diagnosis(Shim("", cuda(12, 9)), "nvcc -c k.cu", kThreadError).empty());
  CHECK_CONTAINS(diagnosis(Shim("compat: off"), "nvcc -c k.cu", kThreadError), "the cure 'thread-functions'");
}

TEST_CASE("a raised target is blamed only if there is one") {
  Shim shim("");
  CHECK_CONTAINS(diagnosis(shim, "nvcc -c k.cu -arch=sm_61", "k.cu:2:2: error: #error no"), "__CUDA_ARCH__");
  CHECK(diagnosis(shim, "nvcc -c k.cu -arch=sm_80", "k.cu:2:2: error: #error no").empty());
  CHECK(diagnosis(shim, "nvcc -c k.cu -arch=sm_61", "k.cu(2): error: expected a \";\"").empty());
}

TEST_CASE("a cure is not tried where it would hide a fault of the project's") {
  const Shim shim;
  const std::string shift =
      "p.cpp:1:9: error: left operand of shift expression '(-1 << 5)' is negative [-fpermissive]\n";
  CHECK(diagnosis(shim, "g++ -c p.cpp", shift) == "negative-shifts");
  CHECK(diagnosis(shim, "g++ -c p.cpp",
                  shift + "p.cpp:3:9: error: invalid conversion from 'long' to 'int*' [-fpermissive]\n")
            .empty());

  const std::string pie =
      "ld: p.o: relocation R_X86_64_32 against `x' can not be used when making a PIE object\n";
  CHECK(diagnosis(shim, "gcc p.o", pie) == "fixed-address");
  CHECK(diagnosis(shim, "gcc -pie p.o", pie).empty());

  const std::string warning = "f.c:1:1: error: overflow [-Werror=format-overflow=]\n";
  CHECK(diagnosis(shim, "gcc -Werror -c f.c", warning) == "new-warnings");
  CHECK(diagnosis(shim, "gcc -Werror=format-overflow -c f.c", warning).empty());
}

TEST_CASE("a policy's own cure and advice answer a failure") {
  const Shim shim(R"(
cures: [{name: old-size, note: "defining {}", names: [OLD_SIZE], when: {language: c}, define: [OLD_SIZE=4]}]
advice: [{names: [gone], when: {not: {has: -DNEW}}, cause: "{} is gone", step: "define NEW"}])");
  CHECK(diagnosis(shim, "gcc -c a.c", "a.c:1:1: error: 'OLD_SIZE' undeclared here\n") == "old-size");
  CHECK(diagnosis(shim, "g++ -c a.cpp", "a.cpp:1:1: error: 'OLD_SIZE' undeclared here\n").empty());
  CHECK(diagnosis(shim, "gcc -c a.c", "a.c:1:1: error: 'gone' undeclared here\n") ==
        "gone is gone; define NEW");
  CHECK(diagnosis(shim, "gcc -DNEW -c a.c", "a.c:1:1: error: 'gone' undeclared here\n").empty());
}

TEST_CASE("a failure in another language or shape is asked for again") {
  Shim shim;
  CHECK_FALSE(cures::needs_plain_diagnostics("", shim.call("gcc -c a.c -fmessage-length=0")));
  CHECK(cures::needs_plain_diagnostics("", shim.call("gcc -c a.c -fmessage-length=40")));
  Call call = shim.call("nvcc -c k.cu -Xcompiler -O2,-fdiagnostics-format=json");
  CHECK(cures::needs_plain_diagnostics("", call));
  call.wants_plain_diagnostics = true;
  CHECK(join(passes::rewrite(call).command.arguments, " ") == "-c k.cu -Xcompiler -O2");
  shim.variables["LANG"] = "de_DE.UTF-8";
  CHECK(cures::needs_plain_diagnostics("a.c:1:1: Fehler: x", shim.call("gcc -c a.c")));
  CHECK_FALSE(cures::needs_plain_diagnostics("a.c:1:1: error: x", shim.call("gcc -c a.c")));
}

}  // namespace shim
