#pragma once

#include "command/nvcc_parser.hpp"
#include "command/nvcc_printer.hpp"
#include "command/nvcc_words.hpp"
#include "passes/rewrite.hpp"
#include "policy/layers.hpp"
#include "testing.hpp"

// Lets a test read as a command line in and a command line out.

namespace shim {

inline Strings words_of(std::string_view line) {
  const auto words = split(line, " ");
  return {words.begin(), words.end()};
}

/// The facts of CUDA 12.0, 12.8, 12.9 or 13.0.
inline Toolkit cuda(int major, int minor) {
  Toolkit toolkit;
  toolkit.nvcc = "nvcc";
  toolkit.version = {major, minor};
  std::string archs = "75 80 86 87 89 90 90a";
  if (major == 12) archs += " 50 52 53 60 61 62 70 72";
  if (toolkit.version >= Version{12, 8}) archs += " 100 100a 120 120a";
  if (toolkit.version >= Version{12, 9}) archs += " 100f 103 103a 103f 120f 121 121a 121f";
  if (major == 12 && minor >= 8) archs += minor == 8 ? " 101 101a" : " 101 101a 101f";
  if (major == 13) archs += " 88 110 110a 110f";
  std::vector<Arch> supported;
  for (const auto name : split(archs, " ")) supported.push_back(parse_arch(name).value());
  toolkit.support = Support(std::move(supported));
  toolkit.default_arch = {{major == 13 ? 75 : 52}};
  toolkit.newest_gcc = major == 13 ? 15 : minor == 0 ? 12 : 14;
  toolkit.newest_clang = major == 13 ? 20 : minor == 0 ? 14 : 19;
  toolkit.error_kinds = {"all-warnings", "cross-execution-space-call", "reorder"};
  return toolkit;
}

/// The defaults with `yaml` laid over them. Threads and the era are left alone unless it says otherwise.
inline Policy policy_of(std::string_view yaml) {
  const Scratch scratch;
  return load_policy({assignment_layer("threads=keep", "test"), assignment_layer("written_for=now", "test"),
                      policy_layer(scratch.write("p.yaml", yaml), "test")});
}

/// A machine that a test sets up. A call is a line with spaces between its words, and no quoting.
class Shim : public Facts {
 public:
  explicit Shim(std::string_view yaml = "", Toolkit facts = cuda(13, 0))
      : own_toolkit(std::move(facts)), own_policy(policy_of(yaml)) {}

  /// The line starts with the program: nvcc, or a host compiler.
  Call call(std::string_view line) const {
    const Strings argv = words_of(line);
    return make_call(argv[0] == "nvcc" ? kNvcc : kGcc, {argv, {}, argv[0]}, *this);
  }

  /// The arguments that nvcc gets.
  std::string operator()(std::string_view line) { return (*this)(NvccInput{words_of(line)}); }

  std::string operator()(const NvccInput& input) {
    variables[kPrependVariable] = input.prepend_flags;
    variables[kAppendVariable] = input.append_flags;
    variables[kCcbinVariable] = input.ccbin;
    const Call made = make_nvcc_call(input.words, *this);
    if (!made.why_unreadable.empty()) throw Unparsable(made.why_unreadable);
    result = passes::rewrite(made);
    invocation = print_command("nvcc", result.command, [this](const std::string& text) {
      std::string path = cat("new", files.size(), ".rsp");
      files[path] = text;
      return path;
    });
    return join(Strings(invocation.argv.begin() + 1, invocation.argv.end()), " ");
  }

  /// What compiling with these options builds, as "7.5 8.0+PTX 90-virtual".
  std::string builds(std::string_view options) {
    (*this)(cat("-c k.cu ", options));
    return join(spell_images(result.images_after), " ");
  }

  std::string notes() const { return join(result.notes, "\n"); }
  std::string error(std::string_view line) {
    return error_of([&] { (*this)(line); });
  }

  const Policy& policy() const override { return own_policy; }
  const Toolkit& toolkit() const override { return own_toolkit; }
  std::string variable(const char* name) const override {
    return variables.contains(name) ? variables.at(name) : "";
  }
  std::optional<Ancestor> ancestor(int level) const override {
    return level < std::ssize(lineage) ? std::optional(lineage[static_cast<std::size_t>(level)])
                                       : std::nullopt;
  }
  std::optional<HostCompiler> compiler(const std::string& name) const override {
    for (const HostCompiler& one : installed) {
      if (name.empty() || name == "gcc" || one.path == name || one.path.filename() == name) return one;
    }
    return std::nullopt;
  }
  std::vector<HostCompiler> compilers() const override { return installed; }
  bool fails_unsupported(const HostCompiler& /*compiler*/, const HostCompiler& /*control*/) const override {
    return !unsupported_works;
  }
  Gpus gpus() const override { return local; }
  Resources resources() const override { return free; }
  Mirrors mirrors() const override { return own_mirrors; }
  std::optional<fs::path> directory(Area /*area*/) const override { return "/o"; }
  std::optional<Preload> step_hook() const override {
    return Preload{{"/o/hook.so", ""}, {{"LD_PRELOAD", "/o/hook.so"}}};
  }

  std::optional<std::string> text_of(const fs::path& path) const override {
    return files.contains(path) ? std::optional(files.at(path)) : std::nullopt;
  }
  std::optional<FileStatus> status_of(const fs::path& path) const override {
    if (contains(pipes, path)) return FileStatus();
    return files.contains(path) ? std::optional(FileStatus{true, {files.at(path).size()}, written_at})
                                : std::nullopt;
  }
  Strings names_in(const fs::path& folder) const override {
    Strings names;
    for (const auto& [path, text] : files) {
      if (fs::path(path).parent_path() == folder) names.push_back(fs::path(path).filename());
    }
    return names;
  }
  /// The text of an object is its symbols.
  Strings symbols_in(const std::string& file, std::string_view prefix) const override {
    ++objects_read;
    Strings symbols = words_of(text_of(file).value_or(""));
    std::erase_if(symbols, [&](const std::string& symbol) { return !symbol.starts_with(prefix); });
    return symbols;
  }

  Toolkit own_toolkit;
  Policy own_policy;
  /// Found by path or by file name. The first is the default, `gcc`.
  std::vector<HostCompiler> installed = {{"/usr/bin/g++", HostCompiler::Family::gcc, 12, "x86_64"}};
  bool unsupported_works = false;
  Gpus local;
  Resources free;
  Mirrors own_mirrors;
  std::map<std::string, std::string> variables;
  std::vector<Ancestor> lineage;
  std::map<std::string, std::string> files;
  Duration written_at = {};  ///< of them all
  Strings pipes;

  mutable int objects_read = 0;
  // Of the last call.
  passes::Rewrite result{{this, {}}};
  Invocation invocation;
};

/// "-gencode arch=compute_70,code=sm_70" for each number, with PTX too for one such as "80+".
inline std::string gencodes(std::string_view archs) {
  return join(split(archs, " "), " ", [](std::string_view arch) {
    if (!arch.ends_with('+')) return cat("-gencode arch=compute_", arch, ",code=sm_", arch);
    arch.remove_suffix(1);
    return cat("-gencode arch=compute_", arch, ",code=[sm_", arch, ",compute_", arch, ']');
  });
}

}  // namespace shim
