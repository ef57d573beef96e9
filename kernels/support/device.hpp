// Arrays on the GPU, filled from and read back as doubles. Failures throw.
#pragma once

#include <memory>
#include <optional>
#include <string>

#include "support/values.hpp"

namespace fused::support {

// The exit status that CTest and Automake read as "skipped".
constexpr int kSkipped = 77;

// Why there is no GPU to run on, if there is none.
std::optional<std::string> why_no_gpu();

void throw_if_failed(cudaError_t error);
void throw_if_failed(const Status& status);

struct Placement {
  std::size_t offset = 0;   // Elements by which to miss the allocation's alignment.
  std::size_t repeats = 1;  // Copies of the contents, end to end: a huge array with a small reference.
};

class DeviceBuffer {
 public:
  // Filled with NaNs, so that an element that nothing wrote cannot pass for a result.
  DeviceBuffer(const Format& format, std::size_t count, Placement placement);
  DeviceBuffer(const Format& format, const Values& values, Placement placement);

  // Waits for the GPU. With repeats, also checks that the first, middle and last have the same bits.
  [[nodiscard]] Values read() const;

 protected:
  [[nodiscard]] char* bytes() const { return start_; }

 private:
  const Format* format_;
  std::size_t count_;
  std::size_t repeats_;
  std::unique_ptr<void, cudaError_t (*)(void*)> allocation_{nullptr, cudaFree};
  char* start_ = nullptr;  // Null if the array is empty.
};

template <typename T>
class DeviceArray : public DeviceBuffer {
 public:
  explicit DeviceArray(std::size_t count, Placement placement = {})
      : DeviceBuffer(kFormat<T>, count, placement) {}
  explicit DeviceArray(const Values& values, Placement placement = {})
      : DeviceBuffer(kFormat<T>, values, placement) {}

  [[nodiscard]] T* data() const { return reinterpret_cast<T*>(bytes()); }
};

class Scratch {
 public:
  explicit Scratch(std::size_t bytes) : memory_(bytes), bytes_(bytes) {}

  [[nodiscard]] Workspace workspace() const { return {memory_.data(), bytes_}; }

 private:
  DeviceArray<std::uint8_t> memory_;
  std::size_t bytes_;
};

}  // namespace fused::support
