
#include "passes/rewriting.hpp"

namespace shim {
namespace {

using namespace std::chrono_literals;

/// Under a `run` that began at second 100, with a small a.c that was written at second 102.
Shim started_by(const std::string& program, const std::string& errors, Duration start = 101s) {
  Shim shim;
  shim.variables[kRunOriginVariable] = "100000000 terminal";
  shim.files["a.c"] = shim.files["/tmp/x/a.c"] = "int a;";
  shim.written_at = 102s;
  shim.lineage = {{.errors = errors},
                  {0, "dash", {"sh", "-c", "cc a.c"}, 103s, errors},
                  {0, program, {program}, start, "terminal"}};
  return shim;
}

}  // namespace

TEST_CASE("a call's role follows from its command") {
  const Shim shim;
  CHECK(shim.call("nvcc --version").role == Role::query);
  CHECK(shim.call("nvcc k.cu -o app").role == Role::compile);
  CHECK(shim.call("g++ k.o -o app").role == Role::link);
  CHECK(shim.call("nvcc -v CMakeCUDACompilerId.cu").role == Role::identification);
  CHECK(shim.call("cc -c a.c -o CMakeFiles/cmTC_1.dir/a.o").role == Role::probe);
  CHECK(shim.call("cc meson-private/sanitycheckc.c").role == Role::probe);
}

TEST_CASE("a name alone makes no probe") {
  Shim shim;
  CHECK(shim.call("nvcc -c sanitycheck.cu").role == Role::compile);
  CHECK(shim.call("cc -c conftest.c").role == Role::compile);
  shim.files["confdefs.h"] = "";
  CHECK(shim.call("cc -c conftest.c").role == Role::probe);
}

TEST_CASE("a script's probe shows two of three signs") {
  CHECK(started_by("bash", "/dev/null").call("cc -c a.c").role == Role::probe);
  CHECK(started_by("python3", "pipe").call("cc -c a.c").role == Role::probe);
  CHECK(started_by("python3", "terminal").call("cc -c /tmp/x/a.c").role == Role::probe);
  CHECK(started_by("make", "log").call("cc -c old.c -o /dev/null").role == Role::probe);

  CHECK(started_by("bash", "terminal").call("cc -c a.c").role == Role::compile);
  CHECK(started_by("bash", "/dev/null").call("cc -c old.c").role == Role::compile);
  CHECK(started_by("bash", "terminal").call("cc -c old.c -o /dev/null").role == Role::compile);
}

TEST_CASE("what a build unpacks or generates and then builds is no probe") {
  CHECK(started_by("python3", "pipe", 103s).call("cc -c a.c").role == Role::compile);
  CHECK(started_by("ninja", "pipe").call("cc -c a.c").role == Role::compile);
  CHECK(started_by("python3", "pipe").call("cc -shared a.c").role == Role::compile);
  Shim large = started_by("bash", "log");
  large.files["a.c"].resize(5000);
  CHECK(large.call("cc -c a.c").role == Role::compile);
}

TEST_CASE("a project that CMake builds while it configures is a probe") {
  Shim shim = started_by("cmake", "pipe");
  CHECK(shim.call("cc -c b.c -o CMakeFiles/b.dir/b.o").role == Role::probe);
  shim.lineage.back().words = {"cmake", "--build", "."};
  CHECK(shim.call("cc -c b.c -o CMakeFiles/b.dir/b.o").role == Role::compile);
}

}  // namespace shim
