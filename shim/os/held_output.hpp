#pragma once

#include <array>

#include "base/effects.hpp"
#include "os/overflow.hpp"

// What a child prints, held back until it is known whether the user should see it.

namespace shim::os {

/// The strings have the first few mebibytes of each stream, and all of it under `Hold::as_one_text`.
struct Printed {
  std::string output;
  std::string errors;
  Overflow more_output = {};
  Overflow more_errors = {};
};

/// Stderr and then stdout, to look for a failure's cause in. Of what overflowed, it has the end and the first
/// lines that speak of an error.
std::string excerpt(const Printed& printed);

/// Writes each to this process's own stream. Returns false if stdout did not take it.
bool show(const Printed& printed);

/// Throws an Error if the file cannot be written.
void apply_edit(const OutputEdit& edit, Printed& printed);

/// A pipe for each held stream, or a terminal in place of a terminal, so that the child keeps its colours.
class HeldOutput {
 public:
  explicit HeldOutput(Hold hold);

  bool is_ready() const { return is_ready_; }
  /// For the child, before its exec.
  void redirect_this_process() const;
  void close_writers();

  /// To poll; -1 for none.
  std::array<int, 2> readers() const { return {output_.reader.get(), errors_.reader.get()}; }
  void read_available();
  /// What has come of stderr so far.
  std::string_view errors() const { return is_merged_ ? output_.text : errors_.text; }
  Printed take();

 private:
  struct Channel {
    Descriptor reader;
    Descriptor writer;
    std::string text;
    Overflow more;
  };

  void open_pipe(Channel& channel);
  void open_like(int stream, Channel& channel);

  Channel output_;
  Channel errors_;
  Descriptor no_input_;
  bool is_merged_ = false;  ///< all goes through `output_`
  bool is_bounded_ = true;
  bool is_ready_ = true;
};

}  // namespace shim::os
