#include <random>

#include "command/gcc.hpp"
#include "command/words.hpp"
#include "passes/rewriting.hpp"

namespace shim {
namespace {

Command parse_host(const Strings& words, const std::string& response_file = "") {
  return parse_host_call(words, [&](const std::string& path) {
    return path == "f" ? std::optional(response_file) : std::nullopt;
  });
}

/// As it would be printed once a pass has replaced its last argument.
Strings print_touched(Command command, const OptionsFileWriter& write = {}) {
  command.arguments.back().origin = {};
  return print_host_command(command, write);
}

}  // namespace

TEST_CASE("a host compiler's options are read under nvcc's names") {
  const Command command =
      parse_host(words_of("-c a.cpp -o a.o -I x,y -isystem/z -MT t.cpp -std=gnu++11 -Wall"));
  CHECK(output_of(command) == "a.o");
  CHECK(unquote_item(command.last("include-path")->value) == "x,y");
  CHECK(command.last("system-include")->value == "/z");
  CHECK(command.last("std")->value == "gnu++11");
  CHECK(describe_work(command).inputs == Strings{"a.cpp"});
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
  CHECK(print_touched(parse_host({"@f"}, written)) == objects);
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
