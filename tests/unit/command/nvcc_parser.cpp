#include <random>

#include "passes/rewriting.hpp"

namespace shim {
namespace {

using Files = std::map<std::string, std::string>;

Command parse_with(const NvccInput& call, const Files& files = {}) {
  return parse_call(call, [&](const std::string& path) {
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  });
}

/// Each argument as "long-name(value)", or as its word if it is no known option.
std::string meaning(const NvccInput& call, const Files& files = {}) {
  return join(parse_with(call, files).arguments, " ", [](const Argument& argument) {
    return argument.option != nullptr ? cat(argument.option->long_name, '(', argument.value, ')')
                                      : argument.value;
  });
}

std::string meaning(std::string_view line) { return meaning(NvccInput{words_of(line)}); }

}  // namespace

TEST_CASE("the option table is sorted, and each name leads to its row") {
  CHECK(std::ranges::is_sorted(kOptions, {}, &Option::long_name));
  for (const Option& option : kOptions) {
    const std::string_view meant = option.alias_of.empty() ? option.long_name : option.alias_of;
    CHECK(find_option(cat("--", option.long_name))->long_name == meant);
    if (!option.short_name.empty()) CHECK(find_option(cat('-', option.short_name))->long_name == meant);
  }
}

TEST_CASE("a value follows a space or an equals sign, and glues to a few names") {
  for (const char* line : {"-I dir", "-I=dir", "-Idir", "--include-path dir", "--include-path=dir"}) {
    CHECK(meaning(line) == "include-path(dir)");
  }
  CHECK(meaning("-t4 -O3 -DA=1 -lm") == "threads(4) optimize(3) define-macro(A=1) library(m)");
  CHECK(meaning("-ok.o") == "-ok.o");
}

TEST_CASE("an exact name beats gluing") { CHECK(parse_with({{"-lto"}}).has("dlink-time-opt")); }

TEST_CASE("a value option swallows whatever follows") {
  CHECK(meaning("-Xcompiler -gencode -o -arch -Xcicc -O2") ==
        "compiler-options(-gencode) output-file(-arch) cicc-options(-O2)");
}

TEST_CASE("-MF takes a value, though --help shows none") {
  CHECK(meaning("-MF k.d") == "dependency-output(k.d)");
}

TEST_CASE("an optional value is not an option") {
  CHECK(meaning("-Ofc max -Ofc -c") == "Ofast-compile(max) Ofast-compile() compile()");
}

TEST_CASE("GCC's lookalikes are unknown options") {
  CHECK(meaning("-Os -O -traditional -Werror k.cu") == "-Os -O -traditional -Werror k.cu");
  CHECK(meaning("-Werror reorder") == "Werror(reorder)");
}

TEST_CASE("variables and nested options files are read in nvcc's order") {
  const NvccInput call{words_of("-DB -optf a,c -DF"), "-DA", "-DG\t-DH", "g++-11"};
  const Files files = {{"a", "-DC\r\n--options-file b\r\n"}, {"b", "\"-DD=x y\""}, {"c", "-DE"}};
  CHECK(replace_all(meaning(call, files), "define-macro", "") ==
        "compiler-bindir(g++-11) (A) (B) options-file(a,c) (C) options-file(b) (D=x y) (E) (F) (G) (H)");
  const Arguments arguments = parse_with(call, files).arguments;
  CHECK(to_string(arguments.at(1).origin) == "NVCC_PREPEND_FLAGS");
  CHECK(to_string(arguments.at(6).origin) == "options file b");
}

TEST_CASE("what nvcc would refuse is unparsable") {
  CHECK_THROWS_AS(parse_with({{"-c", "-o"}}), Unparsable);
  CHECK_THROWS_AS(parse_with({{"-optf", "missing"}}), Unparsable);
  CHECK_THROWS_AS(parse_with({{"-optf", "a"}}, {{"a", "-optf a"}}), Unparsable);
  CHECK_THROWS_AS(parse_with({{"-optf", "a"}}, {{"a", "\"open"}}), Unparsable);
  CHECK_THROWS_AS(parse_with({{"-optf", "a"}}, {{"a", std::string("-\0c\0", 4)}}), Unparsable);
}

TEST_CASE("an options file in an encoding that nvcc misreads is named") {
  CHECK_THROWS_AS(parse_with({{"-optf", "a"}}, {{"a", "\xEF\xBB\xBF-c"}}), Misencoded);
  CHECK_THROWS_AS(parse_with({{"-optf", "a"}}, {{"a", "\xFF\xFE-"}}), Misencoded);
}

TEST_CASE("a web of options files that multiplies is refused") {
  Files files = {{"14", "-DA"}};
  for (int level = 0; level < 14; ++level)
    files[cat(level)] = replace_all("-optf #,#,#,#,#", "#", cat(level + 1));
  CHECK_THROWS_AS(parse_with({{"-optf", "0"}}, files), Unparsable);
}

TEST_CASE("property: parse then print is the identity") {
  const Strings values = {"",    "a b", "'q'", "$HOME", "\xFF\xFE", "-arch",
                          "x,y", "a=b", "\\",  "k.cu",  "--new",    "-"};
  std::mt19937 random(2026);
  const auto value = [&] { return values[random() % values.size()]; };
  for (int round = 0; round < 2000; ++round) {
    Strings words;
    for (auto count = random() % 12; count > 0; --count) {
      const Option& option = kOptions[random() % std::size(kOptions)];
      const bool is_long = option.short_name.empty() || random() % 2 == 0;
      const std::string name = is_long ? cat("--", option.long_name) : cat('-', option.short_name);
      if (option.long_name == "options-file") {
        words.insert(words.end(), {name, "a"});
      } else if (random() % 3 == 0) {
        words.push_back(cat(name, '=', value()));
      } else {
        words.insert(words.end(), {name, value(), "last"});
      }
    }
    const Command command =
        parse_with({words, "-DA -I \"b c\"", "-G", "g++"}, {{"a", "-c -optf b"}, {"b", ""}});
    const Invocation printed = print_command("nvcc", command, {});
    words.insert(words.begin(), "nvcc");
    CHECK(printed.argv == words);
    CHECK(printed.environment.empty());
  }
}

TEST_CASE("property: an options file gives back the words that were written to it") {
  constexpr std::string_view kLetters = "a \t\n\\\"'$,[]\xE9";
  std::mt19937 random(2026);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (auto count = random() % 12; count > 0; --count) text += kLetters[random() % kLetters.size()];
    Strings words;
    if (!error_of([&] { words = split_options_file(text); }).empty()) continue;
    INFO(text);
    CHECK(split_options_file(join_options_file(words)) == words);
  }
}

TEST_CASE("the path of an options file takes quotes, and no escapes") {
  const Files files = {{"a\\b", "-DA"}, {"c,d", "-DB"}, {"e\\", "-DC"}};
  CHECK(parse_with({{"-optf", R"(a\b,e\,"c,d")"}}, files).arguments.size() == 4);
  for (const auto& [path, text] : files)
    CHECK(split_options_file_paths(quote_options_file_path(path)) == Strings{path});
}

TEST_CASE("a variable may have escaped quotes as old toolkits read them, or as new ones do") {
  CHECK(split_flags_variable(R"(-DA=\"x y\" -DB)") == Strings{R"(-DA=\"x y\")", "-DB"});
  CHECK(split_flags_variable(R"(-DA="x\" y" -DB)") == Strings{R"(-DA="x\" y")", "-DB"});
}

}  // namespace shim
