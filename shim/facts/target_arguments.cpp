#include "facts/target_arguments.hpp"

#include <map>
#include <set>

#include "facts/clang.hpp"
#include "targets/gencode.hpp"

namespace shim::inline facts {
namespace {

/// nvcc then takes no -gencode, and -arch means LTO code.
bool compiles_with_dlto(const Call& call) {
  return call.work.cuda_sources > 0 && call.command.has("dlink-time-opt");
}

Targets targets_of_keyword(std::string_view keyword, const Call& call, bool lto) {
  const Support& support = call.toolkit().support;
  Images images;
  if (keyword == "all") images = support.all();
  if (keyword == "all-major") images = support.all_major();
  if (keyword == "native") {
    for (const Gpu gpu : call.facts->gpus()) images.push_back({Code::cubin, {gpu}});
    if (images.empty()) return expand_arch({Code::cubin, call.toolkit().default_arch}, lto);
  }
  for (Image& image : images) {
    if (lto && image.is_native()) image.code = Code::lto;
  }
  return targets_for(images);
}

std::string codes_of(const Command& command) {
  Strings codes;
  for (const Argument& argument : command.arguments) {
    if (argument.is("gpu-code")) codes.push_back(argument.value);
  }
  return join(codes, ",");
}

Requests read_arch(const std::string& value, int asker, const Call& call) {
  if (call.command.has("gpu-code"))
    return requests_for(parse_arch_and_code(value, codes_of(call.command)).value_or(Targets()), asker);

  const bool lto = compiles_with_dlto(call);
  const auto image = parse_image(value);
  Requests requests =
      requests_for(image ? expand_arch(*image, lto) : targets_of_keyword(value, call, lto), asker);
  if (call.command.has_trait(kOneTarget) && (image || value == "native") && !requests.empty()) {
    const Target only = requests.front().target;
    return {{image ? Target{image->arch, *image} : only, asker}};
  }
  for (Request& request : requests) request.is_implied = image && request.target.from != image->arch;
  return requests;
}

Arguments as_gencodes(const Targets& targets) {
  Arguments arguments;
  for (std::string& value : format_gencodes(targets))
    arguments.push_back(make_argument("generate-code", std::move(value)));
  return arguments;
}

std::optional<Image> as_arch(const Targets& targets, const Command& command, bool lto) {
  const bool is_single = command.has_trait(kOneTarget) && targets.size() == 1;
  if (is_single && targets[0].from == targets[0].image.arch) return targets[0].image;
  return abbreviate_as_arch(targets, lto);
}

/// Replaces the argument at `asker`. The last -arch also speaks for -code and for each -arch that it
/// overrode.
void replace_asker(Change& change, const Command& command, int asker, Arguments replacement) {
  if (asker < 0) {
    change.additions.insert(change.additions.end(), replacement.begin(), replacement.end());
    return;
  }
  const auto index = static_cast<std::size_t>(asker);
  change.edits.push_back({index, std::move(replacement)});
  if (command.arguments[index].is("generate-code")) return;
  for (std::size_t i = 0; i < command.arguments.size(); ++i) {
    const Argument& other = command.arguments[i];
    if (i != index && (other.is("gpu-architecture") || other.is("gpu-code"))) change.edits.push_back({i});
  }
}

/// Keeps to -arch, which alone goes with -dlto, or else spells the LTO code out and drops -dlto.
void write_with_dlto(Change& change, const Call& call, Targets targets) {
  const bool links = call.work.phases.back() != Phase::compile && !call.work.includes(Phase::preprocess);
  const Arch first = targets.front().from;
  const bool is_one_gpu =
      std::ranges::all_of(targets, [&](const Target& target) { return target.from.gpu == first.gpu; });
  if (is_one_gpu && (links || call.command.has_trait(kOneTarget) || abbreviate_as_arch(targets, true))) {
    return change.set_single(call.command,
                             make_argument("gpu-architecture", to_string(Image{Code::cubin, first})));
  }
  for (Target& target : targets) {
    if (target.image.is_native()) target.image.code = links ? Code::cubin : Code::lto;
  }
  if (links)
    change.warning = "-dlto is dropped: nvcc cannot compile and link a list of targets with it in one call";
  change.remove_all(call.command, "gpu-architecture");
  change.remove_all(call.command, "dlink-time-opt");
  change.additions = as_gencodes(targets);
}

}  // namespace

Requests read_targets(const Call& call) {
  if (call.narrowed) return read_clangs_targets(call);
  if (!call.command.is_for(kNvcc) || call.toolkit().support.empty()) return {};
  const Argument* arch = call.command.last("gpu-architecture");
  Requests requests;
  bool names_any = false;
  for (const Argument& argument : call.command.arguments) {
    if (&argument != arch && !argument.is("generate-code")) continue;
    names_any = true;
    const int asker = static_cast<int>(&argument - call.command.arguments.data());
    const Requests more = &argument == arch
                              ? read_arch(argument.value, asker, call)
                              : requests_for(parse_gencode(argument.value).value_or(Targets()), asker);
    requests.insert(requests.end(), more.begin(), more.end());
  }
  if (const Argument* code = call.command.last("gpu-code"); code != nullptr && !names_any) {
    return requests_for(parse_code_alone(codes_of(call.command)).value_or(Targets()),
                        static_cast<int>(code - call.command.arguments.data()));
  }
  if (names_any) return requests;
  return read_arch(to_string(Image{Code::cubin, call.toolkit().default_arch}), kDefaultTarget, call);
}

void write_targets(Change& change, const Call& call, const Requests& before, const Requests& after) {
  const auto as_set = [](const Requests& requests) {
    const Targets targets = targets_of(requests);
    return std::set<Target>(targets.begin(), targets.end());
  };
  if (as_set(before) == as_set(after)) return;
  if (call.narrowed) return write_clangs_targets(change, call, images_of(after));
  if (compiles_with_dlto(call) && !call.command.has("generate-code") && !call.command.has("gpu-code")) {
    return write_with_dlto(change, call, targets_of(after));
  }

  std::map<int, std::pair<Targets, Targets>> by_asker;
  for (const Request& request : before) by_asker[request.asker].first.push_back(request.target);
  for (const Request& request : after) by_asker[request.asker].second.push_back(request.target);
  for (const auto& [asker, lists] : by_asker) {
    const auto& [old_targets, new_targets] = lists;
    // The default target lapses as soon as another is named, so it has to be spelled out.
    if (old_targets == new_targets && asker != kDefaultTarget) continue;
    const bool was_arch =
        asker >= 0 && call.command.arguments[static_cast<std::size_t>(asker)].is("gpu-architecture");
    const auto arch = was_arch ? as_arch(new_targets, call.command, false) : std::nullopt;
    replace_asker(
        change, call.command, asker,
        arch ? Arguments{make_argument("gpu-architecture", to_string(*arch))} : as_gencodes(new_targets));
  }
}

}  // namespace shim::inline facts
