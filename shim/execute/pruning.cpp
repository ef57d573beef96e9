#include "execute/pruning.hpp"

#include <unistd.h>

#include "base/error.hpp"
#include "prune/prune.hpp"

namespace shim::execute {
namespace {

using journal::Pruning;

/// Below these, what cicc saves is lost in its start.
constexpr ByteSize kSmallestInput = mebibytes(4);
constexpr int kLeastPercent = 5;

/// How the host compile learns that its stub was written from pruned input.
constexpr std::string_view kStubMark = "\n/* nvcc-shim: pruned */\n";

// cudafe++ gives each kernel template this launcher, and the stub specialises it for every kernel that cicc
// has compiled. So it is instantiated only for one that is missing.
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
  const bool is_check = plan.orders.prune == Prune::check;
  std::error_code error;
  if (!is_check && fs::file_size(plan.step->preprocessed, error) < kSmallestInput.bytes) return std::nullopt;
  const auto pruned = prune::prune(text_of(plan.step->preprocessed));
  if (!pruned || (!is_check && pruned->percent_gone < kLeastPercent) ||
      !os::write_atomically(file, pruned->text, os::kPrivate))
    return std::nullopt;
  return pruned->percent_gone;
}

os::Exit run_whole_and_compare(const plan::StepPlan& plan, const StepRunner& run) {
  const Step& step = *plan.step;
  const auto read_ptx = [&step] { return os::read_file(step.output, mebibytes(2048)); };
  const auto pruned = read_ptx();
  os::Exit exit = run(plan, {});
  const auto whole = read_ptx();
  if (!has_succeeded(exit) || whole == pruned) return exit;
  // Where a source defines nothing external, cicc may put its process ID into names.
  exit = run(plan, {});
  if (!has_succeeded(exit) || read_ptx() != whole) return exit;
  fs::remove(step.output);
  throw Error(cat("pruning changes the PTX of ", step.source, " for ", step.target,
                  "; set steps.prune to off, and please report this"),
              1);
}

os::Exit run_cicc(const plan::StepPlan& plan, const StepRunner& run) {
  const Step& step = *plan.step;
  const fs::path input = fs::path(step.preprocessed).replace_extension("pruned.ii");
  const bool is_spared = plan.orders.keeps_host_stub && os::path_exists(step.host_source);
  const auto percent = is_spared ? std::nullopt : write_pruned(plan, input);
  if (!percent) return run(plan, {});

  plan::StepPlan pruned = plan;
  std::ranges::replace(pruned.invocation.argv, step.preprocessed.native(), input.native());
  os::Exit exit = run(pruned, {Pruning::used, *percent});
  unlink(input.c_str());
  if (exit.was_interrupted) return exit;
  if (!has_succeeded(exit)) return run(plan, {});
  if (plan.orders.prune == Prune::check) return run_whole_and_compare(plan, run);
  return step.stub.empty() || os::append_to_file(step.stub, kStubMark) ? std::move(exit) : run(plan, {});
}

os::Exit run_host_compile(const plan::StepPlan& plan, const StepRunner& run) {
  const Step& step = *plan.step;
  if (!text_of(step.stub).ends_with(kStubMark)) return run(plan, {});
  const std::string source(os::MappedFile(step.host_source).bytes());
  os::write_if_different(step.host_source, replace_all(source, kEmptyLaunch, kRefusedLaunch));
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
