// A whole call, with the rewrite behind it. The first byte picks a toolkit and a policy. Then come, between
// form feeds: the words, one a line; NVCC_PREPEND_FLAGS; NVCC_APPEND_FLAGS; NVCC_CCBIN; the options files a
// and b.

#include "base/error.hpp"
#include "base/quoting.hpp"
#include "fuzz_target.hpp"
#include "passes/rewriting.hpp"

namespace shim {
namespace {

std::vector<Shim> make_shims() {
  std::vector<Shim> shims;
  for (const char* policy :
       {"", "{targets: {unsupported: drop, ptx: highest}, host: {compiler: g++}}",
        "{targets: {require: [7.5], native: [8.6], compact: true}, defines: [A=1], threads: 2}",
        "{extends: [cuda13-compat, apex], targets: {only: [7.0, 12.0+PTX]}, reproducible: true}"}) {
    for (const Toolkit& toolkit : {cuda(12, 0), cuda(12, 8), cuda(12, 9), cuda(13, 0)})
      shims.emplace_back(policy, toolkit);
  }
  return shims;
}

/// Unlike `split`, it keeps the empty ones.
Strings pieces_of(std::string_view text, char separator) {
  Strings pieces(1);
  for (const char letter : text)
    letter == separator ? void(pieces.emplace_back()) : pieces.back().push_back(letter);
  return pieces;
}

/// What nvcc acts on, wherever it was read from.
std::string meaning_of(const Command& command) {
  return join(command.arguments, "", [](const Argument& argument) {
    if (argument.is("options-file")) return std::string();
    return cat(argument.option != nullptr ? argument.option->long_name : "", '=', yaml_quote(argument.value),
               ' ');
  });
}

/// The call that the real nvcc sees.
NvccInput call_after(NvccInput call, const Invocation& invocation) {
  call.words.assign(invocation.argv.begin() + 1, invocation.argv.end());
  if (invocation.environment.contains(kPrependVariable)) call.prepend_flags.clear();
  if (invocation.environment.contains(kAppendVariable)) call.append_flags.clear();
  if (invocation.environment.contains(kCcbinVariable)) call.ccbin.clear();
  return call;
}

void fuzz_command_line(std::string_view input) {
  static std::vector<Shim> shims = make_shims();
  if (input.empty() || contains(input, '\0')) return;
  Shim& nvcc = shims[static_cast<unsigned char>(input[0]) % shims.size()];
  Strings parts = pieces_of(input.substr(1), '\f');
  parts.resize(6);
  const NvccInput call{pieces_of(parts[0], '\n'), parts[1], parts[2], parts[3]};
  nvcc.files = {{"a", parts[4]}, {"b", parts[5]}};
  const auto read = [&nvcc](const std::string& path) {
    return nvcc.files.contains(path) ? std::optional(nvcc.files[path]) : std::nullopt;
  };

  try {
    // Parse, then print, is the identity.
    const Invocation same = print_command("nvcc", parse_call(call, read), {});
    CHECK(shell_join(call_after(call, same).words) == shell_join(call.words));
    CHECK(same.environment.empty());
    nvcc(call);
  } catch (const Unparsable&) {
    return;
  } catch (const Error&) {
    return;
  }
  // nvcc reads what the passes meant: no word swallows its new neighbour, and no quote is left open.
  const NvccInput rewritten = call_after(call, nvcc.invocation);
  CHECK(meaning_of(parse_call(rewritten, read)) == meaning_of(nvcc.result.command));
  if (nvcc.result.changes.empty()) CHECK(shell_join(rewritten.words) == shell_join(call.words));
}

Strings command_line_seeds() {
  const Strings calls = {
      "-c k.cu -gencode arch=compute_70,code=[sm_70,compute_70] -gencode=arch=compute_100f,code=sm_103",
      "-dc k.cu -arch=compute_60 -code=sm_60,lto_80 -dlto -std=c++14 -t0 -UA -Xptxas -v",
      "-cubin -arch sm_101a k.cu -o k.cubin -ccbin clang++ -allow-unsupported-compiler",
      "-c -x cu k.cpp -arch=native -fPIC -Os -Werror=format-security -Wp,-DX=1 -flto=auto -std=gnu++17",
      "a.o libx.so.1 -shared -arch=all-major -Wl,-rpath,$ORIGIN -Xlinker --whole-archive b.a -pthread -z now",
      "-c k.cu -optf a\f-ccbin=g++\f-Xcompiler=\"-O2,-flto\"\fg++\f\"-DA=\\\"x\\\"\"\t-optf=b\f-arch=sm_35"};
  Strings seeds;
  for (const std::string& call : calls) {
    const auto end = std::min(call.size(), call.find('\f'));
    for (const char setting : {'0', '5', ':', '?'})
      seeds.push_back(cat(setting, replace_all(call.substr(0, end), " ", "\n"), call.substr(end)));
  }
  return seeds;
}

[[maybe_unused]] const bool kCommandLine =
    register_fuzz_target("command_line", {fuzz_command_line, command_line_seeds});

}  // namespace
}  // namespace shim
