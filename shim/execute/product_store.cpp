#include "execute/product_store.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "hook/protocol.hpp"
#include "os/directories.hpp"
#include "project/upkeep.hpp"

namespace shim::execute {
namespace {

constexpr const char* kProducts = "products";
constexpr const char* kPlaces = "old-projects";
constexpr const char* kStandIns = "stand-ins";

constexpr ByteSize kMostForRecords = mebibytes(256);
constexpr ByteSize kMostForStandIns = mebibytes(4096);
constexpr off_t kMostForOneKey = 256 << 10;

std::optional<fs::path> stored_path(const char* kind, const std::string& name) {
  const auto directory = os::plain_directory(os::Storage::state, kind);
  return directory ? std::optional(*directory / name) : std::nullopt;
}

os::Descriptor open_stored(const char* kind, const std::string& name, int flags) {
  const auto path = stored_path(kind, name);
  if (!path || !os::make_private_directories(path->parent_path())) return os::Descriptor();
  return os::open_private_file(*path, flags | O_CREAT);
}

std::uint64_t room_taken(const fs::path& path) {
  constexpr std::uint64_t kBlock = 512;
  struct stat status {};
  if (lstat(path.c_str(), &status) != 0) return 0;
  std::uint64_t bytes = static_cast<std::uint64_t>(status.st_blocks) * kBlock;
  for (const fs::path& entry : S_ISDIR(status.st_mode) ? os::list_directory(path) : std::vector<fs::path>())
    bytes += room_taken(entry);
  return bytes;
}

/// Keeps the entries that were used last, as many as fit.
void trim_directory(const std::optional<fs::path>& directory, ByteSize limit) {
  std::multimap<fs::file_time_type, fs::path, std::greater<>> entries;
  std::error_code gone;
  for (fs::path& entry : directory ? os::list_directory(*directory) : std::vector<fs::path>())
    entries.emplace(fs::last_write_time(entry, gone), entry);
  const auto oldest = fs::file_time_type::clock::now() - project::kUnusedLasts;
  std::uint64_t bytes = 0;
  for (const auto& [time, entry] : entries) {
    bytes += room_taken(entry);
    if (time < oldest || bytes > limit.bytes) fs::remove_all(entry, gone);
  }
}

void prune_hourly() {
  const auto mark = stored_path(kProducts, "pruned");
  std::error_code absent;
  if (!mark || fs::last_write_time(*mark, absent) > fs::file_time_type::clock::now() - std::chrono::hours(1))
    return;
  if (const os::Descriptor file = open_stored(kProducts, "pruned", O_WRONLY);
      !file || futimens(file.get(), nullptr) != 0)
    return;
  trim_directory(stored_path(kProducts, ""), kMostForRecords);
  trim_directory(stored_path(kPlaces, ""), kMostForRecords);
  trim_directory(stand_in_directory(), kMostForStandIns);
}

/// True too for a call that has left no file.
bool record_product(plan::Product product, const Facts& facts) {
  const auto status = facts.status_of(product.output);
  if (!status || !status->is_plain || status->size.bytes == 0) return true;
  product.made = status->modified;
  product.sources_digest = digest_of_sources(product);
  try {
    return store_product(product.kind == plan::Product::Kind::shared_library
                             ? key_of_library(os::real_path(product.output), *status)
                             : key_of_object(os::MappedFile(product.output).bytes()),
                         product);
  } catch (const Error&) {
    return false;
  }
}

}  // namespace

void record_products(const Call& call, const passes::Rewrite& rewrite) {
  const std::vector<plan::Product> products = plan::products_of(call, rewrite);
  bool is_stored = true;
  for (const plan::Product& product : products) is_stored &= record_product(product, *call.facts);
  if (!products.empty()) prune_hourly();
  // A compiler cache that has asked may answer by itself, with an object that has a record from before.
  const bool is_for_link = !products.empty() || call.role == Role::cache_request;
  if (!is_for_link || (rewrite.era.empty() && call.policy().defines.empty())) return;
  if (!call.facts->variable(kEraVariable).empty()) return;
  std::set<std::string> places = {os::real_path("."), call.facts->variable(hook::kRunVariable)};
  for (const plan::Product& product : products) places.insert(os::real_path(product.output).parent_path());
  for (const std::string& place : places) is_stored &= place.empty() || flag_place(place);
  if (is_stored || (!rewrite.era.release && rewrite.era.cures.empty())) return;
  for (const plan::Product& product : products) {
    if (os::is_plain_file(product.output)) unlink(product.output.c_str());
  }
  throw Error(
      "cannot record the era of this file for its link; make room in the state directory, or set "
      "XDG_STATE_HOME");
}

std::string key_of_object(std::string_view content) { return digest(content); }

std::string key_of_library(const fs::path& path, const FileStatus& status) {
  return digest(cat(path, '\0', status.size.bytes, '\0', status.modified.count()));
}

bool store_product(const std::string& key, const plan::Product& product) {
  const os::Descriptor file = open_stored(kProducts, key, O_WRONLY | O_APPEND);
  if (!file || (lseek(file.get(), 0, SEEK_END) > kMostForOneKey && ftruncate(file.get(), 0) != 0))
    return false;
  return os::write_all(file.get(), plan::format_product(product));
}

std::optional<plan::Product> find_product(const std::string& key, const fs::path& found_at) {
  const auto file = stored_path(kProducts, key);
  if (!file || utimensat(AT_FDCWD, file->c_str(), nullptr, 0) != 0) return std::nullopt;
  const fs::path path = os::real_path(found_at);
  std::optional<plan::Product> nearest;
  std::ptrdiff_t longest = 0;
  for (plan::Product& product : plan::parse_products(os::read_file(*file).value_or(""))) {
    const fs::path made = (product.directory / product.output).lexically_normal();
    const auto shared = std::distance(path.begin(), std::ranges::mismatch(path, made).in1);
    if (shared < longest) continue;
    longest = shared;
    nearest = std::move(product);
  }
  return nearest;
}

std::string digest_of_sources(const plan::Product& product) {
  return digest(join(product.sources, " ", [&product](const std::string& source) {
    const fs::path path = product.directory / source;
    return digest(os::is_plain_file(path) ? os::read_file(path).value_or("") : "");
  }));
}

bool flag_place(const std::string& place) {
  const os::Descriptor file = open_stored(kPlaces, digest(place), O_WRONLY);
  return file && futimens(file.get(), nullptr) == 0;
}

bool has_flagged_places() { return os::is_folder(stored_path(kPlaces, "").value_or("")); }

bool is_flagged(const std::string& place) {
  return os::path_exists(stored_path(kPlaces, digest(place)).value_or(""));
}

std::optional<fs::path> stand_in_directory() { return os::plain_directory(os::Storage::state, kStandIns); }

}  // namespace shim::execute
