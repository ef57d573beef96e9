// The dialect of nvcc.

#include "command/nvcc_parser.hpp"
#include "command/nvcc_printer.hpp"
#include "command/nvcc_words.hpp"

namespace shim::inline command {
namespace {

Command parse_nvcc(const Strings& words, const OptionsFileReader& read, const VariableReader& read_variable) {
  return parse_call(
      {words, read_variable(kPrependVariable), read_variable(kAppendVariable), read_variable(kCcbinVariable)},
      read);
}

Argument spell_for_nvcc(Meaning meaning, const std::string& text) {
  const Option& option = *std::ranges::find(kOptions, meaning, &Option::meaning);
  if (meaning == Meaning::define) return make_argument(option, quote_definition(text));
  if (meaning == Meaning::host_flag) return make_argument(option, quote_host_word(text));
  if (meaning == Meaning::linker_flag) {
    if (auto word = quote_linker_word(text)) return make_argument(option, std::move(*word));
    return make_argument("compiler-options", cat("-Xlinker,", quote_host_word(text)));
  }
  return make_argument(option, option.arity == Arity::list ? quote_item(text) : text);
}

Language language_for_nvcc(std::string_view name) {
  if (name == ".cu" || name == "cu") return Language::cuda;
  if (name == ".c" || name == ".i" || name == "c") return Language::c;
  constexpr std::string_view kCxx[] = {".cc", ".cpp", ".cxx", ".C", ".c++", ".ii", "c++"};
  return contains(kCxx, name) ? Language::cxx : Language::none;
}

}  // namespace

const Dialect kNvcc{"nvcc", "c", parse_nvcc, print_command, spell_for_nvcc, language_for_nvcc};

}  // namespace shim::inline command
