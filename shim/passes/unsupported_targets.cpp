// targets.unsupported: what becomes of the targets that the toolkit lacks.

#include "base/error.hpp"
#include "facts/clang.hpp"
#include "facts/target_arguments.hpp"
#include "targets/serving.hpp"
#include "targets/shaping.hpp"

namespace shim::passes {
namespace {

/// The names that the toolkit would refuse, such as "compute_70, sm_70".
std::string refused_names(const Requests& requests, const Support& support) {
  Images names;
  const auto add = [&](Image name) {
    if (!support.has(name.arch) && !contains(names, name)) names.push_back(name);
  };
  for (const Request& request : requests) {
    if (request.is_implied) continue;
    if (request.target.from != request.target.image.arch) add({Code::ptx, request.target.from});
    add(request.target.image);
  }
  return join(names, ", ");
}

std::string where_asked(const Request& request, const Command& command) {
  if (request.asker < 0) return "the default";
  const Argument& argument = command.arguments.at(static_cast<std::size_t>(request.asker));
  return cat(
      argument, ", from ",
      argument.origin.source == Origin::Source::command_line && !argument.origin.options_file ? "the " : "",
      argument.origin);
}

/// Migration may answer with a cubin and PTX where -cubin and -ptx take only one of them.
void keep_one(Requests& after, const Requests& before, const Command& command) {
  const Target asked = before.front().target;
  if (std::ranges::any_of(before, [&](const Request& other) { return other.target.from != asked.from; }))
    return;
  const auto same_kind =
      std::ranges::find(after, asked.image.code, [](const Request& r) { return r.target.image.code; });
  if (same_kind != after.end()) {
    after = {*same_kind};
  } else {
    after.resize(command.has("cubin") ? 0 : std::min<std::size_t>(after.size(), 1));
  }
}

/// Names the GPUs that are lost, and the `a` and `f` targets that have no heir.
std::string describe_loss(const Requests& before, const Requests& after, const Support& support) {
  const Images kept = images_of(after);
  Images orphans;
  for (const Image& image : images_of(before)) {
    const auto is_heir = [image](Image other) {
      return !other.arch.is_plain() && loads(image.arch.gpu, other);
    };
    if (!image.arch.is_plain() && !support.has(image.arch) && std::ranges::none_of(kept, is_heir))
      orphans.push_back(image);
  }
  Strings losses;
  if (!orphans.empty()) losses.push_back(cat(join(orphans, ", "), " cannot be built and is left out"));
  if (const std::string lost = lost_by(images_of(before), kept, support); !lost.empty())
    losses.push_back(cat("no code is left for ", lost));
  return join(losses, "; ");
}

}  // namespace

Change fit_targets_to_toolkit(const Call& call) {
  const Support& support = call.support();
  const auto& [mode, place] = call.policy().targets.unsupported;
  const Requests before = read_targets(call);
  const auto is_refused = [&](const Request& request) { return !is_supported(request.target, support); };
  const auto first_refused = std::ranges::find_if(before, is_refused);
  if (first_refused == before.end()) return {};

  for (const Request& request : before) {
    for (const Arch arch : {request.target.from, request.target.image.arch}) {
      if (arch.gpu.is_plausible() || support.has(arch)) continue;
      throw Error(cat("no GPU has the target ", arch, " (", where_asked(request, call.command), "); ",
                      device_compiler_of(call), " supports ", join(support.archs(), " ")));
    }
  }

  Change change{"targets.unsupported", place,
                cat(device_compiler_of(call), " does not support ", refused_names(before, support))};
  const auto stop = [&](const std::string& why) {
    return Error(cat(change.reason, " (", where_asked(*first_refused, call.command), "), and ", why,
                     "; it supports ", join(support.archs(), " "),
                     ". Use another toolkit, or set targets.only"));
  };
  if (mode == Unsupported::error) throw stop(cat("targets.unsupported is 'error' (", place, ')'));

  Requests after = before;
  if (mode == Unsupported::migrate) {
    after = migrate(before, support);
  } else {
    std::erase_if(after, [&](const Request& request) {
      const auto is_sibling = [&](const Request& other) {
        return other.asker == request.asker && is_refused(other);
      };
      return is_refused(request) || (request.is_implied && std::ranges::any_of(before, is_sibling));
    });
  }
  if (call.command.has_trait(kOneTarget)) keep_one(after, before, call.command);
  if (after.empty()) throw stop("no target is left");
  write_targets(change, call, before, after);
  if (!call.command.has_trait(kOneTarget)) {
    if (std::string loss = describe_loss(before, after, support); !loss.empty())
      change.warning = std::move(loss);
  }
  return change;
}

Change drop_targets_from_query(const Call& call) {
  Change change{"targets.unsupported", call.policy().targets.unsupported.place,
                "nvcc may refuse this target, though it is only asked a question"};
  const Support& support = call.support();
  const auto is_refused = [&support](const Request& request) {
    return !is_supported(request.target, support);
  };
  if (support.empty() || std::ranges::none_of(read_targets(call), is_refused)) return {};
  change.remove_all(call.command, "gpu-architecture");
  change.remove_all(call.command, "gpu-code");
  return change;
}

Change separate_family_twins(const Call& call) {
  if (!call.support().has_families()) return {};
  const Requests before = read_targets(call);
  Requests after = before;
  remove_family_twins(after);
  if (after.size() == before.size()) return {};
  Change change{"targets.unsupported", call.policy().targets.unsupported.place,
                "nvcc refuses a cubin beside its family's, which serves the same GPUs"};
  write_targets(change, call, before, after);
  return change;
}

}  // namespace shim::passes
