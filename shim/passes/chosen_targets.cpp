// targets.only, native, require, ptx and compact: the targets that the policy itself asks for.

#include "base/error.hpp"
#include "facts/clang.hpp"
#include "facts/target_arguments.hpp"
#include "passes/passes.hpp"
#include "targets/serving.hpp"
#include "targets/shaping.hpp"

namespace shim::passes {
namespace {

Images resolve_setting(const Setting<TargetList>& list, const Call& call) {
  const Support& support = call.support();
  const Gpus gpus = list.value.local ? call.facts->gpus() : Gpus();
  Images images = resolve(list.value, support, gpus);
  if (!list.value.local || !gpus.empty()) return images;
  const Images stand_ins = resolve(call.policy().targets.native.value, support, {});
  if (stand_ins.empty()) {
    throw Error(cat(list.place, ": 'local' finds no GPU here; list the targets, or set targets.native"));
  }
  images.insert(images.end(), stand_ins.begin(), stand_ins.end());
  return images;
}

/// A list names cubins. Where the build asked for LTO code, it gets that.
Requests in_kind(const Images& images, const Requests& asked, int asker) {
  const auto asks_for = [&](Code code) {
    return std::ranges::any_of(asked,
                               [code](const Request& request) { return request.target.image.code == code; });
  };
  Images result;
  for (const Image& image : images) {
    if (!image.is_native() || asks_for(Code::cubin) || !asks_for(Code::lto)) result.push_back(image);
    if (image.is_native() && asks_for(Code::lto)) result.push_back({Code::lto, image.arch});
  }
  return requests_for(targets_for(result), asker);
}

/// Whether a setting says outright which GPUs get code, or loses some as a side effect.
enum class Loss { is_meant, is_a_surprise };

/// Has `adjust` work on the command's targets, unless the output holds only one.
template <class Adjust>
Change adjust_targets(Change change, const Call& call, Adjust adjust, Loss loss = Loss::is_meant) {
  if (call.command.has_trait(kOneTarget)) return {};
  const Requests before = read_targets(call);
  if (before.empty()) return {};
  Requests after = before;
  adjust(after);
  const std::string lost = lost_by(images_of(before), images_of(after), call.support());
  if (!lost.empty() && loss == Loss::is_meant) {
    change.reason += cat(" (no code for ", lost, ')');
  } else if (!lost.empty()) {
    change.warning = cat(change.rule, " (", change.place, ") leaves no code for ", lost,
                         "; list the GPUs that you need in targets.require");
  }
  write_targets(change, call, before, after);
  return change;
}

void add_required_or_stop(Requests& requests, const Call& call) {
  const auto& require = call.policy().targets.require;
  const Support& support = call.support();
  const Images impossible = add_required(requests, resolve_setting(require, call), support);
  if (impossible.empty()) return;
  throw Error(cat(require.place, ": ", device_compiler_of(call), " cannot build for ",
                  join(spell_images(impossible), ", "), ", which targets.require lists; it supports ",
                  join(support.archs(), " "), ". Use another toolkit, or shorten the list"));
}

}  // namespace

Change replace_targets(const Call& call) {
  const auto& only = call.policy().targets.only;
  if (only.value.empty()) return {};
  return adjust_targets({"targets.only", only.place, "the policy names the targets"}, call,
                        [&](Requests& requests) {
                          const Images named = resolve_setting(only, call);
                          requests = with_features_of(requests, in_kind(named, requests, requests[0].asker));
                        });
}

// CMake before 3.24 takes `native` for a number.
Change respell_native(const Call& call) {
  Change change{"targets.native", call.policy().targets.native.place,
                "nvcc knows 'native' only as a value of -arch"};
  for (std::size_t i = 0; i < call.command.arguments.size(); ++i) {
    const Argument& argument = call.command.arguments[i];
    if (!argument.is("generate-code") && !argument.is("gpu-architecture")) continue;
    if (!has_substring(argument.value, "compute_native") && !has_substring(argument.value, "sm_native"))
      continue;
    change.edits.push_back(
        {i, change.edits.empty() ? Arguments{make_argument("gpu-architecture", "native")} : Arguments()});
  }
  return change;
}

Change stand_in_for_native(const Call& call) {
  const Argument* arch = call.command.last("gpu-architecture");
  if (arch == nullptr || arch->value != "native" || !call.facts->gpus().empty()) return {};
  const auto& native = call.policy().targets.native;
  Change change{"targets.native", native.place, "-arch=native finds no GPU here"};
  Images images = resolve(native.value, call.support(), {});
  if (images.empty()) {
    change.warning = cat("-arch=native finds no GPU here, so nvcc builds for ",
                         call.toolkit().default_arch.gpu, "; set targets.native to the GPUs that you mean");
    return change;
  }
  if (call.command.has_trait(kOneTarget)) images.resize(1);

  const int asker = static_cast<int>(arch - call.command.arguments.data());
  const Requests before = read_targets(call);
  Requests after = before;
  std::erase_if(after, [asker](const Request& request) { return request.asker == asker; });
  for (const Request& request : in_kind(images, before, asker)) after.push_back(request);
  write_targets(change, call, before, after);
  if (!change.alters_command()) {  // the list is nvcc's default, and only its warning has to go
    change.set_single(call.command,
                      make_argument("gpu-architecture", cat("sm_", call.toolkit().default_arch)));
  }
  return change;
}

Change require_targets(const Call& call) {
  const auto& require = call.policy().targets.require;
  if (require.value.empty()) return {};
  return adjust_targets({"targets.require", require.place, cat("the policy requires ", require.value)}, call,
                        [&](Requests& requests) { add_required_or_stop(requests, call); });
}

Change limit_ptx(const Call& call) {
  const auto& ptx = call.policy().targets.ptx;
  if (ptx.value == PtxPolicy::keep) return {};
  const bool highest = ptx.value == PtxPolicy::highest;
  const char* reason =
      highest ? "the policy wants PTX for the highest target only" : "the policy wants no PTX";
  Images built;
  Change change = adjust_targets(
      {"targets.ptx", ptx.place, reason}, call,
      [&](Requests& requests) {
        // A required GPU may have lived on PTX that goes, and its new cubin may be the highest target.
        for (int round = 0; round < 2; ++round) {
          (highest ? keep_highest_ptx : remove_ptx)(requests);
          add_required_or_stop(requests, call);
        }
        built = images_of(requests);
      },
      highest ? Loss::is_a_surprise : Loss::is_meant);
  if (highest && !built.empty() && change.warning.empty() && !call.is_probe() &&
      std::ranges::none_of(built, serves_later_gpus)) {
    change.warning =
        cat("targets.ptx (", ptx.place, ") leaves no code for later GPUs: the highest target is ",
            std::ranges::max(built, {}, &Image::arch).arch, ", whose PTX they cannot load");
  }
  return change;
}

Change compact_targets(const Call& call) {
  const auto& setting = call.policy().targets.compact;
  if (!setting.value) return {};
  return adjust_targets({"targets.compact", setting.place, "an older cubin serves the same GPUs"}, call,
                        compact);
}

}  // namespace shim::passes
