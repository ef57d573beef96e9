#include "fuzz_target.hpp"
#include "plan/product.hpp"

namespace shim {
namespace {

void fuzz_products(std::string_view input) {
  const Era era = parse_era(input);
  CHECK(parse_era(format_era(era)) == era);
  for (const plan::Product& product : plan::parse_products(input)) {
    const std::string record = plan::format_product(product);
    // What a full disk has left of another record does no harm.
    const auto again = plan::parse_products(record.substr(0, input.size() % (record.size() - 2)) + record);
    REQUIRE(again.size() == 1);
    CHECK(plan::format_product(again[0]) == record);
  }
  for (const std::string& file : plan::prerequisites_in(input)) CHECK(!file.empty());
}

Strings product_seeds() {
  plan::Product product{
      .directory = "/a b", .output = "k.o", .invocation = {{"g++", "", "-DA=\n"}, {{"PATH", "/bin"}}}};
  product.era = {
      Version{11, 8}, Era::LockStep::by_targets, "it names the target 3.5", {350}, {"old-standard"}};
  return {plan::format_product(product), format_era(product.era), "k.o: k.cpp a\\ b.h \\\n c.h\nc.h:\n"};
}

[[maybe_unused]] const bool kProducts = register_fuzz_target("products", {fuzz_products, product_seeds});

}  // namespace
}  // namespace shim
