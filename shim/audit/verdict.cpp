#include "audit/verdict.hpp"

namespace shim {
namespace {

constexpr std::size_t kMembersNamed = 3;

/// "7.5 in 2 of 40 fat binaries (a.o, b.o)"
std::string describe_gaps(Need need, const FatBinaries& library) {
  const auto lacking = gaps(need, library);
  Strings members;
  for (const FatBinary* fat : lacking) {
    if (fat->member.empty() || contains(members, fat->member)) continue;
    members.push_back(members.size() < kMembersNamed ? fat->member : "...");
    if (members.size() > kMembersNamed) break;
  }
  return cat(need, " in ", lacking.size(), " of ", library.size(), " fat binaries",
             members.empty() ? "" : cat(" (", join(members, ", "), ')'));
}

void explain_verdict(const Binary& binary, const Needs& missing, Verdict& verdict) {
  Needs absent;
  Needs tolerated;
  for (const Need need : verdict.required) {
    const Coverage found = coverage(need, binary.code);
    if (found == Coverage::none) absent.insert(need);
    if (found != Coverage::partial) continue;
    if (!missing.contains(need)) {
      tolerated.insert(need);
      continue;
    }
    verdict.messages.push_back(
        cat(binary.name, ": no code for ", describe_gaps(need, binary.code),
            verdict.rule == PartialRule::fail ? "" : "; if that is meant, pass --partial allow"));
  }
  if (!absent.empty()) verdict.messages.push_back(cat(binary.name, ": no code for ", join(absent, ", ")));
  if (!tolerated.empty() && verdict.rule == PartialRule::automatic) {
    verdict.messages.push_back(
        cat("note: ", binary.name, ": only some kernels serve ", join(tolerated, ", "),
            "; it seems to pick them by GPU, so it passes unless you give --partial fail"));
  }
}

}  // namespace

Needs missing_from(const Binary& binary, const Needs& required, PartialRule rule) {
  Needs missing = binary.code.empty() ? Needs() : required;
  std::erase_if(missing, [&](Need need) {
    const Coverage found = coverage(need, binary.code);
    if (found != Coverage::partial) return found != Coverage::none;
    return rule == PartialRule::allow ||
           (rule == PartialRule::automatic && gaps_look_deliberate(need, binary.code));
  });
  return missing;
}

Verdict judge(const Scan& scan, const Needs& required, PartialRule rule) {
  Verdict verdict{required, rule, {}, {}};
  bool has_device_code = false;
  for (const Binary& binary : scan.binaries) {
    if (binary.code.empty()) continue;
    has_device_code = true;
    const Needs missing = missing_from(binary, required, rule);
    explain_verdict(binary, missing, verdict);
    verdict.missing.insert(missing.begin(), missing.end());
  }
  if (!has_device_code && !required.empty()) {
    verdict.missing = required;
    verdict.messages.push_back(cat("found no device code at all, so nothing serves ", join(required, ", ")));
  }
  return verdict;
}

}  // namespace shim
