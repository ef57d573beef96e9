#include "targets/sharing.hpp"

#include <map>
#include <set>

namespace shim::inline targets {
namespace {

bool takes_part_in_sharing(const Request& request) {
  const auto& [from, image] = request.target;
  return !request.is_implied && image.code != Code::lto && can_share_front_end(from) &&
         can_share_front_end(image.arch);
}

}  // namespace

bool can_share_front_end(Arch arch) { return arch.is_plain() && !arch.gpu.is_tegra(); }

std::vector<SharedFrontEnd> share_front_ends(Requests& requests) {
  std::map<int, Request> lowest;
  for (const Request& request : requests) {
    if (!takes_part_in_sharing(request)) continue;
    Request& first = lowest.try_emplace(request.target.from.gpu.generation(), request).first->second;
    if (request.target.from < first.target.from) first = request;
  }

  std::set<SharedFrontEnd> shared;
  std::set<Target> present;
  for (const Request& request : requests) present.insert(request.target);
  Requests result;
  for (Request request : requests) {
    auto& [from, image] = request.target;
    if (takes_part_in_sharing(request)) {
      const Request& first = lowest.at(from.gpu.generation());
      if (first.target.from != from) {
        shared.insert({from.gpu, first.target.from.gpu});
        from = first.target.from;
        if (image.code == Code::ptx) image.arch = from;
        request.asker = first.asker;
        if (!present.insert(request.target).second) continue;
      }
    }
    result.push_back(request);
  }
  requests = std::move(result);
  return {shared.begin(), shared.end()};
}

}  // namespace shim::inline targets
