#include "cures/step_edits.hpp"

#include <cstring>

#include "base/error.hpp"
#include "cures/cuda_namespace.hpp"
#include "cures/own_functions.hpp"
#include "cures/warp_ptx.hpp"
#include "hook/protocol.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"
#include "os/terminal.hpp"

namespace shim::cures {
namespace {

constexpr std::string_view kOwnFunctionsEdit = "own-functions";
constexpr std::string_view kCudaNamespaceEdit = "cuda-namespace";
constexpr std::string_view kWarpMasksEdit = "warp-masks";
constexpr std::string_view kLockStepEdit = "lock-step";
constexpr std::string_view kEdits[] = {kOwnFunctionsEdit, kCudaNamespaceEdit, kWarpMasksEdit, kLockStepEdit};

std::string option_value(const Strings& argv, std::string_view option) {
  const auto found = std::ranges::find(argv, option);
  return argv.end() - found > 1 ? found[1] : "";
}

std::string read_step_file(const fs::path& path) {
  constexpr ByteSize kLimit = mebibytes(2048);
  if (!os::is_plain_file(path)) throw Error(cat("cannot edit '", path, "', which is not a regular file"));
  auto text = os::read_file(path, kLimit);
  if (!text) throw Error(cat("cannot read ", path, ": ", std::strerror(errno)));
  if (text->size() >= kLimit.bytes) throw Error(cat("cannot edit ", path, ": the limit is ", kLimit));
  return std::move(*text);
}

/// What nvcc has preprocessed for this step. Empty if the user gave preprocessed input, which is not ours to
/// edit.
fs::path preprocessed_input(const Strings& argv) {
  const auto is_input = [](const std::string& word) {
    return word.ends_with(".cpp1.ii") || word.ends_with(".cpp4.ii");
  };
  const auto found = std::find_if(argv.rbegin(), argv.rend(), is_input);
  return found == argv.rend() ? "" : *found;
}

/// For a virtual target ptxas only checks its input, which is quick.
bool ptxas_accepts(const fs::path& ptx, std::string_view target) {
  const auto ptxas = os::find_program("ptxas");
  if (!ptxas) throw Error("cannot find ptxas on the PATH that nvcc gave its steps");
  const std::string virtual_target = cat("-arch=compute_", text_after(target, "sm_", ""));
  const Strings check = {*ptxas, virtual_target, ptx};
  return os::capture({check, {{hook::kCatchVariable, hook::kCatchNothing}}}).status == 0;
}

void edit_ptx(const Strings& edits, const Strings& cicc) {
  const fs::path file = os::real_path(option_value(cicc, "-o"));
  const std::string original = read_step_file(file);
  if (!in_lock_step(original)) return;
  const std::string ptx = add_warp_masks(original);
  if (!contains(edits, kLockStepEdit) && !has_substring(ptx, kLockStepRegister)) return;

  // Relocatable code may be called from any warp, so ptxas keeps no lock step in it, whatever the target.
  const bool is_relocatable = contains(cicc, "--device-c");
  if (!is_relocatable) {
    os::write_if_different(file, *in_lock_step(ptx));
    if (ptxas_accepts(file, ptx_target(ptx))) return;
  }

  const std::string cause =
      cat(option_value(cicc, "--orig_src_file_name"),
          is_relocatable ? " is relocatable device code" : " also has instructions of target 7.0 or later",
          ", so its warps cannot be kept in lock step");
  if (const auto function = function_that_needs_lock_step(ptx)) {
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

void edit_step_files(const Strings& edits, const Strings& step_argv, StepMoment moment) {
  for (const std::string& edit : edits) {
    if (!contains(kEdits, edit)) throw Error(cat("unknown edit '", edit, "'"));
  }
  const fs::path step = fs::path(step_argv.front()).filename();
  const fs::path source = step == "cudafe++" || step == "cicc" ? preprocessed_input(step_argv) : "";
  if (source.empty()) return;
  if (moment == StepMoment::before && contains(edits, kOwnFunctionsEdit))
    os::write_if_different(source, prefer_own_functions(read_step_file(source)));
  if (moment == StepMoment::before && contains(edits, kCudaNamespaceEdit))
    os::write_if_different(source, rename_cuda_namespace(read_step_file(source)));
  if (moment == StepMoment::after && step == "cicc" &&
      (contains(edits, kWarpMasksEdit) || contains(edits, kLockStepEdit)))
    edit_ptx(edits, step_argv);
}

}  // namespace shim::cures
