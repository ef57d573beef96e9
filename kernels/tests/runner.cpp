// The tests' main. It exits with 77, "skipped", where the GPU that they need is missing.
//   (no option)  the GPU tests
//   --huge       those with more than 2^31 elements
//   --host       tests that need no GPU; any GPU is hidden from them
#define DOCTEST_CONFIG_IMPLEMENT
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include "checks.hpp"

namespace fused::test {

void check_close(const char* what, const Format& format, const Values& actual, const Values& expected,
                 double terms) {
  const Comparison result = compare(format, actual, expected, terms);
  CHECK_MESSAGE(result.agrees, std::string(what), ": ", result.detail);
}

void run_captured(const std::function<Status(cudaStream_t)>& operation) {
  static const auto stream = [] {
    cudaStream_t created = nullptr;
    throw_if_failed(cudaStreamCreate(&created));
    return created;
  }();
  cudaGraph_t graph = nullptr;
  throw_if_failed(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
  const Status status = operation(stream);
  const cudaError_t captured = cudaStreamEndCapture(stream, &graph);
  throw_if_failed(status);
  throw_if_failed(captured);

  cudaGraphExec_t runnable = nullptr;
  throw_if_failed(cudaGraphInstantiateWithFlags(&runnable, graph, 0));
  throw_if_failed(cudaGraphLaunch(runnable, stream));
  throw_if_failed(cudaStreamSynchronize(stream));
  throw_if_failed(cudaGraphExecDestroy(runnable));
  throw_if_failed(cudaGraphDestroy(graph));
}

namespace {

std::optional<std::string> why_skip(bool huge) {
  if (auto reason = why_no_gpu()) return "no usable GPU: " + *reason;
  std::size_t free = 0;
  std::size_t total = 0;
  if (huge && cudaMemGetInfo(&free, &total) == cudaSuccess && free < (std::size_t{28} << 30)) {
    return "the GPU has less than 28 GiB free";
  }
  return std::nullopt;
}

}  // namespace
}  // namespace fused::test

int main(int argc, char** argv) {
  const std::string_view mode = argc > 1 ? argv[1] : "";
  const bool huge = mode == "--huge";
  if (mode == "--host") {
    setenv("CUDA_VISIBLE_DEVICES", "", 1);
  } else if (const auto reason = fused::test::why_skip(huge)) {
    std::printf("skipped: %s\n", reason->c_str());
    return fused::support::kSkipped;
  }
  doctest::Context context(argc, argv);
  context.addFilter(huge ? "test-suite" : "test-suite-exclude", "huge");
  return context.run();
}
