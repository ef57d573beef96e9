// Runs the fused residual add and RMSNorm on the GPU, and checks it against the CPU reference.
#include <cstdio>
#include <exception>

#include "fused/norm.hpp"
#include "support/device.hpp"

namespace {

using namespace fused;
using namespace fused::support;
using T = __nv_bfloat16;

constexpr std::size_t kRows = 512;
constexpr std::size_t kWidth = 4096;

Comparison run_and_compare() {
  const Values x = uniform(kFormat<T>, kRows * kWidth);
  const Values residual = uniform(kFormat<T>, x.size());
  const Values weight = uniform(kFormat<T>, kWidth);
  const DeviceArray<T> device_x(x), device_residual(residual), device_weight(weight), y(x.size());

  RmsNormForward<T> args;
  args.rows = kRows;
  args.width = kWidth;
  args.x = device_x.data();
  args.weight = device_weight.data();
  args.y = y.data();
  args.residual = args.sum = device_residual.data();
  throw_if_failed(rms_norm_forward(args, nullptr));

  Values sum = x;
  for (std::size_t i = 0; i < sum.size(); ++i) sum[i] += residual[i];
  const auto expected =
      reference::norm_forward(reference::Norm::rms, kFormat<T>.round(sum), weight, {}, args.epsilon);
  return compare(kFormat<T>, y.read(), expected.y);
}

}  // namespace

int main() try {
  if (const auto reason = why_no_gpu()) {
    std::printf("rmsnorm_demo: not run, because there is no usable GPU (%s)\n", reason->c_str());
    return kSkipped;
  }
  cudaDeviceProp gpu{};
  throw_if_failed(cudaGetDeviceProperties(&gpu, 0));
  std::printf("Residual add + RMSNorm, %zu x %zu bf16, on %s (sm_%d%d)\n", kRows, kWidth, gpu.name, gpu.major,
              gpu.minor);
  const Comparison result = run_and_compare();
  if (!result.agrees) {
    std::printf("WRONG: %s\n", result.detail.c_str());
    return 1;
  }
  std::printf("Every element is within bf16 rounding of the double-precision CPU reference.\n");
  return 0;
} catch (const std::exception& error) {
  std::fprintf(stderr, "rmsnorm_demo: %s\n", error.what());
  return 1;
}
