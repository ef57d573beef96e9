#include "passes/rewriting.hpp"

namespace shim {

TEST_CASE("an untouched options file or variable stays where it is") {
  Shim nvcc;
  nvcc.files["f"] = "-Iinclude -DA";
  CHECK(nvcc({words_of("-c k.cu -optf f -arch=sm_60"), "-O2", "-G"}) == "-c k.cu -optf f -arch=sm_75");
  CHECK(nvcc.invocation.environment.empty());
}

TEST_CASE("a touched variable moves onto the command line in its place") {
  Shim nvcc;
  CHECK(nvcc({{"-c", "k.cu"}, "-O2 " + gencodes("70"), "-G " + gencodes("60 80")}) ==
        cat("-O2 ", gencodes("75"), " -c k.cu -G ", gencodes("80")));
  CHECK(nvcc.invocation.environment == EnvironmentChanges{{kPrependVariable, {}}, {kAppendVariable, {}}});
}

TEST_CASE("a touched options file is laid open, and those that it names are not") {
  Shim nvcc;
  nvcc.files = {{"outer", "-DA -arch=sm_60 -optf inner"}, {"inner", "-DB"}};
  CHECK(nvcc("-c -optf outer k.cu") == "-c -DA -arch=sm_75 -optf inner k.cu");
}

TEST_CASE("a long options file never reaches the command line") {
  Shim nvcc;
  Strings includes;
  for (int i = 0; i < 5000; ++i) includes.push_back(cat("-Idirectory", i));
  nvcc.files["f"] = join(includes, " ") + " -arch=sm_60";
  CHECK(nvcc("-c k.cu -optf f") == "-c k.cu --options-file new1.rsp -arch=sm_75");
  CHECK(split_options_file(nvcc.files["new1.rsp"]) == includes);
}

}  // namespace shim
