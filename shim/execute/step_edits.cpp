#include "execute/step_edits.hpp"

#include <cstring>

#include "base/error.hpp"
#include "cures/cuda_namespace.hpp"
#include "cures/own_functions.hpp"
#include "cures/step_edits.hpp"
#include "cures/warp_ptx.hpp"
#include "facts/evidence.hpp"
#include "hook/protocol.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"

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

/// What cicc has written for one target.
class PtxFile {
 public:
  PtxFile(const Strings& edits, const Step& cicc)
      : edits_(edits), cicc_(cicc), file_(os::real_path(cicc.output)), ptx_(read_step_file(file_)) {}

  void edit() {
    for (const std::string& edit : edits_) {
      if (const auto limit = parse_count(text_after(edit, cures::kLimitRegisters, "")))
        os::write_if_different(file_, ptx_ = cures::with_register_limit(ptx_, *limit));
    }
    const bool has_masks = has(cures::kMasks) || has(cures::kMasksAlone);
    const std::string target(cures::ptx_target(ptx_));
    if (cicc_.is_for_lto && has(cures::kLockStep) &&
        (target.empty() || cures::exchanges_without_barrier(ptx_) ||
         cures::function_that_needs_lock_step(cures::add_warp_masks(ptx_))))
      fail(cat(cicc_.source,
               " was written for warps in lock step, which link-time optimisation loses; build it without "
               "-dlto or lto_ targets"));
    if (parse_count(text_after(target, "sm_", "af")).value_or(0) < kVolta.number) return;
    if (!has_masks && has(cures::kWatchMasks) && cures::add_warp_masks(ptx_) != ptx_)
      fail(cat(cicc_.source,
               ": error: Instruction 'shfl or vote' without '.sync' is not supported on .target ", target));
    if (has(cures::kWatchExchanges) && !has(cures::kLockStep) && !has(cures::kLockStepWhereNeeded) &&
        cures::exchanges_without_barrier(ptx_))
      fail(cat(cicc_.source, ": error: threads exchange values with no barrier"));
    if (!has_masks) return;
    ptx_ = cures::add_warp_masks(ptx_);
    if (wants_lock_step() && put_in_lock_step(target)) return;
    os::write_if_different(file_, ptx_);
  }

 private:
  bool has(const char* edit) const { return contains(edits_, edit); }

  [[noreturn]] void fail(const std::string& message) const {
    fs::remove(file_);
    throw Error(message, 1);
  }

  bool wants_lock_step() const {
    if (has(cures::kLockStep)) return true;
    if (has(cures::kLockStepWhereNeeded)) return !cures::is_straight(ptx_);
    return has(cures::kMasks) ? has_substring(ptx_, cures::kLockStepRegister)
                              : cures::function_that_needs_lock_step(ptx_).has_value();
  }

  /// False for code with newer instructions that can do without.
  bool put_in_lock_step(std::string_view target) const {
    for (const char* older : {"sm_60", "sm_61"}) {
      os::write_if_different(file_, cures::with_target(ptx_, older));
      if (ptxas_accepts(file_, target)) return true;
    }
    std::string loss;
    if (cicc_.is_relocatable && has(cures::kLockStep)) loss = "the device link would lose it for every file";
    if (!has(cures::kMasksAlone) && cures::exchanges_without_barrier(ptx_))
      loss = "its threads exchange values through shared memory with no __syncwarp()";
    if (const auto function = cures::function_that_needs_lock_step(ptx_))
      loss = cat(*function, " shuffles or votes with no mask, and has a loop on an atomic or volatile value");
    if (loss.empty()) return false;
    fail(cat(cicc_.source,
             ": error: its warps cannot be kept in lock step, since it has instructions of target 7.0 or "
             "later, and ",
             loss, "; port it to the _sync functions, or move the newer code to a file of its own"));
  }

  const Strings& edits_;
  const Step& cicc_;
  fs::path file_;
  std::string ptx_;
};

}  // namespace

void edit_step_input(const Strings& edits, const Step& step) {
  const fs::path& source = step.preprocessed;
  if (contains(edits, cures::kOwnFunctions))
    os::write_if_different(source, cures::prefer_own_functions(read_step_file(source)));
  if (contains(edits, cures::kCudaNamespace))
    os::write_if_different(source, cures::rename_cuda_namespace(read_step_file(source)));
}

void edit_step_output(const Strings& edits, const Step& step) {
  const auto is_of_source = [](const std::string& edit) {
    return edit == cures::kOwnFunctions || edit == cures::kCudaNamespace;
  };
  const auto only_watches = [](const std::string& edit) {
    return edit == cures::kWatchMasks || edit == cures::kWatchExchanges;
  };
  if (step.kind != StepKind::cicc || std::ranges::all_of(edits, is_of_source)) return;
  // What is only watched must compile wherever it did.
  if (std::ranges::all_of(edits, only_watches) && !os::is_plain_file(step.output)) return;
  PtxFile(edits, step).edit();
}

}  // namespace shim::execute
