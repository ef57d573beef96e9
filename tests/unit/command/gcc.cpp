#include <random>

#include "passes/rewriting.hpp"

namespace shim {
namespace {

Command parse_host(const Strings& words, const std::string& response_file = "") {
  return kGcc.parse(
      words,
      [&](const std::string& path) { return path == "f" ? std::optional(response_file) : std::nullopt; }, {});
}

Strings print_host_command(const Command& command, const OptionsFileWriter& write = {}) {
  const Strings argv = kGcc.print("cc", command, write).argv;
  return {argv.begin() + 1, argv.end()};
}

/// As it would be printed once a pass has replaced its last argument.
Strings print_touched(Command command, const OptionsFileWriter& write = {}) {
  command.arguments.back().origin = {};
  return print_host_command(command, write);
}

}  // namespace

TEST_CASE("a host compiler's options are read by their meaning") {
  const Command command =
      parse_host(words_of("-c a.cpp -o a.o -I x,y -isystem/z -MT t.cpp -std=gnu++11 -Wall"));
  CHECK(output_of(command) == "a.o");
  CHECK(values_of(*command.last(Meaning::include_path)) == Strings{"x,y"});
  CHECK(command.last(Meaning::system_include)->value == "/z");
  CHECK(command.last(Meaning::standard)->value == "gnu++11");
  CHECK(describe_work(command).inputs == Strings{"a.cpp"});
}

TEST_CASE("GCC's long spellings mean what the short ones do") {
  const Command command =
      parse_host(words_of("--compile a.c --output=a.o --define-macro A=1 --include-directory=x --std c99"));
  CHECK(output_of(command) == "a.o");
  CHECK(command.last(Meaning::define)->value == "A=1");
  CHECK(command.last(Meaning::include_path)->value == "x");
  CHECK(standard_in(command) == "c99");
  CHECK(describe_work(command).phases == std::vector{Phase::compile});
}

TEST_CASE("an addition goes before Clang's end of options") {
  Command command = parse_host(words_of("-c -- a.c"));
  command.add(command.spell(Meaning::define, "A"));
  CHECK(print_host_command(command) == words_of("-c -DA -- a.c"));
}

TEST_CASE("a response file is read as GCC reads it") {
  CHECK(print_touched(parse_host({"@f"}, "'-DA=\"x y\"' a\\ b.c\r\n\"\" -c")) ==
        Strings{"-DA=\"x y\"", "a b.c", "", "-c"});
}

TEST_CASE("a host call that cannot be read whole is unparsable") {
  CHECK_THROWS_AS(parse_host({"a.c", "-o"}), Unparsable);
  CHECK_THROWS_AS(parse_host({"a.c", "-Xclang"}), Unparsable);
  CHECK_THROWS_AS(parse_host({"@missing"}), Unparsable);
  CHECK_THROWS_AS(parse_host({"@f"}, "@f"), Unparsable);
}

TEST_CASE("a long response file never reaches the command line") {
  Strings objects;
  for (int i = 0; i < 3000; ++i) objects.push_back(cat("it's \"\\", i, "\".o"));
  const std::string text =
      join(objects, " ", [](const std::string& name) { return backslash_escape(name, "' \"\\"); });
  std::string written;
  const auto write = [&written](const std::string& content) {
    written = content;
    return "f";
  };
  CHECK(print_touched(parse_host({"@f"}, text), write) == Strings{"@f"});
  CHECK(describe_work(parse_host({"@f"}, written)).inputs == objects);
}

TEST_CASE("property: parse then print gives a host compiler the same words") {
  const Strings pieces = {"-c", "-o",    "-oa",        "-D",       "-DA=\"",  "-I",     "-Ia,b", "-isystem",
                          "-x", "-std=", "-std=c++11", "-Xlinker", "-Xclang", "-MF",    "-l",    "",
                          "-",  "a b.c", "\\",         "\xFF",     "@f",      "-Wl,-z", "--"};
  std::mt19937 random(2026);
  for (int round = 0; round < 2000; ++round) {
    Strings words;
    for (auto count = random() % 10; count > 0; --count) words.push_back(pieces[random() % pieces.size()]);
    words.emplace_back("last.c");
    CHECK(print_host_command(parse_host(words, "-DB 'c d.c'")) == words);
  }
}

}  // namespace shim
