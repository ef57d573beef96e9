#pragma once

#include "command/work.hpp"
#include "facts/era.hpp"
#include "facts/facts.hpp"
#include "facts/toolkit.hpp"
#include "policy/policy.hpp"
#include "targets/migration.hpp"

namespace shim::inline facts {

enum class Role {
  query,  ///< such as --version
  compile,
  link,
  probe,           ///< a build asks whether something compiles, and must get the true answer
  identification,  ///< the probe whose verbose output CMake reads, to learn about nvcc
  cache_request,   ///< a compiler cache asks for the text that it hashes
  step,
};

/// A cure that a call is to have.
struct WantedCure {
  std::string name;
  Strings met = {};  ///< what failures have named; nothing for one that the policy lists
};

struct OwnFile {
  fs::path path;
  std::string text;
};

/// A program that a build has started, and all that the shim knows about it.
struct Call {
  const Facts* facts;
  Invocation given;              ///< as it came
  fs::path absent_toolkit = {};  ///< the root of the nvcc that the build called, if there is none

  Command command = {};
  Work work = {};
  Role role = Role::query;
  std::optional<Support> narrowed = {};  ///< the toolkit's targets that Clang knows too
  Requests asked = {};                   ///< the targets, before any pass
  std::set<Gpu> named = {};  ///< the virtual architectures among those that the build itself has chosen
  std::string why_unreadable = {};  ///< set if the command means nothing to the shim

  Era era = {};
  /// Filled by facts/own_files.hpp, when they are first needed.
  std::shared_ptr<std::optional<std::vector<OwnFile>>> own_files =
      std::make_shared<std::optional<std::vector<OwnFile>>>();
  std::map<fs::path, fs::path> remade = {};  ///< each file of a link that has a stand-in, and that

  // What earlier attempts have shown.
  bool needs_new_scheduling = false;
  bool needs_later_gpu = false;  ///< than the user's
  std::vector<WantedCure> cures = {};
  bool may_use_cache = true;
  bool may_prune = true;
  bool wants_plain_diagnostics = false;

  // What the passes so far have left besides the command.
  Strings notes = {};       ///< lines for the build's output
  Strings step_edits = {};  ///< to make to nvcc's intermediate files

  const Policy& policy() const { return facts->policy(); }
  const Toolkit& toolkit() const { return facts->toolkit(); }
  const Support& support() const { return narrowed ? *narrowed : toolkit().support; }
  bool is_hip() const;
  bool is_probe() const { return role == Role::probe || role == Role::identification; }
  bool is_under_run() const;
  /// Null unless it is wanted.
  const WantedCure* cure(std::string_view name) const;
};

/// Reads the command, once, and tells what it is for.
Call make_call(const Dialect& dialect, Invocation given, const Facts& facts, fs::path absent_toolkit = {});

/// The same for the words of a call of nvcc.
Call make_nvcc_call(Strings words, const Facts& facts);

/// Whether the build has given this call a policy by a variable, which `run` itself never leaves set.
bool has_policy_of_its_own(const Call& call);

}  // namespace shim::inline facts
