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

TEST_CASE("a program is not taken for a compiler by its name or its neighbours") {
  const Scratch scratch;
  const std::string shell = os::read_file("/bin/sh").value();
  const auto is_caught = [&](const char* name, const std::string& content) {
    const fs::path path = scratch.write(name, content);
    fs::permissions(path, fs::perms::owner_all);
    return hook::is_caught(hook::kCatchCompilers, path.c_str());
  };
  scratch.write("lib/gcc/x86_64-linux-gnu/12/cc1", "");
  for (const char* name : {"cc", "c++", "cc-1", "bin/cc", "bin/gcc", "bin/foo-cc", "bin/bench-clang",
                           "bin/nvcc", "bin/cicc", "bin/ptxas"})
    CHECK_MESSAGE(!is_caught(name, shell), name);
  CHECK(is_caught("gcc-bin/13/x86_64-pc-linux-gnu-c++", shell + "COLLECT_GCC_OPTIONS"));
  CHECK(is_caught("x86_64-linux-gnu-g++-13", shell + "COLLECT_GCC_OPTI"));
  CHECK(is_caught("llvm20/bin/clang-20", shell));

  CHECK(!is_caught("ccache", shell));
  for (const char* target : {"ccache", "llvm20/bin/clang-20"}) {
    const fs::path link = scratch.path() / "linked-cc";
    fs::create_symlink(target, link);
    CHECK(hook::is_caught(hook::kCatchCompilers, link.c_str()));
    fs::remove(link);
  }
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
