#include "support/device.hpp"

#include <algorithm>
#include <stdexcept>

namespace fused::support {

std::optional<std::string> why_no_gpu() {
  int devices = 0;
  const cudaError_t error = cudaGetDeviceCount(&devices);
  if (error != cudaSuccess) return cudaGetErrorString(error);
  if (devices == 0) return "no CUDA device";
  return std::nullopt;
}

void throw_if_failed(cudaError_t error) {
  if (error != cudaSuccess) throw std::runtime_error(cudaGetErrorString(error));
}

void throw_if_failed(const Status& status) {
  if (!status.ok()) throw std::runtime_error(status.message);
}

DeviceBuffer::DeviceBuffer(const Format& format, std::size_t count, Placement placement)
    : format_(&format), count_(count), repeats_(placement.repeats) {
  if (count == 0) return;
  const std::size_t size = (placement.offset + count * repeats_) * format.bytes;
  void* memory = nullptr;
  throw_if_failed(cudaMalloc(&memory, size));
  allocation_.reset(memory);
  throw_if_failed(cudaMemset(memory, 0xff, size));
  start_ = static_cast<char*>(memory) + placement.offset * format.bytes;
}

DeviceBuffer::DeviceBuffer(const Format& format, const Values& values, Placement placement)
    : DeviceBuffer(format, values.size(), placement) {
  if (values.empty()) return;
  std::vector<char> encoded(count_ * format.bytes);
  for (std::size_t i = 0; i < count_; ++i) format.encode(values[i], &encoded[i * format.bytes]);
  throw_if_failed(cudaMemcpy(start_, encoded.data(), encoded.size(), cudaMemcpyHostToDevice));
  const std::size_t size = encoded.size() * repeats_;
  for (std::size_t filled = encoded.size(); filled < size; filled *= 2) {
    throw_if_failed(
        cudaMemcpy(start_ + filled, start_, std::min(filled, size - filled), cudaMemcpyDeviceToDevice));
  }
}

Values DeviceBuffer::read() const {
  throw_if_failed(cudaDeviceSynchronize());
  if (count_ == 0) return {};
  const auto download = [&](std::size_t repeat) {
    std::vector<char> copy(count_ * format_->bytes);
    throw_if_failed(
        cudaMemcpy(copy.data(), start_ + repeat * copy.size(), copy.size(), cudaMemcpyDeviceToHost));
    return copy;
  };
  const std::vector<char> encoded = download(repeats_ - 1);
  if (repeats_ > 1 && (download(0) != encoded || download(repeats_ / 2) != encoded)) {
    throw std::runtime_error("repeats of the same input gave different outputs");
  }
  Values values(count_);
  for (std::size_t i = 0; i < count_; ++i) values[i] = format_->decode(&encoded[i * format_->bytes]);
  return values;
}

}  // namespace fused::support
