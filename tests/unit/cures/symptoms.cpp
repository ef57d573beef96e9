#include "cures/symptoms.hpp"

#include <random>

#include "testing.hpp"

namespace shim {
namespace {

std::string met(const cures::Symptoms& symptoms, std::string_view output) {
  return join(cures::Evidence(output).met(symptoms), " ");
}

}  // namespace

TEST_CASE("a name is met in the words of every compiler and linker") {
  for (const char* output : {
           "t.cu(1): error: identifier \"cudaThreadExit\" is undefined",
           "t.cpp:1:9: error: \u2018cudaThreadExit\u2019 was not declared in this scope",
           ("\33[01m\33[Kt.c:1:9:\33[m\33[K \33[01;31merror: \33[m'\33[01m\33[KcudaThreadExit\33[m\33[K' "
            "undeclared"),
           "t.cpp:1:9: error: use of undeclared identifier 'cudaThreadExit'\r\n",
           ("t.c:1:9: error: implicit declaration of function 'cudaThreadExit' "
            "[\33]8;;https://gcc\a-Werror\33]8;;\a]"),
           "w.c:(.text+0x1b): undefined reference to `cudaThreadExit'",
           "w.o:w.c:function main: error: undefined reference to 'cudaThreadExit'",
           "ld.lld: error: undefined symbol: cudaThreadExit\n>>> referenced by w.c",
           "mold: error: undefined symbol: w.o: cudaThreadExit",
           "nvlink error   : Undefined reference to 'cudaThreadExit' in 'k.o'",
       }) {
    CHECK_MESSAGE(met({.names = {"cudaThread*"}}, output) == "cudaThreadExit", output);
  }
}

TEST_CASE("a member is met with its scope, and not in another") {
  const cures::Symptoms symptoms{.names = {"cub::Max"}};
  CHECK(met(symptoms, "t.cu(1): error: namespace \"cub\" has no member \"Max\"") == "cub::Max");
  CHECK(met(symptoms, "t.cpp:1:2: error: 'Max' is not a member of 'cub'") == "cub::Max");
  CHECK(met(symptoms, "t.cpp:1:2: error: 'cub::Max' has not been declared") == "cub::Max");
  CHECK(met(symptoms, "t.cpp:1:2: error: 'Max' is not a member of 'mine'").empty());
}

TEST_CASE("a base class that GCC only points at is met, and no other name in its line") {
  const cures::Symptoms symptoms{.names = {"thrust::*", "Pool", "Base"}};
  CHECK(met(symptoms,
            "t.cpp:4:27: error: expected template-name before '<' token\n"
            "    4 | struct Pool : thrust::gone<thrust::here> {};\n"
            "      |                           ^\n") == "thrust::gone");
  CHECK(met(symptoms,
            "t.cpp:4:18: error: expected class-name before '{' token\n"
            "    4 | struct Pool:Base {};\n"
            "      |                  ^\n") == "Base");
  CHECK(met(symptoms, "t.cpp:4:18: error: expected class-name before '{' token").empty());
}

TEST_CASE("warnings, suggestions and the function that holds an error are not its subject") {
  const cures::Symptoms symptoms{.names = {"old"}, .mentions = {"old"}};
  CHECK(
      met(symptoms, "t.c:1:2: warning: 'old' is deprecated\n  old();\nt.c:2:1: note: 'old' is here").empty());
  CHECK(met(symptoms, "t.c:1:2: warning: deprecated\nold(); // error: none\n^\n").empty());
  CHECK(met(symptoms, "t.c:1:2: error: 'olt' undeclared; did you mean 'old'?").empty());
  CHECK(met(symptoms, "t.c: In function 'old':\nt.c:1:2: error: expected ';'").empty());
}

TEST_CASE("a mention may be in the source line or in a note") {
  const cures::Symptoms symptoms{.mentions = {"cuCtxCreate*"}};
  CHECK(met(symptoms, "t.cu(1): error: too few arguments\n    cuCtxCreate_v4(&c, 0, 0);\n   ^") ==
        "cuCtxCreate_v4");
  CHECK(met(symptoms, "t.c:1:2: error: too few arguments\ncuCtxCreate(&c, 0, 0);\n~~~~ ^") == "cuCtxCreate");
  CHECK(met(symptoms, "t.c:1:2: error: too few arguments\ncuda.h:9:1: note: 'cuCtxCreate' is here") ==
        "cuCtxCreate");
}

TEST_CASE("a missing header or library is met") {
  const cures::Symptoms symptoms{.missing = {"thrust/*", "-lnppi"}};
  CHECK(met(symptoms, "h.cpp:1:10: fatal error: thrust/a/b.h: No such file or directory") == "thrust/a/b.h");
  CHECK(met(symptoms, "h.cpp:1:10: fatal error: 'thrust/b.h' file not found") == "thrust/b.h");
  for (const char* output :
       {"/usr/bin/ld: cannot find -lnppi: No such file or directory", "ld.gold: error: cannot find -lnppi",
        "ld.lld: error: unable to find library -lnppi", "mold: fatal: library not found: nppi"}) {
    CHECK(met(symptoms, output) == "-lnppi");
  }
  CHECK(met(symptoms, "/usr/bin/ld: cannot find -lnppig").empty());
}

TEST_CASE("only what is undeclared counts as a name") {
  CHECK(met({.names = {"uint32_t"}}, "t.cpp:1:2: error: cannot convert 'uint32_t' to 'char*'").empty());
  CHECK(met({.names = {"read"}}, "t.cpp:1:2: error: 'struct File' has no member named 'read'").empty());
  CHECK(met({.names = {"old"}}, "t.c:1:2: Fehler: \u00BBold\u00AB nicht deklariert") == "old");
  CHECK(met({.names = {"-Wrestrict"}}, "t.c:1:2: error: overlap [-Werror=restrict]") == "-Wrestrict");
}

TEST_CASE("an error is met whatever noise and colours surround it") {
  const Strings noise = {"'", "\"", "::",      "\33[1;31m", "\33[", "\33]8;", "^",
                         " ", "\n", "error: ", "warning: ", "x",    "\u2018", "("};
  std::mt19937 random(11);
  for (int round = 0; round < 500; ++round) {
    std::string before;
    std::string error;
    for (auto count = random() % 12; count > 0; --count) before += noise[random() % noise.size()];
    for (const char letter : std::string_view("t.c:1:2: error: 'old' undeclared"))
      error += cat(random() % 4 == 0 ? "\33[01m" : "", letter);
    const std::string output = cat(before, "x\n", error, "\nx", before);
    CHECK_MESSAGE(met({.names = {"old"}}, output) == "old", output);
  }
}

TEST_CASE("a message gives the text at its braces") {
  CHECK(cures::find_message("Instruction '{}' without*sm_70",
                            "error : Instruction 'shfl' without '.sync' on sm_70") == "shfl");
  CHECK(cures::find_message("signal {}", "died due to signal 9") == "9");
  CHECK(cures::find_message("due*9", "died due to signal 9 (Kill)") == "due to signal 9");
  CHECK(!cures::find_message("signal*due", "died due to signal 9"));
}

}  // namespace shim
