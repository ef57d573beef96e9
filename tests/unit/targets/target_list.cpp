#include "passes/rewriting.hpp"

namespace shim {

TEST_CASE("a target list takes every habit") {
  const auto images = [](std::string_view text) { return join(parse_target_list(text).images, " "); };
  for (const char* text : {"7.5", "75", "sm_75", "SM_75", "sm75", "75-real", " 7.5; 75,\r\n"})
    CHECK(images(text) == "sm_75");
  CHECK(images("compute_75 90-virtual") == "compute_75 compute_90");
  CHECK(images("9.0a;12.0+PTX,100f") == "sm_90a sm_120 compute_120 sm_100f");
  CHECK(parse_target_list("ALL").all);
  CHECK(parse_target_list("local").local);
}

TEST_CASE("a word that is no target is named") {
  for (const char* text : {"8", "12", "1.2", "8.10", "8.", ".6", "sm_7x", "amper", "860", "8.5", "sm_750",
                           "-80", "99999999999"}) {
    CHECK_CONTAINS(error_of([&] { parse_target_list(text); }), cat('\'', text, "' is not a GPU target"));
  }
}

TEST_CASE("a list is spelled for each tool") {
  const Images images = parse_target_list("8.0 9.0a 12.0+PTX").images;
  CHECK(format_target_list(images, "torch") == "8.0;9.0a;12.0+PTX");
  CHECK(format_target_list(images, "cmake") == "80-real;90a-real;120");
  CHECK(format_target_list(images, "nvte") == "80;90a;120");
  const Images one = parse_target_list("8.0+PTX").images;
  CHECK(format_target_list(one, "cupy") == "arch=compute_80,code=sm_80;arch=compute_80,code=compute_80");
  CHECK(format_target_list(one, "gencode") ==
        "-gencode=arch=compute_80,code=sm_80 -gencode=arch=compute_80,code=compute_80");
}

TEST_CASE("a generation means what it does to PyTorch") {
  CHECK(to_string(parse_target_list("Ampere;hopper")) == "8.0, 8.6+PTX, 9.0+PTX");
  CHECK(to_string(parse_target_list("Ampere+Tegra")) == "8.7");
}

TEST_CASE("to CMake a bare number is the cubin and its PTX") {
  CHECK(to_string(parse_target_list("80-real;90;10.0", BareNumber::as_in_cmake)) == "8.0, 9.0+PTX, 10.0");
}

TEST_CASE("a list holds only what its tool accepts") {
  const auto fitted = [](const char* list, const char* format) {
    return format_target_list(fit_to_format(parse_target_list(list).images, format, cuda(13, 0).support),
                              format);
  };
  CHECK(fitted("8.0 8.8", "torch") == "8.0;8.6+PTX");
  CHECK(fitted("10.0f 12.1", "torch") == "10.0a;10.3a;12.1");
  CHECK(fitted("10.3 12.1+PTX", "paddle") == "10.3;12.1");
  CHECK(fitted("8.0 9.0a 10.0f 120-virtual", "paddle") == "8.0;9.0;10.0;12.0");
  CHECK(fitted("9.0a 10.0a 10.3 11.0f 12.1", "nvte") == "90a;100;110;120");
  CHECK(fitted("8.8 10.0f", "cmake") == "88-real;100f-real");
}

TEST_CASE("TransformerEngine builds the members of a family by itself, but no PTX") {
  const Images images = parse_target_list("9.0+PTX 10.0 10.3a 12.0f 12.1").images;
  const Images fitted = fit_to_format(images, "nvte", cuda(13, 0).support);
  CHECK(join(left_out_by_format(images, fitted, "nvte"), " ") == "compute_90");
}

TEST_CASE("a list holds AMD's GPUs beside NVIDIA's") {
  const TargetList list = parse_target_list("8.0;GFX90a:xnack+:sramecc-,gfx1030 gfx11-generic gfx1030");
  CHECK(to_string(list) == "8.0, gfx90a:sramecc-:xnack+, gfx1030, gfx11-generic");
  CHECK(parse_target_list("gfx906").empty());
  for (const char* text : {"gfx", "gfx90", "gfx90g", "gfx90a:xnack", "gfx90a:ecc+", "gfx90a:xnack+:xnack-"})
    CHECK_CONTAINS(error_of([&] { parse_target_list(text); }), "is not a GPU target");
}

TEST_CASE("one of AMD's GPUs loads only code for itself, in its own mode") {
  const auto serves = [](const char* targets, const char* gpu) {
    return is_served(parse_target_list(gpu).gfx.at(0), parse_target_list(targets).gfx);
  };
  CHECK(serves("gfx90a", "gfx90a:xnack+"));
  CHECK(serves("gfx90a:sramecc+:xnack-", "gfx90a"));
  CHECK(serves("gfx10-3-generic", "gfx1031"));
  CHECK_FALSE(serves("gfx90a:xnack+", "gfx90a"));
  CHECK_FALSE(serves("gfx90a:sramecc+", "gfx90a:sramecc-"));
  CHECK_FALSE(serves("gfx1030", "gfx1031"));
  CHECK_FALSE(serves("gfx9-generic", "gfx90a"));
}

}  // namespace shim
