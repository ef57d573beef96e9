#include "gather/stable_mirror.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "facts/mirror_layout.hpp"
#include "gather/mirror_record.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"

namespace shim::gather {
namespace {

/// This program's path if it lies in a Python environment. Those come and go, and one must not take the nvcc
/// of another's builds with it. Any other installation takes over the mirrors of the last.
fs::path passing_installation() {
  const fs::path program = os::own_executable();
  const bool is_passing = os::path_exists(program.parent_path().parent_path() / "pyvenv.cfg") ||
                          has_substring(program.native(), "/pip-build-env-");
  return is_passing ? program : fs::path();
}

}  // namespace

Setup without_toolkit_layers(Setup setup) {
  std::erase_if(setup.layers, [](const Layer& layer) {
    return layer.kind == Layer::Kind::assignment && layer.text.starts_with("toolkit=");
  });
  return setup;
}

bool is_tuning(const Layer& layer) {
  constexpr std::string_view kKeys[] = {"threads", "memory",    "launcher", "steps",
                                        "quiet",   "intercept", "install"};
  const std::string_view text = layer.text;
  return layer.kind == Layer::Kind::assignment &&
         contains(kKeys, trim(text.substr(0, text.find_first_of(".="))));
}

Setup without_tuning(Setup setup) {
  std::erase_if(setup.layers, is_tuning);
  return setup;
}

fs::path stable_mirror_path(const Setup& setup) {
  return mirrors_directory() / fingerprint(cat(passing_installation(), setup.toolkit.nvcc,
                                               setup.toolkit.is_wrapper ? setup.toolkit.bin : "",
                                               format_mirror_record(lasting_layers(setup))));
}

fs::path mirrors_directory() {
  const auto mirrors = os::plain_directory(os::Storage::state, "mirrors");
  if (!mirrors) throw Error("there is no writable directory for a mirror; set XDG_STATE_HOME to one");
  return os::real_path(*mirrors);
}

Layers lasting_layers(const Setup& setup) { return without_tuning(without_toolkit_layers(setup)).layers; }

bool is_stable_mirror(const fs::path& mirror) {
  struct stat status {};
  return stat((mirror / kDefinesList).c_str(), &status) == 0 && status.st_uid == geteuid() &&
         access((mirror / kRecordDirectory).c_str(), W_OK) == 0;
}

}  // namespace shim::gather
