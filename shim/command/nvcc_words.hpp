#pragma once

#include <stdexcept>

#include "base/text.hpp"

// How nvcc cuts text into words and list items, and how to write text that survives it.

namespace shim::inline command {

/// The shim cannot make sense of a call, which therefore goes to nvcc unchanged.
class Unparsable : public std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// nvcc cannot make sense of the call either, and its own message would hide why.
class Misencoded : public Unparsable {
  using Unparsable::Unparsable;
};

/// Throws Unparsable past the limit on the words of a call, or the items of a list.
void check_word_count(std::size_t count);

/// The words of NVCC_PREPEND_FLAGS or NVCC_APPEND_FLAGS. Quotes group words, and stay in them.
Strings split_flags_variable(std::string_view text);

/// The words of an options file, as they would be spelled on the command line.
Strings split_options_file(std::string_view text);
/// The inverse, for words that `split_options_file` returned.
std::string join_options_file(const Strings& words);

/// The items of a list value, cut at commas that are neither quoted nor escaped. Each keeps its spelling.
std::vector<std::string_view> split_list(std::string_view value);
/// What a list item stands for.
std::string unquote_item(std::string_view item);

/// The value of --options-file is a list too, but one in which a backslash is no escape.
Strings split_options_file_paths(std::string_view value);
std::string quote_options_file_path(std::string_view path);

/// A list item that stands for `text`.
std::string quote_item(std::string_view text);
/// The value of -D that defines exactly `definition`, after nvcc and its shell have both read it.
std::string quote_definition(std::string_view definition);
/// The value of -Xcompiler that hands the host compiler exactly `word`.
std::string quote_host_word(std::string_view word);
/// The value of -Xlinker that hands the linker exactly `word`. None can hold a comma, quote or newline.
std::optional<std::string> quote_linker_word(std::string_view word);

}  // namespace shim::inline command
