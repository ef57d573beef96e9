#include "passes/rewriting.hpp"

namespace shim {

TEST_CASE("defines are added where there is a source") {
  Shim nvcc("defines: [GLOG_USE_GLOG_EXPORT, LEVEL=2]");
  CHECK(nvcc("-c k.cu") == "-c k.cu -DGLOG_USE_GLOG_EXPORT -DLEVEL=2");
  CHECK(nvcc.notes().empty());
  CHECK(nvcc("-E h.cpp") == "-E h.cpp -DGLOG_USE_GLOG_EXPORT -DLEVEL=2");
  CHECK(nvcc("a.o -o app") == "a.o -o app");
  CHECK(nvcc("--version") == "--version");
}

TEST_CASE("the build's own word on a macro wins") {
  Shim nvcc("defines: LEVEL=2");
  for (const char* line : {"-c k.cu -DLEVEL=3", "-c k.cu -U LEVEL", "-c k.cu --define-macro=A,LEVEL",
                           "-c k.cu -Xcompiler -DLEVEL=1", "-c k.cu -Xcompiler -O2,-U,LEVEL"}) {
    CHECK(nvcc(line) == line);
  }
  CHECK(nvcc({{"-c", "k.cu"}, "-DLEVEL=4"}) == "-c k.cu");
  CHECK(nvcc("-c k.cu -DLEVELS") == "-c k.cu -DLEVELS -DLEVEL=2");
}

}  // namespace shim
