#include "cures/symptoms.hpp"

#include <chrono>
#include <random>

#include "cures/wording.hpp"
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

TEST_CASE("the messages of other linkers are met in GNU ld's words, once each") {
  const cures::Symptoms twice{.messages = {"multiple definition of '{}'", "duplicate symbol: {}"}};
  for (const char* output : {"ld.gold: error: b.o: multiple definition of 'count'",
                             "ld.lld: error: duplicate symbol: count\n>>> defined at a.c",
                             "mold: error: duplicate symbol: liba.a(a.o): b.o: count"})
    CHECK(met(twice, output) == "count");
  for (const char* output :
       {"ld.lld: error: undefined symbol: a::f(int)", "mold: error: undefined symbol: u.o: _ZN1a1fEi",
        "ld.lld: error: ./libl.so: undefined reference to a::f(int) [--no-allow-shlib-undefined]"})
    CHECK(met({.messages = {"undefined reference to '{}'"}}, output) == "a::f(int)");
  CHECK(met({.messages = {"when making a PIE object"}},
            "ld: m.o: relocation R_X86_64_32 against `.rodata' can not be used when making a shared object; "
            "recompile with -fPIC")
            .empty());
}

TEST_CASE("what Clang only points at is read from the source line") {
  const cures::Symptoms compared{.messages = {"no match for 'operator{}' (operand types are 'std::*stream"}};
  CHECK(met(compared,
            "t.cpp:2:12: error: invalid operands to binary expression ('istream' (aka 'basic_istream<char>') "
            "and 'int')\n"
            "    2 |   return s != 0;\n"
            "      |          ~ ^  ~\n") == "!=");
  CHECK(met({.names = {"std::chrono"}},
            "t.cpp:1:1: error: use of undeclared identifier 'std'\nstd::chrono::hours h;\n^\n") ==
        "std::chrono");
  CHECK(met({.names = {"thrust::*"}},
            "t.cpp:1:20: error: unknown template name 'gone'\nstruct B : thrust::gone<int> {};\n"
            "                   ^\n") == "thrust::gone");
}

TEST_CASE("Clang's deprecated name is the library's only if it is declared there") {
  const cures::Symptoms symptoms{.messages = {"std::{}' is deprecated"}};
  const auto declared_in = [](const char* header) {
    return cat("t.cpp:1:6: error: 'auto_ptr<int>' is deprecated [-Werror,-Wdeprecated-declarations]\n",
               header, ":287:7: note: 'auto_ptr<int>' has been explicitly marked deprecated here\n");
  };
  CHECK(met(symptoms, declared_in("/usr/include/c++/12/backward/auto_ptr.h")) == "auto_ptr<int>");
  CHECK(met(symptoms, declared_in("src/c++/own.h")).empty());
}

TEST_CASE("a mangled name is met in either form, and given as in source") {
  const char* output = "ld: x: hidden symbol `_Z6kernelPf' isn't defined";
  CHECK(met({.messages = {"hidden symbol '{}'"}}, output) == "kernel(float*)");
  CHECK(met({.names = {"_Z6*"}}, "nvlink error   : Undefined reference to '_Z6kernelPf' in 'k.o'") ==
        "kernel(float*)");
  CHECK(!met({.messages = {"hidden symbol '_Z"}}, output).empty());
  CHECK(cures::with_names_demangled("_Z1fv, SIZE_Z1fv _Z9x _Z") == "f(), SIZE_Z1fv _Z9x _Z");
}

TEST_CASE("a name that doubles with each reference stays mangled") {
  std::string name = "_Z1f1a1pIS_S_E";
  for (const char digit : std::string_view("123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"))
    name += cat("S0_IS", digit, "_S", digit, "_E");
  CHECK(cures::with_names_demangled(name) == name);
}

TEST_CASE("what is kept of many errors and of long lines is bounded") {
  std::string output =
      cat("t.c:1:2: error: '", std::string(3'000'000, 'x'), "' overlaps [-Werror=restrict]\n");
  for (int i = 0; i < 30'000; ++i)
    output += cat("t.c:1:2: error: 'name_", i, "' undeclared\n ", std::string(99, 'y'), '\n');
  std::size_t kept = 0;
  for (const auto& [line, context] : cures::read_diagnostics(output)) kept += line.size() + context.size();
  CHECK(kept < 2'200'000);
  CHECK(met({.names = {"-Wrestrict", "name_0"}}, output) == "-Wrestrict name_0");
}

TEST_CASE("a message gives the text at its braces") {
  CHECK(cures::find_message("Instruction '{}' without*sm_70",
                            "error : Instruction 'shfl' without '.sync' on sm_70") == "shfl");
  CHECK(cures::find_message("signal {}", "died due to signal 9") == "9");
  CHECK(cures::find_message("due*9", "died due to signal 9 (Kill)") == "due to signal 9");
  CHECK(!cures::find_message("signal*due", "died due to signal 9"));
}

}  // namespace shim
