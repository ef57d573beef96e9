#include "launch/plan.hpp"

#include <sys/mman.h>

#include "launch/mirror.hpp"
#include "nvcc/parser.hpp"
#include "nvcc/printer.hpp"
#include "toolkit/discovery.hpp"
#include "util/directories.hpp"

namespace shim {
namespace {

/// Reading a pipe would take its content from nvcc.
std::optional<std::string> read_options_file(const std::string& path) {
  return is_plain_file(path) ? read_file(path) : std::nullopt;
}

/// Named after its content, so that a compiler cache hits and an explained command still works later.
std::string write_options_file(const std::string& text) {
  if (const auto directory = writable_directory(Storage::cache, "options")) {
    const fs::path path = *directory / (digest(text) + ".rsp");
    if (read_options_file(path) == text || write_atomically(path, text)) return path;
  }
  Descriptor memory(memfd_create("options", 0));  // nvcc inherits it
  if (!memory || !write_all(memory.get(), text))
    throw Unparsable("there is no room for a rewritten options file");
  return cat("/proc/self/fd/", memory.release());
}

}  // namespace

Plan plan_call(const Strings& words, const Setup& setup) {
  try {
    const Call call{words, variable(kPrependVariable), variable(kAppendVariable), variable(kCcbinVariable)};
    Rewrite result =
        rewrite(parse_call(call, read_options_file), setup.toolkit, setup.policy, ThisMachine(setup.toolkit));
    Invocation invocation =
        print_command(runnable_nvcc(setup, result.command), result.command, write_options_file);
    if (setup.toolkit.is_wrapper) guard_against_loop(invocation);
    return {std::move(invocation), std::move(result)};
  } catch (const Misencoded& problem) {
    Plan plan = plan_unchanged(words, runnable_nvcc(setup), problem.what());
    plan.rewrite.notes.push_back(cat("warning: ", problem.what()));
    return plan;
  } catch (const Unparsable& problem) {
    return plan_unchanged(words, runnable_nvcc(setup), problem.what());
  }
}

Plan plan_unchanged(const Strings& words, const fs::path& nvcc, std::string why) {
  Invocation invocation{{nvcc}};
  invocation.argv.insert(invocation.argv.end(), words.begin(), words.end());
  if (is_wrapper(nvcc)) guard_against_loop(invocation);
  return {std::move(invocation), {}, std::move(why)};
}

std::optional<std::string> reason_to_stand_aside() {
  if (variable_is_on("NVCC_SHIM_DISABLE")) return "NVCC_SHIM_DISABLE is set";
  if (is_inside_wrapper()) return "a shim has rewritten it already";
  return std::nullopt;
}

}  // namespace shim
