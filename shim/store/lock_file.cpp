#include "store/lock_file.hpp"

#include <cctype>
#include <cerrno>
#include <cstring>

#include "base/error.hpp"
#include "facts/optional_libraries.hpp"
#include "os/files.hpp"

namespace shim::store {
namespace {

constexpr std::size_t kHashDigits = 64;
constexpr int kDeepestNesting = 4;

/// These become parts of paths and of URLs.
bool is_plain_name(const std::string& name) {
  return !name.empty() && name[0] != '.' && std::ranges::all_of(name, [](unsigned char letter) {
    return std::isalnum(letter) != 0 || contains(std::string_view("._-+"), letter);
  });
}

void check_package(const Json& package) {
  for (const char* key : {"name", "version", "build", "subdir", "file", "sha256"}) {
    if (!is_plain_name(package.at(key))) throw Error(cat("a package has a bad '", key, "'"));
  }
  if (package["sha256"].get<std::string>().size() != kHashDigits) throw Error("a package has a bad 'sha256'");
}

Lock parse_lock(const std::string& text) {
  const Json json = Json::parse(text, [](int depth, Json::parse_event_t, const Json&) {
    if (depth > kDeepestNesting) throw Error("it is nested too deeply");
    return true;
  });
  if (json.at("format") != kFormat)
    throw Error(cat("its format is ", json["format"].dump(), ", which needs a newer nvcc-shim"));
  Lock lock{json.at("kind"), json.at("release"), json.at("libraries").get<Strings>()};
  lock.packages = json.at("packages");
  if ((lock.kind != "cuda" && lock.kind != "gcc") || !is_dotted_number(lock.release) ||
      !parse_version(lock.release))
    throw Error("it names no release of CUDA or GCC");
  if (!lock.packages.is_array() || lock.packages.empty()) throw Error("it lists no packages");
  std::ranges::for_each(lock.libraries, library_named);
  for (const Json& package : lock.packages) check_package(package);
  return lock;
}

}  // namespace

Lock read_lock(const fs::path& file) {
  const auto text = os::read_file(file, mebibytes(1));
  if (!text) throw Error(cat("cannot read ", file, ": ", std::strerror(errno)));
  try {
    return parse_lock(*text);
  } catch (const std::exception& error) {
    throw Error(cat(file, " is not a lock file that can be used: ", error.what()));
  }
}

std::string format_lock(const Lock& lock) {
  return format_json({{"format", kFormat},
                      {"kind", lock.kind},
                      {"release", lock.release},
                      {"libraries", lock.libraries},
                      {"packages", lock.packages}});
}

std::string cache_name(const Json& package) {
  return cat(package.value("name", ""), '-', package.value("version", ""), '-', package.value("build", ""));
}

}  // namespace shim::store
