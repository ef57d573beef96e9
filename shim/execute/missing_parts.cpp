#include "execute/missing_parts.hpp"

#include <set>

#include "base/error.hpp"
#include "cures/symptoms.hpp"
#include "facts/optional_libraries.hpp"
#include "gather/discovery.hpp"
#include "os/files.hpp"
#include "project/mirror.hpp"
#include "store/parts.hpp"
#include "store/store.hpp"

namespace shim::execute {
namespace {

/// What every toolkit should have: a pattern for what a call misses, and a header that shows the part is
/// there.
constexpr std::pair<const char*, const char*> kCoreParts[] = {{"cuda_runtime*.h", "cuda_runtime.h"},
                                                              {"crt/*", "crt/host_config.h"},
                                                              {"nv/target", "nv/target"},
                                                              {"thrust/*", "thrust/version.h"},
                                                              {"cub/*", "cub/version.cuh"},
                                                              {"cuda/*", "cuda/std/version"},
                                                              {"cuda_profiler_api.h", "cuda_profiler_api.h"}};

bool has_header(const Toolkit& toolkit, std::string_view name) {
  return os::path_exists(toolkit.include / name) || os::path_exists(toolkit.include / "cccl" / name);
}

/// With the library's own header or file in place, the fault is the build's search path.
bool lacks(const Toolkit& toolkit, const Library& library, const std::string& missed) {
  if (!missed.starts_with("-l")) return !has_header(toolkit, split(library.headers, " ").front());
  return std::ranges::none_of(os::names_in(library_directory(toolkit)), [&missed](const std::string& file) {
    return file.starts_with(cat("lib", missed.substr(2), '.'));
  });
}

Strings missed_of(const Library& library, const cures::Evidence& evidence) {
  cures::Symptoms symptoms;
  for (const std::string_view header : split(library.headers, " ")) symptoms.missing.emplace_back(header);
  for (const std::string_view name : split(library.links, " ")) symptoms.missing.push_back(cat("-l", name));
  return evidence.met(symptoms);
}

Provision complete_stored(const Call& call, const fs::path& prefix, const cures::Evidence& evidence) {
  // Each gets one more attempt even if it is there, since another call may just have brought it.
  static std::set<std::string_view> tried;
  Strings names;
  Strings missed;
  for (const Library& library : optional_libraries()) {
    const Strings met = missed_of(library, evidence);
    if (met.empty() || !tried.insert(library.name).second) continue;
    names.emplace_back(library.name);
    missed.push_back(met.front());
  }
  if (names.empty()) return {};
  const store::Order order =
      store::order_libraries(prefix, names, cat("the build needs ", join(missed, ", ")));
  try {
    if (!store::provide(order, call.policy().install.value)) return {false, {store::offer(order)}};
  } catch (const Error& error) {
    return {false, {error.what()}};
  }
  for (const fs::path& mirror : call.facts->mirrors().in_force)
    project::add_new_links(mirror, call.toolkit(), call.policy());
  return {true};
}

Provision offer_whole_toolkit(const Toolkit& toolkit, const cures::Evidence& evidence) {
  const auto releases = store::releases_named(to_string(toolkit.version));
  if (!releases) return {};
  store::Order order{.releases = *releases};
  Strings missed;
  for (const auto& [pattern, header] : kCoreParts) {
    const Strings met = evidence.met({.missing = {pattern}});
    if (!met.empty() && !has_header(toolkit, header)) missed.push_back(met.front());
  }
  for (const Library& library : optional_libraries()) {
    const Strings met = missed_of(library, evidence);
    if (met.empty() || !lacks(toolkit, library, met.front())) continue;
    order.libraries.emplace_back(library.name);
    missed.push_back(met.front());
  }
  if (missed.empty()) return {};
  return {false,
          {cat("CUDA ", toolkit.version, " (", toolkit.nvcc, ") lacks ", join(missed, ", "),
               "; add the part in the way that the toolkit was installed, or build with --toolkit ",
               toolkit.version, " after: ", store::command_for(order))}};
}

}  // namespace

Provision provide_missing_parts(const Call& call, std::string_view output) {
  const cures::Evidence evidence(output);
  const auto& prefix = call.toolkit().stored_prefix;
  return prefix ? complete_stored(call, *prefix, evidence) : offer_whole_toolkit(call.toolkit(), evidence);
}

}  // namespace shim::execute
