#include "os/huge_pages.hpp"

#include "hook/programs.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/invocation.hpp"
#include "os/planned_files.hpp"
#include "os/preload.hpp"

namespace shim::os {

std::string_view huge_pages_library();  // generated from the built library

namespace {

constexpr const char* kTunablesVariable = "GLIBC_TUNABLES";
/// glibc's malloc does not go through the library. Before 2.35 it ignores this.
constexpr const char* kMallocAsks = "glibc.malloc.hugetlb=1";

/// Empty if there is no place for it.
fs::path provide_library() {
  const auto library = plan_library(huge_pages_library(), Storage::cache);
  try {
    if (library) write_cache_file(*library);
  } catch (const Error&) {
    return {};
  }
  return library ? library->path : fs::path();
}

void load_library(const fs::path& library, Invocation& compiler) {
  const auto program = library.empty() ? std::nullopt : find_program_for(compiler);
  if (!program || hook::kind_of(program->c_str()) != hook::Kind::dynamic) return;
  compiler.environment.merge(preloading(library));
  const std::string users = variable(kTunablesVariable);  // the last word counts
  compiler.environment[kTunablesVariable] = users.empty() ? kMallocAsks : cat(kMallocAsks, ':', users);
}

}  // namespace

bool huge_pages_need_asking() {
  const std::string settings = "/sys/kernel/mm/transparent_hugepage/";
  // With pages of 64 KiB a huge one has 512 MiB, which is more than most steps need.
  return has_substring(read_file(settings + "enabled").value_or(""), "[madvise]") &&
         read_file(settings + "hpage_pmd_size") == cat(mebibytes(2).bytes, '\n');
}

void ask_for_huge_pages(Invocation& compiler) { load_library(provide_library(), compiler); }

}  // namespace shim::os
