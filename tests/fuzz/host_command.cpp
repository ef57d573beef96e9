// A call of GCC or Clang: one word a line, and the same text as the response file that any @ names.

#include "base/quoting.hpp"
#include "command/clang.hpp"
#include "command/nvcc_words.hpp"
#include "command/work.hpp"
#include "fuzz_target.hpp"

namespace shim {
namespace {

void fuzz_host_command(std::string_view input) {
  const auto lines = split(input, "\n");
  const Strings words(lines.begin(), lines.end());
  const std::string file = replace_all(std::string(input), "@f", "");
  Command command;
  try {
    command = kGcc.parse(words, [&file](const std::string&) { return std::optional(file); }, {});
  } catch (const Unparsable&) {
    return;
  }
  CHECK(shell_join(kGcc.print("cc", command, {}).argv) ==
        cat("cc", words.empty() ? "" : " ", shell_join(words)));
  CHECK_NOTHROW(describe_work(command));
  const Command offloading = in_clangs_dialect(command);
  CHECK((kClang.print("cc", offloading, {}).argv == kGcc.print("cc", command, {}).argv));
  CHECK_NOTHROW(describe_work(offloading));
}

Strings host_command_seeds() {
  return {"-c\na.cpp\n-o\na.o\n-DA=\"x y\"\n-isystem\n/usr/include\n-std=gnu++17\n-MF\na.d",
          "@f\n'a b.o'\n-Xlinker\n-rpath\n-Wl,-z,now\n-L/a\\ b\n-lm",
          "--offload-arch=gfx906,gfx90a\n-Xarch_host\n-O2\n-x\nhip\na.cpp\n--cuda-device-only"};
}

[[maybe_unused]] const bool kHostCommand =
    register_fuzz_target("host_command", {fuzz_host_command, host_command_seeds});

}  // namespace
}  // namespace shim
