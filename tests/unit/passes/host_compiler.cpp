#include "passes/rewriting.hpp"

namespace shim {
namespace {

HostCompiler installed_gcc(const char* path, int major, const char* processor = "x86_64") {
  return {path, HostCompiler::Family::gcc, major, processor};
}

HostCompiler installed_clang(const char* path, int major) {
  return {path, HostCompiler::Family::clang, major, "x86_64"};
}

/// GCC 16 is the default, and CUDA 13.0 accepts GCC 15 and Clang 20.
Shim on_a_rolling_distro(std::string_view yaml = "") {
  Shim shim(yaml);
  shim.installed = {
      installed_gcc("/bin/g++", 16),          installed_gcc("/bin/g++-14", 14),
      installed_gcc("/bin/g++-15", 15),       installed_clang("/bin/clang++", 22),
      installed_clang("/bin/clang++-19", 19), installed_gcc("/bin/aarch64-linux-gnu-g++", 16, "aarch64")};
  return shim;
}

TEST_CASE("auto keeps an accepted compiler, though a newer one would do") {
  Shim shim = on_a_rolling_distro();
  CHECK(shim("-c k.cu -ccbin g++-14") == "-c k.cu -ccbin g++-14");
  CHECK(shim.notes().empty());
}

TEST_CASE("auto takes the newest accepted compiler of the build's family") {
  Shim shim = on_a_rolling_distro();
  CHECK(shim("-c k.cu") == "-c k.cu -ccbin /bin/g++-15");
  CHECK(shim.notes() ==
        "host compiler GCC 16 (/bin/g++) -> GCC 15 (/bin/g++-15): CUDA 13.0 accepts GCC up to 15 or Clang up "
        "to 20");
  CHECK(shim("-ccbin=clang++ -c k.cu") == "-ccbin /bin/clang++-19 -c k.cu");
}

TEST_CASE("auto turns to the other family last") {
  Shim shim;
  shim.installed = {installed_gcc("/bin/g++", 16), installed_clang("/bin/clang++", 19)};
  CHECK(shim("-c k.cu") == "-c k.cu -ccbin /bin/clang++");
}

TEST_CASE("a link with an older compiler gets a note") {
  Shim shim = on_a_rolling_distro();
  shim("k.cu h.o");
  CHECK(has_substring(shim.notes(), "libstdc++"));
}

TEST_CASE("a native compiler never stands in for a cross compiler") {
  Shim shim = on_a_rolling_distro();
  const std::string error = shim.error("-c k.cu -ccbin aarch64-linux-gnu-g++");
  CHECK(has_substring(error, "accepts GCC up to 15 or Clang up to 20"));
  CHECK(has_substring(error, "GCC 14 (/bin/g++-14)"));
  CHECK(shim("-c k.cu -ccbin arm-none-eabi-g++") == "-c k.cu -ccbin arm-none-eabi-g++");
}

TEST_CASE("a native compiler that is not installed is replaced") {
  CHECK(on_a_rolling_distro()("-c k.cu -ccbin g++-9") == "-c k.cu -ccbin /bin/g++-15");
}

TEST_CASE("-allow-unsupported-compiler is respected where it works") {
  Shim shim = on_a_rolling_distro();
  CHECK(shim("-c k.cu -allow-unsupported-compiler") ==
        "-c k.cu -allow-unsupported-compiler -ccbin /bin/g++-15");
  shim.unsupported_works = true;
  CHECK(shim("-c k.cu -allow-unsupported-compiler") == "-c k.cu -allow-unsupported-compiler");
}

TEST_CASE("NVCC_CCBIN counts only where nvcc reads it") {
  Shim shim = on_a_rolling_distro();
  const NvccInput call{.words = {"-c", "k.cu"}, .ccbin = "g++-14"};
  CHECK(shim(call) == "-c k.cu");
  shim.own_toolkit.version = {12, 4};
  CHECK(shim(call) == "-ccbin /bin/g++-15 -c k.cu");
}

TEST_CASE("a pin replaces every -ccbin, and keep none") {
  Shim pinned = on_a_rolling_distro("host: {compiler: g++-14}");
  CHECK(pinned(NvccInput{words_of("-ccbin g++-15 -c k.cu"), "-ccbin=g++"}) == "-ccbin /bin/g++-14 -c k.cu");
  CHECK(on_a_rolling_distro("host: {compiler: keep}")("-c k.cu") == "-c k.cu");
  CHECK(has_substring(on_a_rolling_distro("host: {compiler: g++-99}").error("-c k.cu"),
                      "'g++-99' is not installed"));
}

TEST_CASE("a call with no CUDA source keeps a compiler that is too new, since nvcc lets it") {
  Shim shim = on_a_rolling_distro();
  for (const char* line :
       {"-c h.cpp", "-E h.c", "k.o h.cpp -o app", "-dlink k.o", "-lib k.o", "-x c++ -c k.cu"})
    CHECK(shim(line) == line);
  CHECK(shim("-x cu -c h.cpp") == "-x cu -c h.cpp -ccbin /bin/g++-15");
  CHECK(shim("k.o -ccbin g++-4.8") == "k.o -ccbin /bin/g++-15");
}

TEST_CASE("the compiler is the one that the toolkit's profile leads to") {
  Shim shim = on_a_rolling_distro();
  shim.installed.push_back(installed_gcc("/old/gcc", 11));
  shim.installed.push_back(installed_gcc("/old/g++", 11));
  shim.own_toolkit.default_compiler = "/old/gcc";
  shim.own_toolkit.compiler_directory = "/old";
  for (const char* line : {"-c k.cu", "-c k.cu -ccbin g++"}) CHECK(shim(line) == line);
  CHECK(shim("-c k.cu -ccbin /bin/g++") == "-c k.cu -ccbin /bin/g++-15");
  CHECK(shim("-c k.cu -noprof") == "-c k.cu -noprof -ccbin /bin/g++-15");
}

}  // namespace
}  // namespace shim
