#include "launch/cmake_identification.hpp"

#include <unistd.h>

#include <set>

namespace shim {

std::optional<int> answer_cmake_identification(const Plan& plan) {
  const Rewrite& rewrite = plan.rewrite;
  const auto is_identification = [](const std::string& input) {
    return input.ends_with("CMakeCUDACompilerId.cu");
  };
  if (!std::ranges::any_of(rewrite.work.inputs, is_identification) || !rewrite.command.has("verbose") ||
      rewrite.images_before.empty() || rewrite.images_before == rewrite.images_after) {
    return std::nullopt;
  }
  std::set<Gpu> asked_for;
  for (const Image& image : rewrite.images_before) asked_for.insert(image.arch.gpu);
  std::string answer = "nvcc-shim: the build asked for";
  for (const Gpu gpu : asked_for) answer += cat(" -arch compute_", gpu.number);

  // With a second space the log stays true, and CMake's pattern passes over it.
  const Captured compile = capture(plan.invocation);
  write_all(STDERR_FILENO,
            cat(answer, '\n', replace_all(compile.output, "-arch compute_", "-arch  compute_")));
  return compile.status;
}

}  // namespace shim
