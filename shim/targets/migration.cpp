#include "targets/migration.hpp"

#include <set>

#include "targets/serving.hpp"

namespace shim::inline targets {
namespace {

Arch renamed(Arch arch, const Support& support) {
  const auto other = other_name(arch.gpu);
  return other && !support.has({arch.gpu}) && support.has({*other}) ? Arch{*other, arch.suffix} : arch;
}

class Migration {
 public:
  Migration(const Requests& requests, const Support& support)
      : support_(support), asked_(images_of(requests)) {
    for (const Image& image : asked_) {
      const Arch arch = renamed(image.arch, support);
      if (support.has(arch)) planned_.push_back({image.code, arch});
    }
  }

  bool is_too_old(Image image) const { return image.arch.gpu < support_.lowest().gpu; }

  Targets replace(const Target& target) {
    Targets targets;
    for (const Image& image : replace(Image{target.image.code, renamed(target.image.arch, support_)})) {
      if (!contains(planned_, image)) planned_.push_back(image);
      targets.push_back({fit_virtual(renamed(target.from, support_), image), image});
    }
    return targets;
  }

 private:
  Images replace(Image image) const {
    if (support_.has(image.arch)) return {image};
    if (is_too_old(image)) return replace_old(image);
    return image.arch.is_plain() ? replace_new(image) : replace_new_suffixed(image);
  }

  Images replace_old(Image image) const {
    const Image lowest{image.code, support_.lowest()};
    if (image.code == Code::ptx || contains(asked_, Image{Code::ptx, image.arch})) return {lowest};
    for (const Gpu gpu : support_.gpus()) {
      if (loads(gpu, image) && service(gpu, planned_) != Service::native) return {{image.code, {gpu}}};
    }
    return {};
  }

  Images replace_new(Image image) const {
    const Gpu gpu = image.arch.gpu;
    if (image.is_native()) {
      if (service(gpu, planned_) == Service::native && !contains(asked_, Image{Code::ptx, image.arch}))
        return {};
      if (const auto native = support_.best_image_for(gpu, image.code)) return {*native};
    }
    return {support_.best_image_for(gpu, Code::ptx).value()};
  }

  Images replace_new_suffixed(Image image) const {
    Images members;
    if (image.arch.suffix != Suffix::family || support_.has_families()) return members;
    for (const Arch arch : support_.archs()) {
      if (arch.suffix == Suffix::specific && loads(arch.gpu, image)) members.push_back({image.code, arch});
    }
    return members;
  }

  /// The virtual architecture nearest to `from` that the toolkit has and that can become `image`.
  Arch fit_virtual(Arch from, Image image) const {
    if (image.code == Code::ptx || from.gpu > image.arch.gpu) return image.arch;
    if (support_.has(from)) return from;
    if (from.gpu < support_.lowest().gpu) return support_.lowest();
    if (!from.is_plain() || from.gpu == image.arch.gpu) return image.arch;
    return support_.best_image_for(from.gpu, Code::ptx).value().arch;
  }

  const Support& support_;
  Images asked_;
  Images planned_;
};

/// For a list that is too old throughout.
Requests lowest_target(const Requests& requests, const Support& support) {
  const Images asked = images_of(requests);
  const auto has = [&](Code code) { return std::ranges::count(asked, code, &Image::code) > 0; };
  Targets targets;
  if (has(Code::cubin) || !has(Code::lto)) targets.push_back(make_target(Code::cubin, support.lowest()));
  if (has(Code::lto)) targets.push_back(make_target(Code::lto, support.lowest()));
  targets.push_back(make_target(Code::ptx, support.lowest()));
  return requests_for(targets, requests.back().asker);
}

}  // namespace

Requests requests_for(const Targets& targets, int asker) {
  Requests requests;
  for (const Target& target : targets) requests.push_back({target, asker});
  return requests;
}

Targets targets_of(const Requests& requests) {
  Targets targets;
  for (const Request& request : requests) targets.push_back(request.target);
  return targets;
}

Images images_of(const Requests& requests) { return images_of(targets_of(requests)); }

bool is_supported(const Target& target, const Support& support) {
  return support.has(target.from) && support.has(target.image.arch);
}

Requests migrate(const Requests& requests, const Support& support) {
  Migration migration(requests, support);
  const auto is_too_old = [&](const Request& request) { return migration.is_too_old(request.target.image); };
  if (!requests.empty() && std::ranges::all_of(requests, is_too_old)) return lowest_target(requests, support);

  std::set<Image> built;
  for (const Request& request : requests) {
    if (!request.is_implied && is_supported(request.target, support)) built.insert(request.target.image);
  }
  Requests result;
  std::optional<int> answered;  // the last asker to get something that it spelled out
  for (const Request& request : requests) {
    if (request.is_implied && answered != request.asker) continue;
    if (is_supported(request.target, support)) {
      answered = request.asker;
      result.push_back(request);
      continue;
    }
    for (const Target& target : migration.replace(request.target)) {
      answered = request.asker;
      if (built.insert(target.image).second) result.push_back({target, request.asker});
    }
  }
  return result;
}

std::string lost_by(const Images& before, const Images& after, const Support& support) {
  std::set<Gpu> gpus(support.gpus().begin(), support.gpus().end());
  Gpus others = released_gpus();
  for (const Image& image : before) others.push_back(image.arch.gpu);
  for (const Gpu gpu : others) {
    const auto alias = other_name(gpu);
    if (gpu > support.lowest().gpu && !(alias && gpus.contains(*alias))) gpus.insert(gpu);
  }
  Strings lost;
  for (const Gpu gpu : lost_gpus({gpus.begin(), gpus.end()}, before, after)) lost.push_back(to_string(gpu));
  if (std::ranges::any_of(before, serves_later_gpus) && std::ranges::none_of(after, serves_later_gpus))
    lost.emplace_back(lost.empty() ? "later GPUs" : "and later GPUs");
  return join(lost, " ");
}

}  // namespace shim::inline targets
