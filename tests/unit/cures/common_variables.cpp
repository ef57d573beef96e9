#include "object/common_variables.hpp"

#include <random>

#include "cures/objects.hpp"
#include "testing.hpp"

namespace shim {
namespace {

using samples::object_with;

object::Variables twins() { return {{"a", {2}}, {"b", {2}}, {"c", {1}}}; }

std::string defined_in(const std::string& file) {
  object::Variables variables;
  object::add_variables_of(file, variables);
  return join(variables, " ", [](const auto& variable) { return variable.first; });
}

std::string left_in(const std::string& file) {
  return defined_in(object::with_common_variables(file, twins()).value_or(file));
}

}  // namespace

TEST_CASE("only variables with a twin and without a value become common") {
  const std::string object = object_with({{"a"}, {"b", samples::kData}, {"c", samples::kBss, 4}});
  CHECK(defined_in(object) == "a b c");
  CHECK(left_in(object) == "b c");
  CHECK(left_in(samples::archive({{"x.o/", object}, {"text/", "a"}, {"y.o/", object}})) == "b c");
}

TEST_CASE("a variable stays where code may reach it other than by its symbol, and in C++") {
  CHECK(left_in(object_with({{"a"}, {"alias"}})) == "a alias");
  CHECK(left_in(object_with({{"a"}}, {"a.c", "clang version 14"})) == "a");
  CHECK(left_in(object_with({{"a"}}, {"a.c", "GCC: 12", EM_AARCH64})) == "a");
  CHECK(left_in(object_with({{"a"}}, {"a.cpp"})) == "a");
}

TEST_CASE("whatever the damage to an object, no more than its symbol is edited") {
  std::mt19937 random(2026);
  int edited = 0;
  for (int round = 0; round < 2000; ++round) {
    std::string object = object_with({{"a"}, {"c", samples::kBss, 4}});
    object[random() % object.size()] = static_cast<char>(random());
    const auto copy = object::with_common_variables(object, twins());
    if (!copy) continue;
    ++edited;
    REQUIRE(copy->size() == object.size());
    const auto first = static_cast<std::size_t>(std::ranges::mismatch(object, *copy).in1 - object.begin());
    CHECK(object.ends_with(copy->substr(first + sizeof(Elf64_Sym))));
  }
  CHECK(edited > 1000);
}

}  // namespace shim
