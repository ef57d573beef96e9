#include "scheduler/history.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <array>

#include "base/digest.hpp"
#include "os/directories.hpp"

namespace shim::scheduler {
namespace {

constexpr const char* kHistoryName = "history.2";  // the number is the version of Record
constexpr std::uint64_t kBuckets = 16384;

struct Record {
  std::uint64_t key = 0;
  std::uint64_t check = 0;
  Profile profile;

  std::uint64_t checksum() const {
    return fingerprint_number({reinterpret_cast<const char*>(&profile), sizeof profile});
  }
  bool is_for(std::uint64_t wanted) const { return key == wanted && check == checksum(); }
};
static_assert(std::has_unique_object_representations_v<Record> && sizeof(Record) == 72);

/// The newest entry comes first.
using Bucket = std::array<Record, 4>;

off_t bucket_offset(std::uint64_t key) { return static_cast<off_t>(key % kBuckets * sizeof(Bucket)); }

Bucket read_bucket(int file, std::uint64_t key) {
  Bucket bucket;
  return pread(file, bucket.data(), sizeof bucket, bucket_offset(key)) < 0 ? Bucket() : bucket;
}

std::string portable_name(const std::string& source) {
  std::error_code no_working_directory;
  const fs::path path = fs::absolute(source, no_working_directory).lexically_normal();
  return path.parent_path().filename() / path.filename();
}

}  // namespace

History::History(const std::optional<fs::path>& directory, const Strings& sources, const fs::path& output) {
  if (directory) file_ = os::open_private_file(*directory / kHistoryName, O_RDWR | O_CREAT);
  const std::string name = join(sources, "\n", portable_name);
  keys_[0] = fingerprint_number(cat(name, '\0', output.filename()));
  keys_[1] = fingerprint_number(name);
}

Profile History::recall() const {
  for (const std::uint64_t key : keys_) {
    for (const Record& entry : read_bucket(file_.get(), key)) {
      if (entry.is_for(key)) return entry.profile;
    }
  }
  return {};
}

void History::remember(const Profile& profile) const {
  Record newest{0, 0, profile};
  newest.check = newest.checksum();
  for (const std::uint64_t key : keys_) {
    Bucket bucket = read_bucket(file_.get(), key);
    auto* const replaced = std::find_if(bucket.begin(), bucket.end() - 1,
                                        [key](const Record& entry) { return entry.key == key; });
    std::rotate(bucket.begin(), replaced, replaced + 1);
    bucket[0] = newest;
    bucket[0].key = key;
    if (pwrite(file_.get(), bucket.data(), sizeof bucket, bucket_offset(key)) < 0) return;
  }
}

}  // namespace shim::scheduler
