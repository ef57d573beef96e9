// Clang's GPU modes: where CUDA and ROCm are, and what only the host side may see.

#include "command/clang.hpp"

#include "base/error.hpp"
#include "cures/draft.hpp"
#include "cures/step_edits.hpp"
#include "facts/clang.hpp"
#include "facts/evidence.hpp"
#include "facts/libraries.hpp"
#include "facts/own_files.hpp"
#include "facts/target_arguments.hpp"
#include "passes/passes.hpp"

namespace shim::passes {
namespace {

/// From here on Clang lets device code call the function behind libstdc++'s assertions.
constexpr int kFirstWithDeviceAssertions = 21;

/// Clang needs NVIDIA's own layout, which conda and Debian do not have.
fs::path root_for_clang(cures::Draft& draft) {
  const Toolkit& toolkit = draft.call().toolkit();
  const auto is_in_root = [&](const char* name) {
    return draft.call().facts->status_of(toolkit.root / name).has_value();
  };
  if (!toolkit.root.empty() &&
      std::ranges::all_of(std::array{"bin/ptxas", "include/cuda.h", "nvvm/libdevice"}, is_in_root))
    return toolkit.root;
  return draft.lay_out({{"bin", toolkit.bin, true},
                        {"include", toolkit.include, true},
                        {"lib", library_directory(toolkit), true},
                        {"nvvm/libdevice", toolkit.libdevice, true}});
}

/// The places for ROCm's device libraries, of which Clang knows only some.
std::vector<fs::path> device_library_places(const Call& call) {
  const Facts& facts = *call.facts;
  const fs::path own = facts.real_path_of(call.given.program).value_or("").parent_path().parent_path();
  const std::string processor = facts.compiler(call.given.program).value_or(HostCompiler()).processor;
  std::vector<fs::path> places;
  for (const fs::path& prefix :
       {fs::path(facts.variable("ROCM_PATH")), own, fs::path(facts.variable("CONDA_PREFIX")),
        fs::path("/opt/rocm"), fs::path("/usr")}) {
    for (const std::string& folder : Strings{"", "lib", "lib64", cat("lib/", processor, "-linux-gnu")}) {
      if (prefix.is_absolute()) places.push_back(prefix / folder / "amdgcn/bitcode");
    }
  }
  return places;
}

bool is_for_host_only(std::string_view word, const Call& call) {
  constexpr std::string_view kRefused[] = {"-fcf-protection", "-fzero-call-used-regs=", "-mfunction-return="};
  if (word.ends_with("=none")) return false;
  if (std::ranges::any_of(kRefused, [word](auto start) { return word.starts_with(start); })) return true;
  if (word == "-D_GLIBCXX_ASSERTIONS" || word == "-Wp,-D_GLIBCXX_ASSERTIONS")
    return clang_version(call) < kFirstWithDeviceAssertions;
  if (!word.starts_with("-fstack-protector")) return false;
  // It crashes the back end of those releases that hand it on.
  return has_substring(ask_clang(call, {"--cuda-device-only", "-nogpulib", "-nogpuinc", std::string(word)}),
                       "\"-stack-protector\"");
}

/// Only nvcc's steps could show such an exchange for certain.
bool may_rely_on_default_lock_step(const Call& call) {
  const std::set<Gpu> built = built_architectures(call);
  return has_era(call) && call.policy().written_for.value.mode == Choice<Version>::automatic &&
         !built.empty() && !call.asked.empty() && call.asked.front().asker == kDefaultTarget &&
         *built.rbegin() >= kVolta && own_files_mention(call, "__shared__") &&
         own_files_mention(call, "volatile");
}

}  // namespace

Change lead_clang_to_toolkit(const Call& call) {
  const Toolkit& toolkit = call.toolkit();
  const auto header_in = [&call](const fs::path& include) {
    return call.facts->real_path_of(include / "cuda.h");
  };
  const auto ours = header_in(toolkit.include);
  if (!ours || has_word(call.command, {"-nocudainc", "-nogpuinc", "--no-offload-inc"})) return {};
  const std::string answer = ask_clang(call, {"-v"});
  const fs::path found = text_after(answer, "Found CUDA installation: ", ",\n");
  const auto theirs = found.empty() || has_substring(answer, "cannot find libdevice")
                          ? std::nullopt
                          : header_in(found / "include");
  const bool is_named = std::ranges::count(call.command.arguments, &kCudaPath, &Argument::option) > 0;
  if (theirs && theirs != ours && is_named) return {};  // one with no nvcc, which Clang does not need

  cures::Draft draft(call, "cuda-path",
                     {"toolkit", call.policy().toolkit.place,
                      cat("Clang would not take all its headers from CUDA ", toolkit.version)});
  if (theirs != ours)
    draft.change().set_single(call.command, clang_argument(kCudaPath, root_for_clang(draft)));
  // It searches the system's directories first.
  const auto is_rival = [&](const char* include) { return header_in(include).value_or(*ours) != ours; };
  if ((is_rival("/usr/local/include") || is_rival("/usr/include")) && toolkit.include != "/usr/include" &&
      !toolkit_include_entry(call))
    draft.add(Meaning::system_include, toolkit.include);
  return std::move(draft).finish();
}

Change lead_clang_to_rocm(const Call& call) {
  if (call.work.hip_sources == 0 || !builds_for_gpus(call)) return {};
  Change change{"toolkit", {"the system"}, "Clang does not find ROCm by itself"};
  const std::string answer = ask_clang(call, {});
  if (has_substring(answer, "cannot find HIP runtime") &&
      call.facts->status_of("/usr/include/hip/hip_runtime.h"))
    change.additions.push_back(plain_argument("--rocm-path=/usr"));
  if (!has_substring(answer, "cannot find ROCm device library;")) return change;
  for (const fs::path& place : device_library_places(call)) {
    if (!call.facts->status_of(place / "ocml.bc")) continue;
    change.additions.push_back(plain_argument(cat("--rocm-device-lib-path=", place)));
    break;
  }
  return change;
}

Change keep_flags_to_host_side(const Call& call) {
  const auto& [mode, place] = call.policy().host.flags;
  if (mode == HostFlags::keep || !builds_for_gpus(call) || call.work.sources == 0) return {};
  Change change{"host.flags", place, "Clang would apply it to device code too, and fail"};
  for (std::size_t i = 0; i < call.command.arguments.size(); ++i) {
    const Strings& words = call.command.arguments[i].words;
    if (words.size() == 1 && is_for_host_only(words[0], call))
      change.edits.push_back(
          {i, {{nullptr, "-Xarch_host", {"-Xarch_host", replace_all(words[0], "-Wp,", "")}}}});
  }
  return change;
}

Change drop_parallel_jobs(const Call& call) {
  Change change{"threads", call.policy().threads.place, "only AMD's Clang knows it"};
  change.affects_output = false;
  for (std::size_t i = 0; i < call.command.arguments.size(); ++i) {
    const Argument& argument = call.command.arguments[i];
    if (argument.is_unknown() && argument.value.starts_with("-parallel-jobs=") &&
        has_substring(ask_clang(call, argument.words), "unknown argument"))
      change.edits.push_back({i});
  }
  return change;
}

Change drop_cccl_from_hip(const Call& call) {
  Change change{"host.cccl_headers", call.policy().host.cccl_headers.place, "ROCm has a Thrust of its own"};
  const std::string cccl = call.facts->variable(kOwnCcclVariable);
  for (std::size_t i = 0; i < call.command.arguments.size() && !cccl.empty(); ++i) {
    if (call.command.arguments[i].value == "-idirafter" + cccl) change.edits.push_back({i});
  }
  return change;
}

Change fit_cures_to_clang(const Call& call) {
  const bool needs_lock_step =
      contains(call.step_edits, cures::kLockStep) || may_rely_on_default_lock_step(call);
  if (needs_lock_step) {
    throw Error(
        cat(call.work.inputs.front(), " may rely on warps in lock step, since ",
            call.era.evidence.empty() ? "its build names no target of 7.0 or later" : call.era.evidence,
            ", and Clang cannot keep that for a newer target; build it with nvcc, or for a target below "
            "7.0 with CUDA 12, or set written_for=now if it does not rely on that"));
  }
  if (!call.step_edits.empty()) {
    throw Error(cat(call.work.inputs.front(), " needs a cure that edits nvcc's intermediate files (",
                    join(call.step_edits, ", "),
                    "), which Clang does not have; build it with nvcc, or port it"));
  }
  const auto is_overlay = [](const Argument& argument) {
    return argument.is(Meaning::include_path) && argument.origin.source == Origin::Source::shim;
  };
  if ((call.cures.empty() && call.era.empty()) || std::ranges::none_of(call.command.arguments, is_overlay))
    return {};
  cures::Draft draft(call, "clang-prelude",
                     {"compat", call.policy().compat.place,
                      "some cures can follow cuda_runtime.h only after Clang's prelude"});
  draft.put_first(Meaning::forced_include,
                  draft.lay_out({{"again.h", "#include <cuda_runtime.h>\n"}}) / "again.h");
  return std::move(draft).finish();
}

}  // namespace shim::passes
