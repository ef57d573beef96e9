#include "rewrite/rewriting.hpp"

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
  for (const char* text : {"8", "12", "1.2", "8.10", "8.", ".6", "sm_7x", "ampere", "-80", "99999999999"}) {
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

}  // namespace shim
