// compile and driver: builds a real program as any build would, and runs it to hear from the driver.

#include <unistd.h>

#include "audit/coverage.hpp"
#include "audit/scan.hpp"
#include "doctor/checks.hpp"
#include "execute/execute.hpp"
#include "gather/system_facts.hpp"
#include "os/child.hpp"

namespace shim::doctor {
namespace {

// The shim is static and cannot load the driver. The program does so by hand, since it must link without one.
constexpr std::string_view kTrialSource = R"(#include <dlfcn.h>
#include <cmath>
#include <cstdio>

__global__ void scale(float* x) { x[threadIdx.x] *= sinpif(x[0]); }

template <class... Arguments>
int call(void* driver, const char* name, Arguments... arguments) {
  void* function = dlsym(driver, name);
  return function ? reinterpret_cast<int (*)(Arguments...)>(function)(arguments...) : -1;
}

int main() {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (!driver) return 0;
  int version = 0, count = 0;
  const int status = call(driver, "cuInit", 0U);
  call(driver, "cuDriverGetVersion", &version);
  call(driver, "cuDeviceGetCount", &count);
  std::printf("status=%d\nversion=%d\ngpus=", status, version);
  for (int index = 0; index < count; ++index) {
    int device = 0, major = 0, minor = 0;
    call(driver, "cuDeviceGet", &device, index);
    call(driver, "cuDeviceGetAttribute", &major, 75, device);  // the compute capability
    call(driver, "cuDeviceGetAttribute", &minor, 76, device);
    std::printf("%d%d ", major, minor);
  }
  return 0;
}
)";

// Results of cuInit.
constexpr int kStubDriver = 34;
constexpr int kNoDevice = 100;
constexpr int kDriverMismatch = 803;

std::string first_lines(std::string_view output) {
  constexpr std::size_t kLinesShown = 8;
  auto lines = split(output, "\n");
  lines.resize(std::min(lines.size(), kLinesShown));
  return join(lines, "\n");
}

std::string cure_for_compile(std::string_view output) {
  constexpr std::pair<std::string_view, const char*> kCures[] = {
      {"Could not open output file", "set TMPDIR to a writable directory"},
      {"Unsupported .version", "the toolkit's parts are from different releases; install all of one"},
      {"cudart", "install the toolkit's runtime libraries, the static ones among them"},
      {": not found", "a part of the toolkit is missing; install all of it"},
  };
  for (const auto& [symptom, cure] : kCures) {
    if (has_substring(output, symptom)) return cure;
  }
  return "look at NVCC_PREPEND_FLAGS, NVCC_APPEND_FLAGS and the policy's rules; 'nvcc-shim --explain -c "
         "any.cu' shows the whole call";
}

Observation without_a_gpu(const std::string& cause, const Policy& policy) {
  if (!policy.targets.native.value.empty() || !policy.targets.only.value.empty())
    return {Health::ok, cause + ", which builds do not need"};
  return {Health::warning, cause + "; builds work, but -arch=native finds nothing",
          "set targets.native to the GPUs that you build for"};
}

void check_driver_version(Version driver, Version toolkit, Observations& problems) {
  if (driver >= toolkit) return;
  const bool can_run = driver.major == toolkit.major;
  problems.push_back({can_run ? Health::warning : Health::fault,
                      cat("it is for CUDA ", driver, ", and cannot ",
                          can_run ? "JIT the PTX" : "run the programs", " of CUDA ", toolkit),
                      cat("update the driver, or build with CUDA ", driver,
                          can_run ? ", or build a cubin for each GPU" : "")});
}

void check_gpu(Gpu gpu, const Examination& examination, Observations& problems) {
  const Policy& policy = examination.setup.policy;
  const Toolkit& toolkit = examination.setup.toolkit;
  const bool has_cubin = toolkit.support.best_image_for(gpu, Code::cubin).has_value();
  const std::string cuda = cat("CUDA ", toolkit.version);
  if (!has_cubin && gpu < toolkit.support.lowest().gpu) {
    problems.push_back(
        {Health::fault, cat(cuda, " cannot build for this machine's GPU, ", gpu), "use an older toolkit"});
  } else if (!has_cubin) {
    problems.push_back({Health::warning, cat(cuda, " serves this machine's GPU, ", gpu, ", only through PTX"),
                        "use a newer toolkit"});
  }
  if (policy.targets.only.value.empty() || !has_cubin) return;
  for (const audit::Binary& trial : audit::scan_paths({examination.trial}).binaries) {
    if (audit::coverage({gpu}, trial.code) != audit::Coverage::none) continue;
    problems.push_back(
        {Health::warning, cat("the policy's targets leave out this machine's GPU, ", gpu),
         cat("add it to targets.only (", policy.targets.only.place, "), to run the results here")});
  }
}

}  // namespace

Observations check_compile(Examination& examination) {
  const auto folder = os::scratch_path(cat("doctor ", getpid()));
  if (folder) examination.scratch.emplace(*folder);
  if (!folder || !os::write_atomically(*folder / "trial.cu", kTrialSource))
    return {{Health::fault, "there is nowhere to write a trial program", "make /tmp writable"}};
  const fs::path program = *folder / "trial";
  const gather::SystemFacts facts(examination.setup);
  const plan::Plan plan =
      plan::plan_call(make_nvcc_call({*folder / "trial.cu", "-o", program, "-ldl"}, facts));
  execute::prepare(plan, examination.setup);
  std::optional<os::ScratchDirectory> intermediates;
  if (!plan.rewrite.scratch_directory.empty()) intermediates.emplace(plan.rewrite.scratch_directory);
  const os::Captured build = os::capture(plan.invocation);
  if (build.status != 0 || !os::is_plain_file(program))
    return {{Health::fault, cat("a small program does not build:\n", first_lines(build.output)),
             cure_for_compile(build.output)}};
  examination.trial = program;
  return {{Health::ok, "a small program compiles and links"}};
}

Observations check_driver(Examination& examination) {
  const gather::Setup& setup = examination.setup;
  const os::Captured reply = os::capture({{examination.trial}});
  if (reply.status != 0)
    return {{Health::skipped, cat("the trial program does not run here: ", first_lines(reply.output))}};
  const auto number = [&](std::string_view name) {
    return parse_count(text_after(reply.output, name, "\n"));
  };
  if (!has_substring(reply.output, "status="))
    return {without_a_gpu("there is no NVIDIA driver", setup.policy)};
  const int status = number("status=").value_or(-1);
  if (status == kNoDevice) return {without_a_gpu("no GPU is visible", setup.policy)};
  if (status == kStubDriver) {
    return {{Health::warning, "libcuda.so.1 is the toolkit's stub, so no CUDA program can run",
             "take the stubs directory out of LD_LIBRARY_PATH"}};
  }
  if (status == kDriverMismatch)
    return {{Health::fault, "libcuda.so.1 and the kernel module are from different drivers",
             "reboot, if the driver was just updated"}};
  if (status != 0)
    return {{Health::fault, cat("it fails to start, with CUDA error ", status), "see what nvidia-smi says"}};

  const Version version = version_from_cuda_number(number("version=").value_or(0));
  const Gpus gpus = gpus_listed_in(text_after(reply.output, "gpus=", "\n"));
  Observations problems;
  check_driver_version(version, setup.toolkit.version, problems);
  for (const Gpu gpu : gpus) check_gpu(gpu, examination, problems);
  return or_else_ok(std::move(problems), cat("for CUDA ", version, ", with GPU ", join(gpus, ", ")));
}

}  // namespace shim::doctor
