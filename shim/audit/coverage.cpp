#include "audit/coverage.hpp"

#include "targets/serving.hpp"

namespace shim::audit {
namespace {

constexpr std::size_t kListsOfADispatcher = 3;
constexpr std::size_t kMembersNamed = 3;

using FatSelection = std::vector<const object::FatBinary*>;

Service service_of(Need need, const object::FatBinary& fat) {
  if (!need.by_ptx) return service(need.gpu, fat.images);
  const auto is_portable_ptx = [need](Image image) {
    return !image.is_native() && image.arch.is_plain() && loads(need.gpu, image);
  };
  return std::ranges::any_of(fat.images, is_portable_ptx) ? Service::jit : Service::none;
}

FatSelection served_by(Service wanted, Need need, const object::FatBinaries& library) {
  FatSelection found;
  for (const object::FatBinary& fat : library) {
    if (service_of(need, fat) == wanted) found.push_back(&fat);
  }
  return found;
}

bool has_suffix(Image image) { return !image.arch.is_plain(); }

bool is_specialised(const object::FatBinary& fat) {
  // -arch=sm_90a adds plain PTX to its cubin.
  const auto is_plain_cubin = [](Image image) { return image.is_native() && image.arch.is_plain(); };
  return fat.stage == object::FatBinary::Stage::loose ||
         (std::ranges::any_of(fat.images, has_suffix) && std::ranges::none_of(fat.images, is_plain_cubin));
}

/// Whether the gaps look like the work of a library that picks its kernels by GPU, as cuBLAS does. Two target
/// lists otherwise look like one list and a source file that missed it. Only running the code could tell.
bool gaps_look_deliberate(const FatSelection& gaps, const object::FatBinaries& library) {
  std::set<Images> lists;
  for (const object::FatBinary& fat : library) lists.insert(fat.images);
  if (lists.size() >= kListsOfADispatcher) return true;
  // Code that is tuned for new GPUs may keep kernels for its oldest alone, as cuDNN does. A file that was
  // left to nvcc's default would have PTX as well.
  const auto is_for_the_oldest = [&lists](const object::FatBinary& fat) {
    return fat.images.size() == 1 && fat.images[0].code == Code::cubin &&
           std::ranges::any_of(lists, [&fat](const Images& list) {
             return list[0] == fat.images[0] && std::ranges::any_of(list, has_suffix);
           });
  };
  return std::ranges::all_of(
      gaps, [&](const object::FatBinary* fat) { return is_specialised(*fat) || is_for_the_oldest(*fat); });
}

bool fails_by_gaps(Need need, const object::FatBinaries& library, PartialRule rule) {
  const FatSelection gaps = served_by(Service::none, need, library);
  if (gaps.empty() || gaps.size() == library.size()) return !gaps.empty();
  return rule == PartialRule::fail ||
         (rule == PartialRule::automatic && !gaps_look_deliberate(gaps, library));
}

FatSelection forbidden_jit(Need need, const object::FatBinaries& library, const Requirement& required) {
  return required.allows_jit ? FatSelection() : served_by(Service::jit, {need.gpu}, library);
}

/// "7.5 in 2 of 40 fat binaries (a.o, b.o)"
std::string describe_selection(Need need, const FatSelection& selection, const object::FatBinaries& library) {
  Strings members;
  for (const object::FatBinary* fat : selection) {
    if (fat->member.empty() || contains(members, fat->member)) continue;
    members.push_back(members.size() < kMembersNamed ? fat->member : "...");
    if (members.size() > kMembersNamed) break;
  }
  return cat(need, " in ", selection.size(), " of ", library.size(), " fat binaries",
             members.empty() ? "" : cat(" (", join(members, ", "), ')'));
}

void explain_verdict(const Binary& binary, const Requirement& required, Strings& messages) {
  Needs absent;
  Needs tolerated;
  for (const Need need : required.needs) {
    if (const FatSelection jit = forbidden_jit(need, binary.code, required); !jit.empty())
      messages.push_back(
          cat(binary.name, ": no cubin, only PTX, for ", describe_selection({need.gpu}, jit, binary.code)));
    const Coverage found = coverage(need, binary.code);
    if (found == Coverage::none) absent.insert(need);
    if (found != Coverage::partial) continue;
    if (!fails_by_gaps(need, binary.code, required.partial)) {
      tolerated.insert(need);
      continue;
    }
    messages.push_back(
        cat(binary.name, ": no code for ",
            describe_selection(need, served_by(Service::none, need, binary.code), binary.code),
            required.partial == PartialRule::fail ? "" : "; if that is meant, pass --partial allow"));
  }
  if (!absent.empty()) messages.push_back(cat(binary.name, ": no code for ", join(absent, ", ")));
  if (!tolerated.empty() && required.partial == PartialRule::automatic) {
    messages.push_back(cat("note: ", binary.name, ": only some kernels serve ", join(tolerated, ", "),
                           "; it seems to pick them by GPU, so it passes unless you give --partial fail"));
  }
}

bool has_other_maker(const Binary& binary, const Requirement& required) {
  return !binary.empty() &&
         (binary.code.empty() ? required.gfx.empty() : binary.hip.empty() && required.needs.empty());
}

void explain_gfx_verdict(const Binary& binary, const Requirement& required, Strings& messages) {
  const std::set<Gfx> missing = gfx_missing_from(binary, required);
  for (const Gfx& gpu : required.gfx) {
    const auto lacks_it = [&gpu](const object::HipBundle& bundle) { return !is_served(gpu, bundle.targets); };
    const bool is_partial = coverage(gpu, binary.hip) == Coverage::partial;
    if (!missing.contains(gpu) && (!is_partial || required.partial != PartialRule::automatic)) continue;
    std::string message = cat(missing.contains(gpu) ? "" : "note: ", binary.name, ": no code for ", gpu);
    if (is_partial) {
      const std::string& member = std::ranges::find_if(binary.hip, lacks_it)->member;
      message += cat(" in ", std::ranges::count_if(binary.hip, lacks_it), " of ", binary.hip.size(),
                     " bundles", member.empty() ? "" : ", first in ", member);
    }
    messages.push_back(std::move(message));
  }
}

}  // namespace

std::string to_string(Need need) { return cat(need.gpu, need.by_ptx ? "+PTX" : ""); }

std::string to_string(Coverage coverage) {
  constexpr const char* kNames[] = {"none", "partial", "jit", "native"};
  return kNames[static_cast<int>(coverage)];
}

Coverage coverage(Need need, const object::FatBinaries& library) {
  std::set<Service> services;
  for (const object::FatBinary& fat : library) services.insert(service_of(need, fat));
  if (services.empty() || *services.rbegin() == Service::none) return Coverage::none;
  if (services.contains(Service::none)) return Coverage::partial;
  return services.contains(Service::jit) ? Coverage::jit : Coverage::native;
}

Coverage coverage(const Gfx& gpu, const object::HipBundles& library) {
  const auto served =
      std::ranges::count_if(library, [&gpu](const auto& bundle) { return is_served(gpu, bundle.targets); });
  return served == 0 ? Coverage::none : served < std::ssize(library) ? Coverage::partial : Coverage::native;
}

std::set<Gfx> gfx_missing_from(const Binary& binary, const Requirement& required) {
  if (binary.hip.empty()) return has_other_maker(binary, required) ? required.gfx : std::set<Gfx>();
  std::set<GfxTargets> lists;
  for (const object::HipBundle& bundle : binary.hip) lists.insert(bundle.targets);
  const bool allows_gaps =
      required.partial == PartialRule::allow ||
      (required.partial == PartialRule::automatic && lists.size() >= kListsOfADispatcher);
  std::set<Gfx> missing = required.gfx;
  std::erase_if(missing, [&](const Gfx& gpu) {
    return coverage(gpu, binary.hip) >= (allows_gaps ? Coverage::partial : Coverage::native);
  });
  return missing;
}

Needs missing_from(const Binary& binary, const Requirement& required) {
  Needs missing = required.needs;
  if (binary.code.empty() && has_other_maker(binary, required)) return missing;
  std::erase_if(missing, [&](Need need) {
    return !fails_by_gaps(need, binary.code, required.partial) &&
           forbidden_jit(need, binary.code, required).empty();
  });
  return missing;
}

Verdict judge(const Scan& scan, const Requirement& required) {
  Verdict verdict{required, {}, {}};
  bool has_cuda = false;
  bool has_hip = false;
  for (const Binary& binary : scan.binaries) {
    has_cuda |= !binary.code.empty();
    has_hip |= !binary.hip.empty();
    if (!binary.code.empty() || has_other_maker(binary, required))
      explain_verdict(binary, required, verdict.messages);
    explain_gfx_verdict(binary, required, verdict.messages);
    verdict.missing.merge(missing_from(binary, required));
    verdict.missing_gfx.merge(gfx_missing_from(binary, required));
  }
  const auto report_absence = [&](const char* kind, const auto& gpus, auto& missing) {
    if (std::exchange(missing, gpus) == gpus) return;
    verdict.messages.push_back(cat("found no ", has_cuda || has_hip ? kind : "device",
                                   " code at all, so nothing serves ", join(gpus, ", ")));
  };
  if (!has_cuda) report_absence("CUDA", required.needs, verdict.missing);
  if (!has_hip) report_absence("HIP", required.gfx, verdict.missing_gfx);
  return verdict;
}

}  // namespace shim::audit
