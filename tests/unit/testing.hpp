#pragma once

#include <doctest/doctest.h>

#include <cstdlib>

#include "base/text.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"

namespace shim {

/// The message of what `action` throws; empty if it returns.
template <class Action>
std::string error_of(Action action) {
  try {
    action();
  } catch (const std::exception& error) {
    return error.what();
  }
  return {};
}

/// A directory that lasts as long as the object.
class Scratch {
 public:
  Scratch() {
    std::string name = fs::temp_directory_path() / "nvcc-shim-test.XXXXXX";
    REQUIRE(mkdtemp(name.data()) != nullptr);
    path_ = os::real_path(name);
  }
  Scratch(const Scratch&) = delete;
  Scratch& operator=(const Scratch&) = delete;
  ~Scratch() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
  }

  const fs::path& path() const { return path_; }

  fs::path write(const fs::path& name, std::string_view content) const {
    fs::path file = path_ / name;
    fs::create_directories(file.parent_path());
    REQUIRE(os::write_atomically(file, content));
    return file;
  }

 private:
  fs::path path_;
};

/// Sets a variable of this process for as long as the object lives.
class TemporaryVariable {
 public:
  TemporaryVariable(const char* name, const std::string& value) {
    const char* earlier = std::getenv(name);
    earlier_[name] = earlier != nullptr ? std::optional<std::string>(earlier) : std::nullopt;
    os::change_environment({{name, value}});
  }
  TemporaryVariable(const TemporaryVariable&) = delete;
  ~TemporaryVariable() { os::change_environment(earlier_); }

 private:
  EnvironmentChanges earlier_;
};

}  // namespace shim

#define CHECK_CONTAINS(text, part)                                    \
  do {                                                                \
    const std::string& whole_text = (text);                           \
    CHECK_MESSAGE(shim::has_substring(whole_text, part), whole_text); \
  } while (false)
