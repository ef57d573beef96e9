#include "passes/rewriting.hpp"

namespace shim {
namespace {

/// A toolkit at /cuda, a mirror of it at /mirror, and a project with a folder named cuda.
struct MachineWithFiles : Shim {
  using Shim::Shim;
  std::optional<fs::path> real_path_of(const fs::path& path) const override {
    static const std::map<fs::path, fs::path> kLinks = {
        {"/mirror/include/cuda_runtime_api.h", "/cuda/include/cuda_runtime_api.h"},
        {"/mirror/lib64", "/cuda/lib64"}};
    constexpr std::string_view kPlain[] = {"/cuda/include",           "/cuda/include/cccl", "/cuda/lib64",
                                           "/cuda/lib64/libcudart.a", "/mirror/include",    "/project/cuda"};
    if (kLinks.contains(path)) return kLinks.at(path);
    return contains(kPlain, path.native()) ? std::optional(path) : std::nullopt;
  }
};

struct Circumstances {
  std::vector<fs::path> mirrors = {};
  fs::path absent_toolkit = {};
};

std::string relocated(std::string_view line, const Circumstances& circumstances = {},
                      std::string_view yaml = "") {
  MachineWithFiles machine(yaml);
  machine.own_toolkit.root = "/cuda";
  machine.own_toolkit.include = "/cuda/include";
  machine.own_toolkit.libraries = "/cuda/lib64";
  machine.own_mirrors.in_force = circumstances.mirrors;
  Call call = machine.call(line);
  call.absent_toolkit = circumstances.absent_toolkit;
  return join(passes::rewrite(call).command.arguments, " ");
}

TEST_CASE("a host compiler's paths into a toolkit that is not installed lead to ours") {
  CHECK(relocated("g++ -c a.cpp -I/usr/local/cuda-8.0/include") == "-c a.cpp -I/cuda/include");
  CHECK(relocated("g++ -c a.cpp -isystem /sw/CUDA/7.5//include/") == "-c a.cpp -isystem /cuda/include");
  CHECK(relocated("g++ -c a.cpp -I /opt/cuda/targets/x86_64-linux/include") == "-c a.cpp -I/cuda/include");
  CHECK(relocated("g++ a.o -L/opt/cuda/lib -Wl,-rpath=/opt/cuda/lib64 /opt/cuda/lib64/libcudart.a") ==
        "a.o -L/cuda/lib64 -Wl,-rpath=/cuda/lib64 /cuda/lib64/libcudart.a");
}

TEST_CASE("a path that is no toolkit's, or that ours has no twin for, stays") {
  for (const char* line :
       {"-c a.cpp -I/project/cuda/include", "-c a.cpp -Icuda/include", "-c a.cpp -I/opt/cudann/include",
        "-c a.cpp -I/opt/cuda/samples/common/inc", "-c a.cpp -I/opt/cuda"}) {
    CHECK(relocated(cat("g++ ", line)) == line);
  }
}

TEST_CASE("a prefix that a project will be installed to is no toolkit") {
  for (const char* line :
       {"a.o -L/opt/app/cuda/lib -lcudart -Wl,-rpath,/opt/app/cuda/lib", "a.o -lm -Wl,-rpath,/opt/cuda/lib",
        "a.o -lcudart -Wl,-rpath,/opt/app/cuda-12/lib"}) {
    CHECK(relocated(cat("g++ ", line)) == line);
  }
}

TEST_CASE("nvcc's paths follow only an nvcc that was absent itself") {
  CHECK(relocated("nvcc -c k.cu -I/opt/cuda/include") == "-c k.cu -I/opt/cuda/include");
  CHECK(relocated("nvcc -c k.cu -Ia,/nv/include", {.absent_toolkit = "/nv"}) ==
        "-c k.cu -Ia -I/cuda/include");
}

TEST_CASE("a mirror's headers are read where they really are") {
  const Circumstances under_run{.mirrors = {"/mirror"}};
  CHECK(relocated("g++ -c a.cpp -I/mirror/include -L/mirror/lib64", under_run) ==
        "-c a.cpp -I/cuda/include -L/mirror/lib64");
  CHECK(relocated("g++ -c a.cpp -I/mirror/include", under_run, "host: {cccl_headers: true}") ==
        "-c a.cpp -I/cuda/include -I/cuda/include/cccl");
}

}  // namespace
}  // namespace shim
