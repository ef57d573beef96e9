#include <random>

#include "os/environment.hpp"
#include "passes/rewriting.hpp"
#include "policy/keys.hpp"

namespace shim {
namespace {

/// The policy's values, without their places.
std::string values_of(std::string_view yaml) {
  return join(split(describe_policy(policy_of(yaml)), "\n"), "\n",
              [](std::string_view line) { return std::string(trim(line.substr(0, line.find('#')))); });
}

std::string complaint(std::string_view yaml) {
  return error_of([&] { policy_of(yaml); });
}

std::string as_utf16(std::string_view ascii, bool little_endian) {
  std::string bytes = little_endian ? "\xFF\xFE" : "\xFE\xFF";
  for (const char letter : ascii) bytes += little_endian ? std::string{letter, 0} : std::string{0, letter};
  return bytes;
}

}  // namespace

TEST_CASE("a policy means the same however it was saved") {
  const std::string clean = "# mine\ntargets:\n  only: [8.0]\nquiet: true\n";
  const std::string crlf = replace_all(clean, "\n", "\r\n");
  CHECK(values_of(clean) != values_of(""));
  for (const std::string& text : {crlf, "\xEF\xBB\xBF" + clean, as_utf16(crlf, true), as_utf16(clean, false),
                                  "---\n" + clean + "...\n", replace_all(clean, "\n", "\r")}) {
    CHECK(values_of(text) == values_of(clean));
  }
}

TEST_CASE("a value means the same however it was typed") {
  const auto all_mean = [](std::string_view clean, const Strings& others) {
    for (const std::string& other : others) CHECK(values_of(other) == values_of(clean));
  };
  all_mean("", {"# only a comment", "---\n", "targets:\ndefines:\nrules:\n", "version: 1", "launcher: no"});
  all_mean("quiet: true", {"quiet: yes", "quiet: On", "quiet: 'TRUE'"});
  all_mean("targets: {only: ['8.0', '12.0']}",
           {"targets: {only: [8.0, 12.0]}", "targets: {only: SM_80;sm_120}", "targets.only: 80 120",
            "x-gpus: &gpus [8.0, 12.0]\ntargets: {only: *gpus}",
            "x-base: &base {only: 8.0 12.0}\ntargets: {<<: *base}"});
  all_mean("memory: 24G", {"memory: 24GB", "memory: 24 GiB", "memory: 24576m"});
  all_mean("defines: [A, B=1]", {"defines: [-DA, -DB=1]", "defines: {A: , B: 1}"});
  all_mean("defines: [A]", {"defines: A"});
  all_mean(cat("toolkit: ", os::expand_home("~/cuda")), {"toolkit: ~/cuda"});
}

TEST_CASE("a fault is named with its file and line") {
  CHECK_CONTAINS(complaint("\nthread: 2"), "p.yaml:2: unknown key 'thread'; did you mean 'threads'?");
  CHECK_CONTAINS(complaint("only: 8.0"), "did you mean 'targets.only'?");
  CHECK_CONTAINS(complaint("targets:\n  ptx: higest"), "did you mean 'highest'?");
  CHECK_CONTAINS(complaint("targets:\n  only:\n    - 8.0\n    - voltage"),
                 "p.yaml:4: 'voltage' is not a GPU target");
  CHECK_CONTAINS(complaint("targets:\n\tptx: none"), "p.yaml:2: a tab");
  CHECK_CONTAINS(complaint("quiet: no\r\nquiet: yes"), "p.yaml:2: the key 'quiet' is given twice");
  CHECK_CONTAINS(complaint("defines: [\u201CA\u201D]"), "curly quotes");
  CHECK_CONTAINS(complaint("quiet:\u00A0yes"), "p.yaml:1: this line has a no-break space");
  CHECK_CONTAINS(complaint("quiet: no\n---\nthreads: 2"), "p.yaml:2: a second YAML document");
  CHECK_CONTAINS(complaint("```yaml\nquiet: no\n```"), "p.yaml:1: this line is a Markdown fence");
  CHECK_CONTAINS(complaint("defines: [A"), "p.yaml:1: not valid YAML");
  CHECK_CONTAINS(complaint("rules: [{when: {file: *.cu}}]"), "needs quotes");
  CHECK_CONTAINS(complaint("memory: 24"), "such as 24G");
  CHECK_CONTAINS(complaint("threads: -1"), "not a value of 'threads'");
  CHECK_CONTAINS(complaint("defines: ['A;$(reboot)']"), "not a macro definition");
  CHECK_CONTAINS(complaint("novelty: 1\nversion: 2"), "p.yaml:2: policy version 2 is newer");
}

TEST_CASE("a policy past the limits is refused") {
  CHECK_CONTAINS(complaint(std::string(kLargestPolicy.bytes + 1, '#')), "may not exceed 1 MiB");
  CHECK_CONTAINS(complaint("defines: " + std::string(20, '[') + std::string(20, ']')), "nest more than 16");
  CHECK_CONTAINS(complaint("defines: &self [*self]"), "nest more than 16");
  std::string laughs = "x-0: &a0 [A, A, A, A, A, A, A, A]\n";
  for (int level = 1; level < 12; ++level) {
    laughs += cat("x-", level, ": &a", level,
                  replace_all(" [*a#, *a#, *a#, *a#, *a#, *a#]\n", "#", cat(level - 1)));
  }
  CHECK_CONTAINS(complaint(laughs), "with its aliases expanded");
}

TEST_CASE("the description of a policy is a policy that means the same") {
  const char* yaml = R"(
targets: {only: [8.0, 90-virtual, local], ptx: highest}
host: {compiler: /opt/my gcc/g++}
defines: ['TEXT="a, b"']
memory: 1.5G
report_version: 13.0
rules:
  - name: one
    when: {cuda: ">=13", phase: [compile, link], file: "*.cu", has: -G}
    replace: {-std=c++14: -std=c++17}
    remove: -maxrregcount
    add: [-Xcompiler -fPIC]
)";
  CHECK(values_of(describe_policy(policy_of(yaml))) == values_of(yaml));
}

