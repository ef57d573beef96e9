#include "gather/clang.hpp"

#include "os/child.hpp"
#include "os/environment.hpp"
#include "os/probe_cache.hpp"

namespace shim::gather {

std::string dry_run_of_clang(const fs::path& clang, const Strings& words) {
  Strings argv = {clang, "-###", "-fno-color-diagnostics"};
  argv.insert(argv.end(), words.begin(), words.end());
  std::string question = join(argv, "\n");
  for (const char* name : {"PATH", "ROCM_PATH", "HIP_PATH", "HIP_DEVICE_LIB_PATH"})
    question += '\n' + os::variable(name);
  return os::cached_about({clang}, question, [&] {
    const os::Captured answer = os::capture({argv});
    os::Finding finding{answer.output, {clang}};
    for (const std::string& word : words) {
      if (has_substring(word, "-path=")) finding.sources.emplace_back(text_after(word, "=", ""));
    }
    // There is no telling where that which is missing may be installed next.
    if (!answer.ran_to_its_end() || has_substring(answer.output, "cannot find")) finding.sources.clear();
    return finding;
  });
}

}  // namespace shim::gather
