#include "passes/run_path.hpp"

#include "passes/rewriting.hpp"

namespace shim {

TEST_CASE("only a link with a shared library of an installed toolkit gets a run path") {
  Shim shim;
  shim.own_toolkit.libraries = "/store/cuda/lib";
  shim.files["/store/cuda/lib/libcudart.so"] = "";
  const auto added = [&shim](std::string_view line) {
    return join(passes::add_run_path(shim.call(line)).additions, " ");
  };
  CHECK(added("nvcc a.o -lcublas").empty());

  shim.own_toolkit.stored_prefix = "/store/cuda";
  for (const char* line : {"nvcc a.o -lcublas", "nvcc a.o -cudart shared", "g++ a.o -lcudart",
                           "g++ a.o -l:libcudart.so", "g++ a.o /store/cuda/lib/libcudart.so"})
    CHECK_CONTAINS(added(line), "-rpath=/store/cuda/lib");
  for (const char* line : {"nvcc a.o", "nvcc a.o -lcublas_static", "g++ a.o -lm", "nvcc -c k.cu -lcublas"})
    CHECK_MESSAGE(added(line).empty(), line);
}

}  // namespace shim
