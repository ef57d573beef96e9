// The text of an options file, a flags variable or a list value.

#include "base/quoting.hpp"
#include "command/nvcc_words.hpp"
#include "fuzz_target.hpp"

namespace shim {
namespace {

std::optional<Strings> words_unless_refused(Strings (*cut)(std::string_view), std::string_view text) {
  try {
    return cut(text);
  } catch (const Unparsable&) {
    return std::nullopt;
  }
}

void fuzz_options_file(std::string_view input) {
  if (const auto words = words_unless_refused(split_options_file, input))
    CHECK(shell_join(split_options_file(join_options_file(*words))) == shell_join(*words));
  if (const auto words = words_unless_refused(split_flags_variable, input))
    CHECK(shell_join(split_flags_variable(join(*words, " "))) == shell_join(*words));

  const std::string item = quote_item(input);
  CHECK(split_list(item).size() == (input.empty() ? 0 : 1));
  CHECK(unquote_item(item) == input);
}

Strings options_file_seeds() {
  return {"-I/a -DB=1\r\n-gencode \"arch=compute_80,code=[sm_80]\"\n",
          R"(-DA=\\\"x\\\" "a b"\ c "" d\\ e\,f)"};
}

[[maybe_unused]] const bool kOptionsFile =
    register_fuzz_target("options_file", {fuzz_options_file, options_file_seeds});

}  // namespace
}  // namespace shim
