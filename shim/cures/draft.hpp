#pragma once

#include "facts/call.hpp"
#include "facts/change.hpp"

namespace shim::cures {

/// The change that one cure is making to a call.
class Draft {
 public:
  Draft(const Call& call, std::string cure, Change label)
      : call_(call), cure_(std::move(cure)), change_(std::move(label)) {}

  const Call& call() const { return call_; }
  const Command& command() const { return call_.command; }
  const std::string& cure() const { return cure_; }
  Change& change() { return change_; }

  void add(Meaning meaning, const std::string& text) {
    change_.additions.push_back(command().spell(meaning, text));
  }
  /// Asks for one of cures/step_edits.hpp, if the call has CUDA to compile.
  void edit_steps(const std::string& edit);
  /// Before the first argument that `is_rival`, or else at the end.
  void put_before(const std::function<bool(const Argument&)>& is_rival, Argument argument);
  /// Before the first of its kind.
  void put_first(Meaning meaning, const std::string& text);
  /// What will stand for the argument at `index`; at first, itself.
  Arguments& replacement_of(std::size_t index);

  /// Places the files in an overlay, and returns its directory. Throws an Error if there is no room for one.
  fs::path lay_out(PlannedFiles files);

  Change finish() &&;

 private:
  const Call& call_;
  std::string cure_;
  Change change_;
  std::map<std::size_t, Arguments> replacements_;
};

}  // namespace shim::cures
