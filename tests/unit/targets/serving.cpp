#include "targets/serving.hpp"

#include "passes/rewriting.hpp"

namespace shim {

TEST_CASE("which GPU loads what") {
  const auto served_by = [](std::string_view image) {
    Gpus gpus = cuda(13, 0).support.gpus();
    std::erase_if(gpus, [&](Gpu gpu) { return !loads(gpu, parse_image(image).value()); });
    return join(gpus, " ");
  };
  CHECK(served_by("sm_70") == "7.5");
  CHECK(served_by("sm_80") == "8.0 8.6 8.9");
  CHECK(served_by("sm_87") == "8.7");
  CHECK(served_by("compute_100") == "10.0 10.3 11.0 12.0 12.1");
  CHECK(served_by("compute_90a") == "9.0");
  CHECK(served_by("sm_100f") == "10.0 10.3");
  CHECK(served_by("compute_120f") == "12.0 12.1");
}

}  // namespace shim
