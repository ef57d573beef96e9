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

Needs audit_columns(const Scan& scan, const Verdict& verdict) {
  if (!verdict.required.needs.empty()) return verdict.required.needs;
  Needs columns;
  for (const Gpu gpu : kCommonGpus) columns.insert({gpu});
  for (const Binary& binary : scan.binaries) {
    for (const Image image : all_images(binary)) columns.insert({image.arch.gpu});
  }
  return columns;
}

Json binary_json(const Binary& binary, const Needs& columns, const Verdict& verdict) {
  std::map<Images, std::size_t> counts;
  for (const object::FatBinary& fat : binary.code) ++counts[fat.images];
  const auto target_list = [](const auto& list) {
    return Json{{"images", json_strings(list.first)}, {"count", list.second}};
  };
  Json serves = Json::object();
  for (const Need need : columns) serves[cat(need)] = cat(coverage(need, binary.code));
  return {{"file", binary.name},
          {"images", json_strings(all_images(binary))},
          {"fat_binaries", json_array(counts, target_list)},
          {"serves", serves},
          {"missing", json_strings(missing_from(binary, verdict.required))}};
}

Json unreadable_json(const Unreadable& file) { return {{"file", file.name}, {"error", file.reason}}; }

}  // namespace

std::string audit_table(const Scan& scan, const Verdict& verdict) {
  if (scan.binaries.empty()) return {};
  const Needs columns = audit_columns(scan, verdict);
  std::vector<Strings> rows = {{"file"}};
  for (const Need need : columns) rows[0].push_back(cat(need));
  rows[0].emplace_back("images");
  for (const Binary& binary : scan.binaries) {
    Strings& row = rows.emplace_back(Strings{without_controls(binary.name)});
    for (const Need need : columns)
      row.push_back(binary.code.empty() ? "-" : cat(coverage(need, binary.code)));
    row.push_back(binary.code.empty() ? "no device code" : join(all_images(binary), " "));
  }
  return format_table(rows);
}

std::string audit_json(const Scan& scan, const Verdict& verdict) {
  const Needs columns = audit_columns(scan, verdict);
  const auto spell = [&](const Binary& binary) { return binary_json(binary, columns, verdict); };
  return format_json({{"version", 1},
                      {"required", json_strings(verdict.required.needs)},
                      {"missing", json_strings(verdict.missing)},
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
