#include "passes/rewriting.hpp"
#include "policy/keys.hpp"
#include "policy/presets.hpp"

namespace shim {

TEST_CASE("later layers win: maps merge, defines and rules add up, and the rest replaces") {
  const Scratch scratch;
  const auto first = scratch.write("first.yaml", R"(
targets: {only: [7.5, 8.0], ptx: none}
defines: [A=1, B]
rules: [{name: x, add: -G}, {name: y, add: -g}]
threads: 2)");
  const auto second =
      scratch.write("second.yaml", "targets: {only: 9.0}\ndefines: A=2\nrules: [{name: x, add: -O3}]");
  const Policy policy = load_policy(
      {policy_layer(first, ""), policy_layer(second, ""), assignment_layer("threads=5", "--set")});

  CHECK(to_string(policy.targets.only.value) == "9.0");
  CHECK(to_string(policy.targets.only.place) == cat(second, ":1"));
  CHECK(policy.targets.ptx.value == PtxPolicy::none);
  CHECK(join(policy.defines, " ", [](const auto& define) { return define.value; }) == "B A=2");
  CHECK(join(policy.rules, " ", [](const Rule& rule) { return join(rule.additions, ""); }) == "-O3 -g");
  CHECK(policy.threads.value.pin == 5);
  CHECK(to_string(policy.threads.place) == "--set");
}

TEST_CASE("a file lies over what it extends, and its paths start at itself") {
  const Scratch scratch;
  scratch.write("team/base.yaml", "threads: 2\nquiet: true\ntoolkit: cuda");
  const Policy policy =
      load_policy({policy_layer(scratch.write("p.yaml", "threads: 3\nextends: team/base.yaml"), "")});
  CHECK(policy.threads.value.pin == 3);
  CHECK(policy.quiet.value);
  CHECK(policy.toolkit.value == scratch.path() / "team/cuda");
}

TEST_CASE("a cycle or a gap in extends is named with its line") {
  const Scratch scratch;
  const auto complaint = [&](const char* text) {
    return error_of([&] { load_policy({policy_layer(scratch.write("a.yaml", text), "")}); });
  };
  scratch.write("b.yaml", "\nextends: ./a.yaml");
  CHECK_CONTAINS(complaint("extends: b.yaml"), "b.yaml:2: 'extends' goes in a cycle");
  CHECK_CONTAINS(complaint("extends: c.yaml"), "a.yaml:1: cannot read the policy");
  CHECK_CONTAINS(complaint("extends: defalt"), "did you mean the preset 'default'?");
}

TEST_CASE("--set takes dotted keys, lists and maps") {
  const auto set = [](const char* assignment) {
    return load_policy({assignment_layer(assignment, "--set")});
  };
  CHECK(to_string(set("targets.only=8.0;9.0").targets.only.value) == "8.0, 9.0");
  CHECK(set("defines=[A, B=1]").defines.size() == 2);
  CHECK(set("targets={compact: yes}").targets.compact.value);
  CHECK_CONTAINS(error_of([&] { set("threads"); }), "not of the form KEY=VALUE");
  CHECK_CONTAINS(error_of([&] { set("targets.onyl=8.0"); }), "--set: unknown key");
}

TEST_CASE("what is printed loads again, however odd the values") {
  const Scratch scratch;
  const auto load = [&](const std::string& text) {
    return load_policy({policy_layer(scratch.write("p.yaml", text), "")});
  };
  const Policy policy = load(describe_policy(load(
      "toolkit: /caf\xE9\ndefines: ['NULL']\nrules: [{when: {file: \xE9.cu}, remove: [-G, -G, -D\xE9]}]")));
  CHECK(policy.toolkit.value == "/caf\xE9");
  CHECK(policy.defines.at(0).value == "NULL");
  CHECK(policy.rules.at(0).replacements.size() == 2);
  CHECK_NOTHROW(load(describe_policy(load(cat("rules: [{remove: -D", std::string(2000, 'x'), "}]")))));
  CHECK_CONTAINS(error_of([&] { load("memory: 0.5k"); }), "not a value of 'memory'");
}

TEST_CASE("every preset loads, and says what it is for") {
  REQUIRE_FALSE(presets().empty());
  for (const Preset& preset : presets()) {
    CHECK(preset.text.starts_with("# "));
    CHECK_NOTHROW(load_policy({policy_layer(std::string(preset.name), "")}));
  }
}

TEST_CASE("default.yaml gives every key its default") {
  CHECK_FALSE(has_substring(describe_policy(load_policy({})), "#\n"));
  CHECK_FALSE(has_substring(describe_policy(load_policy({})), "# \n"));
}

TEST_CASE("a toolkit may be a release, unless one of that name lies beside the policy") {
  const Scratch scratch;
  const auto toolkit_in = [&](const char* yaml) {
    return load_policy({policy_layer(scratch.write("p.yaml", yaml), "")}).toolkit.value;
  };
  CHECK(toolkit_in("toolkit: 12.10") == "12.10");
  CHECK(load_policy({assignment_layer("toolkit=13", "")}).toolkit.value == "13");
  scratch.write("12.8/bin/nvcc", "");
  CHECK(toolkit_in("toolkit: 12.8") == scratch.path() / "12.8");
}

TEST_CASE("of the defines of one name the last counts, in its own place") {
  const Policy policy = policy_of("defines: [A=1, B, A=2, C, B=3]");
  CHECK(join(policy.defines, " ", [](const auto& define) { return define.value; }) == "A=2 C B=3");
}

}  // namespace shim
