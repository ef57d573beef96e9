#include "hook/programs.hpp"

#include <random>

#include "testing.hpp"

namespace shim {
namespace {

TEST_CASE("a host compiler is known by its name, with any prefix and version") {
  for (const char* name :
       {"cc", "c++", "gcc", "g++-4.8", "gcc14", "clang++-17", "x86_64-conda-linux-gnu-c++"})
    CHECK(hook::is_host_compiler_name(name));
  for (const char* name :
       {"", "-", "12", "nvcc", "mpicc", "distcc", "gcc-ar", "c++filt", "clang-format", "cc1plus"})
    CHECK_FALSE(hook::is_host_compiler_name(name));
}

TEST_CASE("an nvcc is absent only where its whole toolkit is") {
  const Scratch scratch;
  CHECK(hook::is_absent_nvcc((scratch.path() / "cuda-8.0/bin/nvcc").c_str()));
  CHECK_FALSE(hook::is_absent_nvcc((scratch.path() / "bin/nvcc").c_str()));
  CHECK_FALSE(hook::is_absent_nvcc("/bin/nvcc"));
  CHECK_FALSE(hook::is_absent_nvcc("cuda-8.0/bin/nvcc"));
}

TEST_CASE("a damaged program is never read out of bounds, and only an ELF file is taken for one") {
  const Scratch scratch;
  const std::string shell = os::read_file("/bin/sh").value();
  CHECK(hook::kind_of(scratch.write("script", "#!/bin/sh\n").c_str()) == hook::Kind::other);
  std::mt19937 dice(2026);
  for (int round = 0; round < 300; ++round) {
    std::string damaged = shell.substr(0, round % 2 == 0 ? shell.size() : SELFMAG + 1 + dice() % 2048);
    const std::size_t reach = std::min<std::size_t>(damaged.size(), 1024) - SELFMAG;
    for (int flip = 0; flip < 16; ++flip) damaged[SELFMAG + dice() % reach] = static_cast<char>(dice());
    CHECK(hook::kind_of(scratch.write("program", damaged).c_str()) != hook::Kind::other);
  }
}

}  // namespace
}  // namespace shim
