#include "cures/foresight.hpp"

#include <array>

#include "base/tokens.hpp"
#include "facts/libraries.hpp"
#include "facts/own_files.hpp"

namespace shim::cures {
namespace {

/// What the code outside any #if does with PyTorch's removed macros.
class Uses {
 public:
  explicit Uses(std::string_view source) {
    Tokens tokens(source);
    for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
      if (token.starts_with('#')) {
        read_directive(token.substr(1));
      } else if (depth_ == 0) {
        read_code(token);
      }
    }
  }

  bool checks() const { return checks_; }
  bool dispatches_on_type() const { return dispatches_on_type_; }

 private:
  void read_directive(std::string_view line) {
    Tokens tokens(line);
    const std::string_view directive = tokens.next();
    if (directive.starts_with("if")) ++depth_;
    if (directive == "endif") --depth_;
    if (directive != "define" && directive != "undef") return;
    const std::string_view name = tokens.next();
    checking_macros_.erase(name);
    for (std::string_view token = tokens.next(); depth_ == 0 && !token.empty(); token = tokens.next()) {
      if (checking_macros_.contains(token)) checking_macros_.insert(name);
    }
  }

  void read_code(std::string_view token) {
    checks_ |= token == "(" && checking_macros_.contains(latest_.back());
    if (token.starts_with("AT_DISPATCH_")) is_in_dispatch_ = true;
    // The name of the operation follows the type.
    if (token.starts_with('"') || token == ";" || token == "{") is_in_dispatch_ = false;
    constexpr std::array<std::string_view, 4> kType = {".", "type", "(", ")"};
    dispatches_on_type_ |= is_in_dispatch_ && token == "," && latest_ == kType;
    latest_ = {latest_[1], latest_[2], latest_[3], token};
  }

  int depth_ = 0;
  std::set<std::string_view> checking_macros_ = {"AT_CHECK"};
  std::array<std::string_view, 4> latest_;
  bool is_in_dispatch_ = false;
  bool checks_ = false;
  bool dispatches_on_type_ = false;
};

/// Whether the project may have ported the name itself.
bool defines(const Call& call, std::string_view macro) {
  return own_files_mention(call, cat("define ", macro)) ||
         std::ranges::any_of(call.command.arguments, [macro](const Argument& argument) {
           return argument.is(Meaning::define) && has_substring(argument.value, macro);
         });
}

bool dispatch_takes_type(const Call& call) {
  const auto overloads = [&call](const SearchEntry& entry) {
    const auto header = call.facts->text_of(entry.path / "ATen/Dispatch.h");
    return header && has_substring(*header, "DeprecatedTypeProperties");
  };
  return own_files_mention(call, "DeprecatedTypeProperties") || defines(call, "AT_DISPATCH_") ||
         std::ranges::any_of(include_path(call.command), overloads);
}

}  // namespace

Remedies foresee(const Call& call) {
  if (call.work.cxx_sources != 1 || !call.work.includes(Phase::compile) || own_files(call).empty()) return {};
  const Uses uses(own_files(call).front().text);
  std::string errors;
  if (uses.checks() && !defines(call, "AT_CHECK"))
    errors += "source:1:1: error: 'AT_CHECK' was not declared in this scope\n";
  if (uses.dispatches_on_type() && !dispatch_takes_type(call))
    errors += "source:1:1: error: cannot convert 'const at::DeprecatedTypeProperties' to 'c10::ScalarType'\n";
  return errors.empty() ? Remedies() : diagnose(errors, call);
}

}  // namespace shim::cures
