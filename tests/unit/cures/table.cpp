#include "cures/table.hpp"

#include <array>
#include "policy/document_cache.hpp"
#include "testing.hpp"

namespace shim {
namespace {

constexpr std::string_view kPlainCure = "version: 1\ncures:\n  - {name: a, summary: s, note: n, port: p";

const cures::Table& built_in() {
  static const cures::Table table = *cures::table_of({});
  return table;
}

std::string fault_in(const std::string& yaml) {
  return error_of([&] { cures::read_table(std::array{BuiltInFile{"t.yaml", yaml}}); });
}

}  // namespace

TEST_CASE("each row of the table answers its own example") {
  const auto check = [](const cures::Row& row) {
    const bool has_symptoms = !row.symptoms.names.empty() || !row.symptoms.mentions.empty() ||
                              !row.symptoms.missing.empty() || !row.symptoms.messages.empty();
    CHECK_MESSAGE(cures::Evidence(row.example).met(row.symptoms).empty() != has_symptoms, cat(row.place));
  };
  for (const cures::Cure& cure : built_in().cures) check(cure);
  for (const cures::Advice& advice : built_in().advice) check(advice);
}

TEST_CASE("every file of policy/compat belongs to a cure") {
  for (const BuiltInFile& file : compat_files()) {
    const std::string_view folder = file.name.substr(0, file.name.find('/'));
    CHECK_MESSAGE((file.name.ends_with(".yaml") || built_in().find(folder) != nullptr), cat(file.name));
  }
}

TEST_CASE("a cure's files wrap the headers that it names") {
  const std::string yaml = cat(kPlainCure, ", before: {x.h: [c.h]}, after: {y.h: [c.h, d.h]}}");
  const cures::Table table = cures::read_table(
      std::array{BuiltInFile{"a/x.h", "x"}, BuiltInFile{"a/y.h", "y"}, BuiltInFile{"t.yaml", yaml}});
  const auto& headers = table.find("a")->headers;
  CHECK(headers.at("x.h") == "x");
  CHECK(headers.at("c.h").ends_with("#include <x.h>\n#include_next <c.h>\n#include <y.h>\n"));
  CHECK(headers.at("d.h").ends_with("header\n#include_next <d.h>\n#include <y.h>\n"));
}

TEST_CASE("a fault in the table is told with its place") {
  CHECK(fault_in(cat(kPlainCure, '}')).empty());
  CHECK_CONTAINS(fault_in(cat(kPlainCure, ", defin: X}")),
                 "compat/t.yaml:3: unknown key 'defin'; did you mean 'define'");
  CHECK_CONTAINS(fault_in(cat(kPlainCure, ", include: x.h}")), "there is no file a/x.h");
  CHECK_CONTAINS(fault_in(cat(kPlainCure, ", needs: b}")), "there is no cure called b");
  CHECK_CONTAINS(fault_in("version: 1\ncures:\n  - {name: a}"), "compat/t.yaml:3: 'note' needs a value");
  CHECK_CONTAINS(fault_in("version: 2"), "'2' is not a value of 'version'");
}

TEST_CASE("the defaults are the cures that say so and those that they need, by way of the cache too") {
  const Scratch cache;
  const TemporaryVariable home("XDG_CACHE_HOME", cache.path());
  const std::array files{BuiltInFile{"t.yaml", R"(version: 1
cures:
  - {name: a, note: n, define: A, names: x}
  - {name: b, note: n}
  - {name: c, note: n, needs: a}
  - {name: d, note: n, needs: c, by_default: {era: later}}
advice: [{cause: c, step: s}])"}};
  for (const DocumentReader reader : {parse_document, recall_document, recall_document}) {
    const cures::Table defaults = cures::read_table(files, cures::Rows::defaults, reader);
    CHECK(join(defaults.cures, " ", [](const cures::Cure& cure) { return cure.name; }) == "a c d");
    CHECK(defaults.cures.at(0).defines == Strings{"A"});
    CHECK(to_string(defaults.cures.at(1).place) == "compat/t.yaml:5");
    CHECK(defaults.advice.empty());
    const cures::Table all = cures::read_table(files, cures::Rows::all, reader);
    CHECK(all.cures.size() + all.advice.size() == 5);
    CHECK(all.cures.at(0).symptoms.names == Strings{"x"});
  }
}

TEST_CASE("the table of defaults has every default, and what those need, in the order of the whole table") {
  const auto names_of_defaults = [](const cures::Table& of) {
    Strings names;
    for (const cures::Cure& cure : of.cures) {
      if (cure.by_default) names.push_back(cure.name);
    }
    return join(of.with_needs(names), " ", [](const cures::Cure* cure) { return cure->name; });
  };
  CHECK(has_substring(names_of_defaults(*cures::table_of_defaults()), "lock-step"));
  CHECK(names_of_defaults(*cures::table_of_defaults()) == names_of_defaults(*cures::table_of({})));
}

}  // namespace shim
