#include "audit/presentation.hpp"

#include <map>

#include "base/format.hpp"
#include "base/json.hpp"

namespace shim::audit {
namespace {

constexpr Gpu kCommonGpus[] = {{75}, {80}, {86}, {89}, {90}, {100}, {120}};

std::set<Image> all_images(const Binary& binary) {
  std::set<Image> images;
  for (const object::FatBinary& fat : binary.code) images.insert(fat.images.begin(), fat.images.end());
  return images;
}

std::set<Gfx> all_gfx(const Binary& binary) {
  std::set<Gfx> targets;
  for (const object::HipBundle& bundle : binary.hip)
    targets.insert(bundle.targets.begin(), bundle.targets.end());
  return targets;
}

template <class Cuda, class Hip>
Strings both(const Cuda& cuda, const Hip& hip) {
  Strings names;
  for (const auto& one : cuda) names.push_back(cat(one));
  for (const auto& one : hip) names.push_back(cat(one));
  return names;
}

Requirement audit_columns(const Scan& scan, const Verdict& verdict) {
  if (!verdict.required.empty()) return verdict.required;
  Requirement columns;
  for (const Binary& binary : scan.binaries) {
    for (const Image image : all_images(binary)) columns.needs.insert({image.arch.gpu});
    columns.gfx.merge(all_gfx(binary));
  }
  if (columns.needs.empty() && !columns.gfx.empty()) return columns;
  for (const Gpu gpu : kCommonGpus) columns.needs.insert({gpu});
  return columns;
}

/// Each column's name and cell.
std::vector<std::pair<std::string, std::string>> cells_of(const Binary& binary, const Requirement& columns) {
  std::vector<std::pair<std::string, std::string>> cells;
  for (const Need need : columns.needs) cells.emplace_back(cat(need), cat(coverage(need, binary.code)));
  for (const Gfx& gpu : columns.gfx) cells.emplace_back(cat(gpu), cat(coverage(gpu, binary.hip)));
  return cells;
}

Json binary_json(const Binary& binary, const Requirement& columns, const Verdict& verdict) {
  std::map<std::pair<GfxTargets, Images>, std::size_t> counts;
  for (const object::FatBinary& fat : binary.code) ++counts[{{}, fat.images}];
  for (const object::HipBundle& bundle : binary.hip) ++counts[{bundle.targets, {}}];
  const auto target_list = [](const auto& list) {
    return Json{{"images", both(list.first.second, list.first.first)}, {"count", list.second}};
  };
  Json serves = Json::object();
  for (const auto& [name, cell] : cells_of(binary, columns)) serves[name] = cell;
  return {
      {"file", binary.name},
      {"images", both(all_images(binary), all_gfx(binary))},
      {"fat_binaries", json_array(counts, target_list)},
      {"serves", serves},
      {"missing", both(missing_from(binary, verdict.required), gfx_missing_from(binary, verdict.required))}};
}

Json unreadable_json(const Unreadable& file) { return {{"file", file.name}, {"error", file.reason}}; }

}  // namespace

std::string audit_table(const Scan& scan, const Verdict& verdict) {
  if (scan.binaries.empty()) return {};
  const Requirement columns = audit_columns(scan, verdict);
  std::vector<Strings> rows = {{"file"}};
  for (const std::string& name : both(columns.needs, columns.gfx)) rows[0].push_back(name);
  rows[0].emplace_back("images");
  for (const Binary& binary : scan.binaries) {
    Strings& row = rows.emplace_back(Strings{without_controls(binary.name)});
    for (const auto& [name, cell] : cells_of(binary, columns)) row.push_back(binary.empty() ? "-" : cell);
    row.push_back(binary.empty() ? "no device code" : join(both(all_images(binary), all_gfx(binary)), " "));
  }
  return format_table(rows);
}

std::string audit_json(const Scan& scan, const Verdict& verdict) {
  const Requirement columns = audit_columns(scan, verdict);
  const auto spell = [&](const Binary& binary) { return binary_json(binary, columns, verdict); };
  return format_json({{"version", 1},
                      {"required", both(verdict.required.needs, verdict.required.gfx)},
                      {"missing", both(verdict.missing, verdict.missing_gfx)},
                      {"files", json_array(scan.binaries, spell)},
                      {"unreadable", json_array(scan.unreadable, unreadable_json)}});
}

Strings audit_complaints(const Scan& scan, const Verdict& verdict) {
  Strings lines;
  for (const Unreadable& file : scan.unreadable)
    lines.push_back(without_controls(cat(file.name, ": ", file.reason)));
  for (const std::string& message : verdict.messages) lines.push_back(without_controls(message));
  return lines;
}

}  // namespace shim::audit
