#include "store/order.hpp"

#include "facts/optional_libraries.hpp"

namespace shim::store {
namespace {

constexpr int kCompilerMegabytes = 100;

int megabytes_of(const Order& order, bool only_libraries) {
  if (order.lock) {
    double bytes = 0;
    for (const Json& package : order.lock->packages)
      bytes += package.contains("size") && package["size"].is_number() ? package["size"].get<double>() : 0;
    return static_cast<int>(std::clamp(bytes / 1e6, 1.0, 1e9));
  }
  int megabytes = only_libraries ? 0 : kCompilerMegabytes;
  for (const std::string& name : order.libraries) megabytes += library_named(name).megabytes;
  return megabytes;
}

}  // namespace

std::optional<Releases> releases_named(std::string_view name) {
  const auto version = is_dotted_number(name) ? parse_version(name) : std::nullopt;
  if (!version || !Releases().includes(*version)) return std::nullopt;
  return Releases{*version, contains(name, '.') ? *version : Version{version->major, kAnyMinor}};
}

std::string release_of(const Order& order) {
  const Version highest = order.releases.highest;
  return highest.minor == kAnyMinor ? cat(highest.major) : cat(highest);
}

std::string describe(const Order& order, bool only_libraries) {
  const std::string base = cat(order.kind == "gcc" ? "GCC " : "CUDA ", release_of(order));
  const std::string parts = join(order.libraries, ", ");
  return cat(only_libraries ? cat(parts, " for ", base) : cat(base, parts.empty() ? "" : " with ", parts),
             " (about ", megabytes_of(order, only_libraries), " MB)");
}

std::string command_for(const Order& order) {
  return cat("nvcc-shim toolkit install ", order.kind == "gcc" ? "gcc-" : "", release_of(order), ' ',
             join(order.libraries, "", [](const std::string& name) { return name + ' '; }), "--yes");
}

}  // namespace shim::store
