#pragma once

#include "base/path.hpp"
#include "policy/document.hpp"
#include "policy/policy.hpp"

namespace shim::inline policy {

/// One source of policy. Its text does not depend on the working directory, so a mirror can record it.
struct Layer {
  enum class Kind { optional_file, file_or_preset, assignment };

  Kind kind;
  std::string text;    ///< a path, a preset's name, or KEY=VALUE
  std::string origin;  ///< who asked for it: "--policy", "NVCC_SHIM_THREADS"
  /// A directory of copies, by `copy_name`, that stand in for files which are gone.
  fs::path copies = {};
};

using Layers = std::vector<Layer>;

/// A pipe is read here, and the layer names a file with what it gave. Throws an Error.
Layer policy_layer(const std::string& file_or_preset, std::string origin);
Layer assignment_layer(const std::string& assignment, std::string origin);

/// The system's policy file and the user's.
Layers configuration_layers();

std::string copy_name(const fs::path& file);

/// The built-in defaults, with each layer laid over them in turn. Throws an Error.
Policy load_policy(const Layers& layers, DocumentReader read_document = parse_document);

}  // namespace shim::inline policy
