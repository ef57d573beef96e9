#include "store/lock_file.hpp"
#include "base/error.hpp"
#include "fuzz_target.hpp"

namespace shim {
namespace {

store::Lock lock_in(std::string_view text) { return store::read_lock(fuzz_scratch().write("lock", text)); }

void fuzz_lock_file(std::string_view input) {
  store::Lock lock;
  try {
    lock = lock_in(input);
  } catch (const Error&) {
    return;
  }
  for (const Json& package : lock.packages) CHECK(!contains(store::cache_name(package), '/'));
  const std::string text = store::format_lock(lock);
  CHECK(store::format_lock(lock_in(text)) == text);
}

Strings lock_file_seeds() {
  return {cat(
      R"({"format": 1, "kind": "cuda", "release": "12.8", "libraries": ["cublas"], "packages": [{"name": "a",)",
      R"("version": "1", "build": "h_0", "subdir": "noarch", "file": "a.conda", "size": 5, "sha256": ")",
      std::string(64, 'a'), R"("}]})")};
}

[[maybe_unused]] const bool kLockFileTarget =
    register_fuzz_target("lock_file", {fuzz_lock_file, lock_file_seeds});

}  // namespace
}  // namespace shim
