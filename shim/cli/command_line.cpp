#include "cli/command_line.hpp"

#include <boost/program_options/parsers.hpp>
#include <boost/program_options/variables_map.hpp>
#include <sstream>

#include "base/error.hpp"
#include "base/quoting.hpp"
#include "os/terminal.hpp"

namespace shim::cli {

CommandLine::CommandLine(std::string usage, Strings words, Layers layers)
    : usage_(std::move(usage)),
      words_(std::move(words)),
      layers_(std::move(layers)),
      options_("Options", 100) {
  add_options()("policy", po::value<Strings>()->value_name("FILE|PRESET"),
                "lay a policy over the configured ones");
  add_options()("toolkit", po::value<Strings>()->value_name("PATH|RELEASE"),
                "a CUDA toolkit's root or nvcc, or a release such as 12.8");
  add_options()("set", po::value<Strings>()->value_name("KEY=VALUE"),
                "set one key, such as targets.only=8.6");
  add_options()("help,h", "show this help");
}

po::options_description CommandLine::options_of(int (*command)(CommandLine&)) {
  CommandLine line("", {}, {});
  line.only_declares_ = true;
  try {
    command(line);
  } catch (const HelpShown&) {
    return line.options_;
  }
  throw Error("a command did not parse its words");
}

Strings CommandLine::parse(std::size_t least, std::size_t most) {
  Strings operands = read(words_);
  if (operands.size() < least) fail("an argument is missing");
  if (operands.size() > most) fail(cat("unexpected argument '", operands[most], "'"));
  return operands;
}

Strings CommandLine::parse_up_to_command() {
  auto end = words_.begin();
  while (end != words_.end() && end->starts_with('-') && *end != "--") {
    const std::string name = *end == "-h" ? "help" : std::string(text_after(*end, "--", "="));
    const po::option_description* option = name.empty() ? nullptr : options_.find_nothrow(name, false);
    if (option == nullptr) break;
    const bool takes_next = option->semantic()->min_tokens() > 0 && !contains(*end, '=');
    end += takes_next && end + 1 != words_.end() ? 2 : 1;
  }
  read({words_.begin(), end});
  return {end + (end != words_.end() && *end == "--" ? 1 : 0), words_.end()};
}

std::string CommandLine::layer_words() const {
  return join(layers_, "", [](const Layer& layer) {
    return cat(layer.kind == Layer::Kind::assignment ? "--set " : "--policy ", shell_quote(layer.text), ' ');
  });
}

void CommandLine::fail(const std::string& message) const {
  throw Error(cat(message, "\n", usage_.substr(0, usage_.find('\n'))));
}

Strings CommandLine::read(const Strings& words) {
  if (only_declares_) throw HelpShown();
  namespace style = po::command_line_style;
  Strings operands;
  try {
    // No guessing: an abbreviation that works today could be ambiguous in the next release.
    const po::parsed_options parsed = po::command_line_parser(words)
                                          .options(options_)
                                          .style(style::default_style & ~style::allow_guessing)
                                          .run();
    for (const po::option& option : parsed.options) {
      if (option.position_key >= 0) operands.push_back(option.value.at(0));
      if (option.string_key == "policy") layers_.push_back(policy_layer(option.value.at(0), "--policy"));
      if (option.string_key == "toolkit")
        layers_.push_back(assignment_layer("toolkit=" + option.value.at(0), "--toolkit"));
      if (option.string_key == "set") layers_.push_back(assignment_layer(option.value.at(0), "--set"));
    }
    po::variables_map values;
    po::store(parsed, values);
    if (values.count("help") != 0) {
      std::ostringstream help;
      help << usage_ << "\n\n" << options_;
      os::print(help.str());
      throw HelpShown();
    }
    po::notify(values);
  } catch (const po::error& error) {
    fail(error.what());
  }
  return operands;
}

}  // namespace shim::cli
