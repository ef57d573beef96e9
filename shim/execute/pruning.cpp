#include "execute/pruning.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "prune/prune.hpp"

namespace shim::execute {
namespace {

using journal::Pruning;

/// With less, such as the standard library alone, pruning costs what it saves.
constexpr ByteSize kLeastHeaders = mebibytes(4);

/// How the host compile learns that its stub was written from pruned input.
constexpr std::string_view kStubMark = "\n/* nvcc-shim: pruned */\n";

// cudafe++ gives each kernel template this wrapper, and the stub specialises it for every kernel that cicc
// has compiled. So it is instantiated only for one that is missing.
constexpr std::string_view kWrapper = "__wrapper__device_stub_";
constexpr std::string_view kEmptyLaunch = "{ ::cudaLaunchKernel(0, 0, 0, 0, 0, 0);}";
constexpr std::string_view kRefusedLaunch =
    "{ static_assert(sizeof(__PRETTY_FUNCTION__) == 0, \"a kernel is missing\"); }";

std::string text_of(const fs::path& file) {
  const ByteSize limit{prune::kLargestInput.bytes + 1};
  return os::is_plain_file(file) ? os::read_file(file, limit).value_or("") : "";
}

bool has_succeeded(const os::Exit& exit) { return exit.wait_status == 0; }

/// Writes it beside the whole, where nvcc clears it away. Gives the percentage that is gone.
std::optional<int> write_pruned(const plan::StepPlan& plan, const fs::path& file) {
  const bool must_pay = plan.orders.prune != Prune::check;
  std::error_code error;
  if (must_pay && fs::file_size(plan.step->preprocessed, error) < kLeastHeaders.bytes) return std::nullopt;
  const std::string whole = text_of(plan.step->preprocessed);
  if (must_pay && prune::size_of_host_libraries(whole) < kLeastHeaders.bytes) return std::nullopt;
  const auto pruned = prune::prune(whole);
  if (!pruned || !os::write_atomically(file, pruned->text, os::kPrivate)) return std::nullopt;
  return pruned->percent_gone;
}

/// None if the input is left whole, or cicc has failed on what remained.
std::optional<os::Exit> run_pruned(plan::StepPlan plan, const StepRunner& run) {
  const fs::path& whole = plan.step->preprocessed;
  const fs::path input = fs::path(whole).replace_extension("pruned.ii");
  const auto percent = write_pruned(plan, input);
  if (!percent) return std::nullopt;
  std::ranges::replace(plan.invocation.argv, whole.native(), input.native());
  os::Exit exit = run(plan, {Pruning::used, *percent});
  unlink(input.c_str());
  return has_succeeded(exit) || exit.was_interrupted ? std::optional(std::move(exit)) : std::nullopt;
}

os::Exit run_both_ways(const plan::StepPlan& plan, const StepRunner& run) {
  const Step& step = *plan.step;
  // A name that cicc makes up for the module may have its process ID in it, so the two runs are given one.
  plan::StepPlan trial = plan;
  const bool names_module = std::erase(trial.invocation.argv, "--gen_module_id_file") > 0;
  if (names_module) os::write_if_different(step.module_id, "_00000000_5_check");

  auto pruned = run_pruned(trial, run);
  if (!pruned) return run(plan, {});
  if (pruned->was_interrupted) return std::move(*pruned);
  const std::string ptx(os::MappedFile(step.output).bytes());
  os::Exit exit = run(trial, {});
  if (has_succeeded(exit) && os::MappedFile(step.output).bytes() != ptx) {
    fs::remove(step.output);
    throw Error(cat("pruning changes the PTX of ", step.source, " for ", step.target,
                    "; set steps.prune to off, and please report this"),
                1);
  }
  return names_module && has_succeeded(exit) ? run(plan, {}) : std::move(exit);
}

os::Exit run_cicc(const plan::StepPlan& plan, const StepRunner& run) {
  const Step& step = *plan.step;
  if (plan.orders.keeps_host_stub && os::path_exists(step.host_source)) return run(plan, {});
  if (plan.orders.prune == Prune::check) return run_both_ways(plan, run);
  auto exit = run_pruned(plan, run);
  const bool is_done =
      exit && (exit->was_interrupted || step.stub.empty() || os::append_to_file(step.stub, kStubMark));
  return is_done ? std::move(*exit) : run(plan, {});
}

os::Exit run_host_compile(const plan::StepPlan& plan, const StepRunner& run) {
  const Step& step = *plan.step;
  if (!text_of(step.stub).ends_with(kStubMark)) return run(plan, {});
  const std::string source(os::MappedFile(step.host_source).bytes());
  // Wrappers in another spelling cannot be checked, and so the call runs again whole.
  const bool can_be_checked = !has_substring(source, kWrapper) || has_substring(source, kEmptyLaunch);
  os::write_if_different(step.host_source, can_be_checked ? replace_all(source, kEmptyLaunch, kRefusedLaunch)
                                                          : "#error unknown wrappers\n");
  return run(plan, {Pruning::used});
}

}  // namespace

os::Exit run_with_pruning(const plan::StepPlan& plan, const StepRunner& run) {
  if (plan.orders.prune == Prune::off) return run(plan, {});
  return plan.step->kind == StepKind::cicc ? run_cicc(plan, run) : run_host_compile(plan, run);
}

bool has_failed_after_pruning(const std::vector<journal::StepRecord>& steps) {
  return std::ranges::any_of(steps, [](const journal::StepRecord& step) {
    return step.kind == to_string(StepKind::host) && step.pruning.state == Pruning::failed;
  });
}

}  // namespace shim::execute
