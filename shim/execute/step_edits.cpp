#include "execute/step_edits.hpp"

#include <cstring>

#include "base/error.hpp"
#include "cures/cuda_namespace.hpp"
#include "cures/own_functions.hpp"
#include "cures/warp_ptx.hpp"
#include "hook/protocol.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"
#include "os/terminal.hpp"

namespace shim::execute {
namespace {

std::string read_step_file(const fs::path& path) {
  constexpr ByteSize kLimit = mebibytes(2048);
  if (!os::is_plain_file(path)) throw Error(cat("cannot edit '", path, "', which is not a regular file"));
  auto text = os::read_file(path, kLimit);
  if (!text) throw Error(cat("cannot read ", path, ": ", std::strerror(errno)));
  if (text->size() >= kLimit.bytes) throw Error(cat("cannot edit ", path, ": the limit is ", kLimit));
  return std::move(*text);
}

/// For a virtual target ptxas only checks its input, which is quick.
bool ptxas_accepts(const fs::path& ptx, std::string_view target) {
  const auto ptxas = os::find_program("ptxas");
  if (!ptxas) throw Error("cannot find ptxas on the PATH that nvcc gave its steps");
  const std::string virtual_target = cat("-arch=compute_", text_after(target, "sm_", ""));
  const Strings check = {*ptxas, virtual_target, ptx};
  return os::capture({check, {{hook::kCatchVariable, hook::kCatchNothing}}}).status == 0;
}

void edit_ptx(const Strings& edits, const Step& cicc) {
  const fs::path file = os::real_path(cicc.output);
  const std::string original = read_step_file(file);
  if (!cures::in_lock_step(original)) return;
  const std::string ptx = cures::add_warp_masks(original);
  if (!contains(edits, "lock-step") && !has_substring(ptx, cures::kLockStepRegister)) return;

  // Relocatable code may be called from any warp, so ptxas keeps no lock step in it, whatever the target.
  const bool is_relocatable = cicc.is_relocatable;
  if (!is_relocatable) {
    os::write_if_different(file, *cures::in_lock_step(ptx));
    if (ptxas_accepts(file, cures::ptx_target(ptx))) return;
  }

  const std::string cause =
      cat(cicc.source,
          is_relocatable ? " is relocatable device code" : " also has instructions of target 7.0 or later",
          ", so its warps cannot be kept in lock step");
  if (const auto function = cures::function_that_needs_lock_step(ptx)) {
    fs::remove(file);
    throw Error(cat(cause, ", without which ", *function,
                    " could go wrong: it shuffles or votes with no mask, and ",
                    "has a loop on an atomic or volatile value; use the _sync forms there, or move it to a "
                    "file of its own"));
  }
  os::write_if_different(file, ptx);
  os::say(cat("warning: ", cause, "; threads that share memory without a barrier need __syncwarp()"));
}

}  // namespace

void edit_step_input(const Strings& edits, const Step& step) {
  const fs::path& source = step.preprocessed;
  if (contains(edits, "own-functions"))
    os::write_if_different(source, cures::prefer_own_functions(read_step_file(source)));
  if (contains(edits, "cuda-namespace"))
    os::write_if_different(source, cures::rename_cuda_namespace(read_step_file(source)));
}

void edit_step_output(const Strings& edits, const Step& step) {
  if (step.kind == StepKind::cicc && (contains(edits, "warp-masks") || contains(edits, "lock-step")))
    edit_ptx(edits, step);
}

}  // namespace shim::execute
