// targets.native: what CMake is told when it asks for the GPUs of a machine that has none.

#include <set>

#include "cures/overlay.hpp"
#include "facts/call.hpp"
#include "facts/change.hpp"

namespace shim::passes {

Change stand_in_for_cmakes_gpus(const Call& call) {
  const auto& [native, place] = call.policy().targets.native;
  const Work& work = call.work;
  if (native.empty() || work.cuda_sources != 1 || !work.inputs[0].ends_with("CMakeCUDACompilerABI.cu"))
    return {};
  const auto root = call.facts->directory(Area::overlays);
  if (!root || !call.facts->gpus().empty()) return {};
  std::set<Arch> archs;
  for (const Image& image : resolve(native, call.toolkit().support, {})) archs.insert(image.arch);
  cures::Overlay overlay = cures::plan_overlay(
      *root, {{"native_gpus.h", cat("#include <stdio.h>\n#include <stdlib.h>\n",
                                    "__attribute__((constructor)) static void nvcc_shim_gpus() { puts(\"",
                                    join(archs, ";"), "\"); exit(0); }\n")}});
  return {.rule = "targets.native",
          .place = place,
          .reason = "CMake runs this program to learn what 'native' means, and it finds no GPU here",
          .additions = {call.command.spell(Meaning::forced_include, overlay.files[0].path)},
          .files = std::move(overlay.files)};
}

}  // namespace shim::passes
