#pragma once

#include <boost/program_options/options_description.hpp>
#include <boost/program_options/value_semantic.hpp>

#include "policy/layers.hpp"

namespace shim::cli {

namespace po = boost::program_options;

/// Thrown once --help has been answered.
struct HelpShown {};

/// The words of one nvcc-shim command. A command declares its options, and then calls `parse`.
class CommandLine {
 public:
  CommandLine(std::string usage, Strings words, Layers layers);

  po::options_description_easy_init add_options() { return options_.add_options(); }

  /// The options that a command declares, for their names and descriptions. It is stopped at `parse`.
  static po::options_description options_of(int (*command)(CommandLine&));

  /// Reads the options, wherever they stand, and returns the other words. Throws an Error or HelpShown.
  Strings parse(std::size_t least, std::size_t most);
  /// For a command whose other words are a command line themselves: the first of them ends the options,
  /// and so does any option that is not ours.
  Strings parse_up_to_command();

  /// From --policy, --toolkit and --set, in order.
  const Layers& layers() const { return layers_; }
  /// The same for a shell, each word followed by a space.
  std::string layer_words() const;
  [[noreturn]] void fail(const std::string& message) const;

 private:
  Strings read(const Strings& words);

  std::string usage_;
  Strings words_;
  Layers layers_;
  po::options_description options_;
  bool only_declares_ = false;
};

}  // namespace shim::cli
