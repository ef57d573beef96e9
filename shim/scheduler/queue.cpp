#include "scheduler/queue.hpp"

#include <fcntl.h>
#include <linux/futex.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <thread>

#include "os/directories.hpp"

namespace shim::scheduler {
namespace {

using namespace std::chrono_literals;

constexpr const char* kQueueName = "queue.3";  // the number is the version of Row
static_assert(std::is_trivially_copyable_v<Row> && sizeof(Row) == 264);

constexpr std::size_t kMostRows = 16384;  // lock n, on the file's byte n, stands for row n
constexpr std::size_t kSlackRows = 32;

/// The time of the last decision comes before the rows.
off_t offset_of(std::size_t row, std::size_t part = 0) {
  return static_cast<off_t>(sizeof(Duration) + row * sizeof(Row) + part);
}

template <class Value>
bool write_at(const os::Descriptor& file, off_t offset, const Value& value) {
  return pwrite(file.get(), &value, sizeof value, offset) == sizeof value;
}

template <class Value>
Value read_at(const os::Descriptor& file, off_t offset) {
  Value value{};
  return pread(file.get(), &value, sizeof value, offset) == sizeof value ? value : Value{};
}

struct flock byte_lock(int type, off_t byte) {
  struct flock lock {};
  lock.l_type = static_cast<short>(type);
  lock.l_start = byte;
  lock.l_len = 1;
  return lock;
}

bool set_lock(int file, int type, off_t byte) {
  const auto lock = byte_lock(type, byte);
  return fcntl(file, F_OFD_SETLK, &lock) == 0;
}

bool was_taken() { return errno == EAGAIN || errno == EACCES; }

/// Waits on, or wakes by, a word of the file. Only the kernel touches the mapping, and so a file that has
/// been cut short gives an error and no SIGBUS.
bool futex_in(const os::Descriptor& file, off_t offset, int operation, int value, const timespec* timeout) {
  const auto size = static_cast<std::size_t>(offset) + sizeof(std::uint32_t);
  void* const start = mmap(nullptr, size, PROT_READ, MAP_SHARED, file.get(), 0);
  if (start == MAP_FAILED) return false;
  const bool has_worked =
      syscall(SYS_futex, static_cast<char*>(start) + offset, operation, value, timeout) >= 0 ||
      errno == ETIMEDOUT || errno == EAGAIN || errno == EINTR;
  munmap(start, size);
  return has_worked;
}

}  // namespace

std::optional<Queue> Queue::open(const fs::path& directory) {
  os::Descriptor file = os::open_private_file(directory / kQueueName, O_RDWR | O_CREAT);
  return file ? std::optional(Queue(std::move(file))) : std::nullopt;
}

std::vector<Row> Queue::read() const {
  const auto size = static_cast<std::size_t>(std::max<off_t>(lseek(file_.get(), 0, SEEK_END), 0));
  std::vector<Row> rows(std::min(size / sizeof(Row), kMostRows));
  const ssize_t count = pread(file_.get(), rows.data(), rows.size() * sizeof(Row), offset_of(0));
  rows.resize(static_cast<std::size_t>(std::max<ssize_t>(count, 0)) / sizeof(Row));
  return rows;
}

std::optional<std::size_t> Queue::take_row(const std::vector<Row>& rows) const {
  for (std::size_t row = 0; row < kMostRows; ++row) {
    if (row < rows.size() && rows[row].entry.pool != 0) continue;
    if (set_lock(file_.get(), F_WRLCK, static_cast<off_t>(row))) return row;
    if (!was_taken()) break;
  }
  return std::nullopt;
}

bool Queue::is_held_by_another(std::size_t row) const {
  auto lock = byte_lock(F_WRLCK, static_cast<off_t>(row));
  return fcntl(file_.get(), F_OFD_GETLK, &lock) == 0 && lock.l_type != F_UNLCK;
}

void Queue::trim(const std::vector<Row>& rows) const {
  std::size_t count = rows.size();
  while (count > 0 && rows[count - 1].entry.pool == 0) --count;
  if (rows.size() - count > kSlackRows) std::ignore = ftruncate(file_.get(), offset_of(count));
}

bool Queue::write(std::size_t row, const Row& content) const {
  return write_at(file_, offset_of(row), content);
}

void Queue::write(std::size_t row, const Entry& entry) const {
  write_at(file_, offset_of(row, offsetof(Row, entry)), entry);
}

void Queue::write(std::size_t row, const Tally& tally) const {
  write_at(file_, offset_of(row, offsetof(Row, tally)), tally);
}

void Queue::admit(std::size_t row) const {
  const off_t word = offset_of(row, offsetof(Row, is_admitted));
  write_at(file_, word, std::uint32_t{1});
  futex_in(file_, word, FUTEX_WAKE, 1, nullptr);
}

bool Queue::await_admission(std::size_t row, Duration timeout) const {
  const off_t word = offset_of(row, offsetof(Row, is_admitted));
  const timespec limit{timeout / 1s, timeout % 1s / 1ns};
  if (!futex_in(file_, word, FUTEX_WAIT, 0, &limit)) std::this_thread::sleep_for(50ms);
  // A row that has been cut off could never be admitted.
  std::uint32_t is_admitted = 0;
  return pread(file_.get(), &is_admitted, sizeof is_admitted, word) != sizeof is_admitted || is_admitted != 0;
}

Duration Queue::last_decision() const { return read_at<Duration>(file_, 0); }

void Queue::note_decision(Duration now) const { write_at(file_, 0, now); }

Queue::Turn::Turn(const Queue& queue) : file_(queue.file_.get()) {
  // Each second has its own lock. Two that decide across the change can at worst start one step too many.
  for (Duration pause = 20us;; pause = std::min<Duration>(pause * 2, 20ms)) {
    byte_ = static_cast<off_t>(kMostRows) + uptime() / 1s;
    if (set_lock(file_, F_WRLCK, byte_) || !was_taken()) return;
    std::this_thread::sleep_for(pause);
  }
}

Queue::Turn::~Turn() { set_lock(file_, F_UNLCK, byte_); }

}  // namespace shim::scheduler