TEST_CASE("a policy of which YAML would read only a part is refused") {
  for (const char* yaml :
       {" version: 1\nquiet: true", "threads: 2\n...\nquiet: true", "threads: 2\n... quiet: true",
        "{threads: 2}\nquiet: true", "{threads: 2}\n, quiet: true", "\n,"})
    CHECK_CONTAINS(complaint(yaml), "YAML ends the document before this");
  CHECK_CONTAINS(complaint(" version: 1\nquiet: true"), "p.yaml:2:");
  for (const char* yaml :
       {"\ntoolkit: \"/cuda\nquiet: true\n", "\ndefines:  ['A=1, B]\nquiet: true", "defines:\n- \"A=1"})
    CHECK_CONTAINS(complaint(yaml), "p.yaml:2: a quote opens here and is never closed");
  CHECK_CONTAINS(complaint("threads: 2\n%quiet: true"), "p.yaml:2: YAML passes over");
  CHECK_CONTAINS(complaint("threads: 2\n\x04\nquiet: true"), "p.yaml:2: this line has a control character");
  CHECK_CONTAINS(complaint("rules:\n- when:\n    file: !main.cu\n  add: -G"),
                 "p.yaml:3: YAML takes !main.cu for a tag");
}

TEST_CASE("property: a damaged policy is refused, or read to its last line") {
  const Strings damage = {" ",  "\n", "\"", "'",       "[", "]", "{", "}",   ",",
                          ": ", "- ", "? ", "\n...\n", "%", "|", ">", "&a ", "\\"};
  std::mt19937 random(2026);
  int accepted = 0;
  for (int round = 0; round < 1500; ++round) {
    std::string yaml = "a: 1\nb:\n  c: [x, \"y\"]\n  d: {e: 'f'}\ng:\n- h\n";
    for (auto count = 1 + random() % 2; count > 0; --count)
      yaml.insert(random() % yaml.size(), damage[random() % damage.size()]);
    yaml += "last: 1\n";
    Value document;
    if (!error_of([&] { (document = parse_document(yaml, "p")).entries(); }).empty()) continue;
    ++accepted;
    CHECK_MESSAGE((!document.children.empty() && document.children.back().key == "last"), yaml);
  }
  CHECK(accepted > 300);
}

}  // namespace shim
