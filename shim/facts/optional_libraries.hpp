#pragma once

#include <span>

#include "base/text.hpp"

namespace shim::inline facts {

/// A part of CUDA that a toolkit gets only when it is asked for.
struct Library {
  std::string_view name;
  std::string_view package;
  int megabytes;             ///< a rough size of the download, to say before anything is fetched
  std::string_view headers;  ///< patterns; the first is a file by which it is known to be there
  std::string_view links;    ///< what follows -l
};

std::span<const Library> optional_libraries();
/// Throws an Error that lists the names.
const Library& library_named(std::string_view name);
/// The one that has what `-lNAME` asks for; null if none has.
const Library* library_linked_as(const std::string& name);

}  // namespace shim::inline facts
