#include "prune/origin.hpp"

#include "base/text.hpp"
#include "base/tokens.hpp"

namespace shim::prune {
namespace {

/// The path as far as the name of the installed Python package that it lies in, if there is one.
std::string_view python_package(std::string_view path) {
  for (const std::string_view directory : {"/site-packages/", "/dist-packages/"}) {
    if (const std::size_t at = path.rfind(directory); at != std::string_view::npos)
      return path.substr(0, path.find('/', at + directory.size()));
  }
  return {};
}

}  // namespace

void Origin::follow(std::string_view marker) {
  const auto path = file_in_line_marker(marker);
  if (!path) return;
  if (main_file_.empty()) main_file_ = *path;
  const std::string_view flags = marker.substr(marker.rfind('"') + 1);
  if (flags.starts_with(" 1")) files_.push_back(classify(*path, has_substring(flags, " 3")));
  if (flags.starts_with(" 2") && !files_.empty()) files_.pop_back();
}

Origin::File Origin::classify(std::string_view path, bool is_system_header) {
  constexpr std::string_view kPrelude = "cuda_runtime.h";
  if (is_in(File::prelude)) return File::prelude;
  if (toolkit_.empty() && path.ends_with(kPrelude)) {
    toolkit_ = path.substr(0, path.size() - kPrelude.size());
    return File::prelude;
  }
  // Debian's toolkit has no directory of its own, and GCC names CCCL by its real path.
  const bool is_in_toolkit = !toolkit_.empty() && toolkit_ != "/usr/include/" && path.starts_with(toolkit_);
  if (is_in_toolkit || (is_system_header && has_substring(path, "/cccl/"))) return File::toolkit;
  if (is_system_header) return File::library;
  // Older releases of PyTorch name their headers with -I.
  const std::string_view package = python_package(path);
  return package.empty() || package == python_package(main_file_) ? File::own : File::library;
}

}  // namespace shim::prune
