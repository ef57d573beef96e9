#include "policy/keys.hpp"

#include <cctype>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "base/format.hpp"
#include "base/quoting.hpp"
#include "command/command.hpp"
#include "os/environment.hpp"
#include "os/files.hpp"
#include "policy/policy.hpp"
#include "policy/rules.hpp"

// Each kind of value has a codec that reads and shows it, and each key is one row of kKeys.

namespace shim::inline policy {
namespace {

/// Quoted unless YAML is sure to read it back as it is.
std::string yaml_text(const std::string& text) {
  const bool is_plain = is_shell_safe(text) && text.find_first_of(",:%@") == std::string::npos &&
                        text != "-" && lowercase(text) != "null";
  return is_plain ? text : yaml_quote(text);
}

bool is_off(const Value& value) {
  constexpr std::string_view kOff[] = {"", "none", "off", "no", "false"};
  return value.is_null() || contains(kOff, lowercase(value.text()));
}

/// A name stays a name, to be found on PATH.
std::string program_at(const Value& value, const fs::path& base) {
  const fs::path path = os::expand_home(value.text());
  return contains(path.native(), '/') ? base / path : path;
}

template <class Enum, const auto& kNames>
struct EnumCodec {
  static Enum read(const Value& value, const fs::path&) {
    return static_cast<Enum>(value.one_of({std::begin(kNames), std::end(kNames)}));
  }
  static std::string show(Enum value) { return std::string(kNames[static_cast<int>(value)]); }
};

constexpr std::string_view kUnsupportedNames[] = {"migrate", "drop", "error"};
constexpr std::string_view kInstallNames[] = {"ask", "always", "never"};
constexpr std::string_view kPtxNames[] = {"keep", "highest", "none"};
constexpr std::string_view kHostFlagsNames[] = {"translate", "keep"};

constexpr std::string_view kSharingNames[] = {"none", "generation"};

/// On, off, or one more value.
template <class Enum, Enum kThird, const std::string_view& kName>
struct SwitchCodec {
  static Enum read(const Value& value, const fs::path&) {
    const std::size_t index = value.one_of({kName, "on", "off", "true", "false", "yes", "no"});
    return index == 0 ? kThird : index % 2 == 1 ? Enum::on : Enum::off;
  }
  static std::string show(Enum value) {
    return std::string(value == kThird ? kName : value == Enum::on ? "on" : "off");
  }
};

constexpr std::string_view kAuto = "auto";
constexpr std::string_view kCheck = "check";

/// A list has one word in each item, and a single value is cut at the `separators`.
Strings words_of(const Value& value, std::string_view separators) {
  Strings words;
  if (value.kind == Value::Kind::scalar) {
    for (const std::string_view word : split(value.text(), separators)) words.emplace_back(word);
  } else {
    for (const Value& item : value.items()) words.push_back(item.text());
  }
  return words;
}

std::string yaml_list(const Strings& words) { return cat('[', join(words, ", ", yaml_text), ']'); }

struct CompatCodec {
  static Compat read(const Value& value, const fs::path&) {
    if (value.kind == Value::Kind::scalar || value.is_null()) {
      if (lowercase(value.text()) == "auto") return {.on_failure = true};
      if (is_off(value)) return {};
    }
    Compat compat{.listed = words_of(value, ";, ")};
    for (std::string& name : compat.listed) name = lowercase(name);
    compat.on_failure = std::erase(compat.listed, "auto") > 0;
    return compat;
  }
  static std::string show(const Compat& compat) {
    if (compat.listed.empty()) return compat.on_failure ? "auto" : "off";
    Strings names = compat.listed;
    if (compat.on_failure) names.insert(names.begin(), "auto");
    return yaml_list(names);
  }
};

struct CommandCodec {
  static Strings read(const Value& value, const fs::path& base) {
    if (value.kind == Value::Kind::scalar && is_off(value)) return {};
    Strings words = words_of(value, " ");
    if (!words.empty()) words[0] = program_at({Value::Kind::scalar, value.place, value.key, words[0]}, base);
    return words;
  }
  static constexpr auto show = yaml_list;
};

struct JobsCodec {
  static int read(const Value& value, const fs::path&) {
    const int count = parse_count(value.text()).value_or(0);
    if (count < 1) value.fail(cat("'", value.text(), "' is not a value of 'jobs'; write a count such as 64"));
    return count;
  }
  static std::string show(int count) { return cat(count); }
};

struct BoolCodec {
  static bool read(const Value& value, const fs::path&) { return value.boolean(); }
  static std::string show(bool value) { return value ? "true" : "false"; }
};

struct PathCodec {
  static std::string read(const Value& value, const fs::path& base) {
    return value.is_null() || value.text().empty() ? fs::path() : base / os::expand_home(value.text());
  }
  static std::string show(const std::string& path) { return yaml_text(path); }
};

struct ToolkitCodec : PathCodec {
  static std::string read(const Value& value, const fs::path& base) {
    const bool is_release = !value.is_null() && names_release(value.text(), base);
    return is_release ? value.text() : PathCodec::read(value, base);
  }
};

struct TargetsCodec {
  static TargetList read(const Value& value, const fs::path&) {
    std::string words;
    for (const Value& item : value.items()) {
      const std::string& text = item.text();
      try {
        parse_target_list(text);  // on its own first, for the line of a bad item
      } catch (const Error& error) {
        item.fail(error.what());
      }
      words += text + ' ';
    }
    return parse_target_list(words);
  }
  static std::string show(const TargetList& list) { return cat('[', list, ']'); }
};

template <class T>
std::optional<Choice<T>> read_mode(const Value& value) {
  const std::string word = lowercase(value.text());
  if (word == "auto") return Choice<T>{Choice<T>::automatic};
  if (word == "keep") return Choice<T>{Choice<T>::keep};
  return std::nullopt;
}

template <class T>
std::string show_choice(const Choice<T>& choice) {
  if (choice.mode == Choice<T>::pinned) return yaml_text(cat(choice.pin));
  return choice.mode == Choice<T>::keep ? "keep" : "auto";
}

struct CompilerCodec {
  using Compiler = Choice<std::string>;
  static Compiler read(const Value& value, const fs::path& base) {
    if (value.text().empty()) value.fail("'compiler' needs auto, keep, or a compiler's name or path");
    return read_mode<std::string>(value).value_or(Compiler{Compiler::pinned, program_at(value, base)});
  }
  static constexpr auto show = show_choice<std::string>;
};

struct ThreadsCodec {
  static Choice<int> read(const Value& value, const fs::path&) {
    if (const auto mode = read_mode<int>(value)) return *mode;
    const auto count = parse_count(value.text());
    if (!count) {
      value.fail(cat("'", value.text(), "' is not a value of 'threads' (auto, keep or a count)",
                     did_you_mean(value.text(), {"auto", "keep"})));
    }
    return {Choice<int>::pinned, *count};
  }
  static constexpr auto show = show_choice<int>;
};

struct EraCodec {
  using Release = Choice<Version>;
  static Release read(const Value& value, const fs::path&) {
    const std::string word = lowercase(value.text());
    if (word == "auto" || word == "now") return {word == "now" ? Release::keep : Release::automatic};
    const auto release = parse_version(word);
    if (!release) {
      value.fail(cat("'", value.text(),
                     "' is not a value of 'written_for' (auto, now or a CUDA release such as \"8.0\")",
                     did_you_mean(word, {"auto", "now"})));
    }
    return {Release::pinned, *release};
  }
  static std::string show(const Release& release) {
    return release.mode == Release::pinned ? cat('"', release.pin, '"')
           : release.mode == Release::keep ? "now"
                                           : "auto";
  }
};

struct MemoryCodec {
  static MemoryBudget read(const Value& value, const fs::path&) {
    const std::string_view text = value.text();
    if (const auto size = parse_byte_size(text)) return {0, *size};
    const int percent =
        text.ends_with('%') ? parse_count(trim(text.substr(0, text.size() - 1))).value_or(0) : 0;
    if (percent < 1 || percent > 100) {
      value.fail(
          cat("'", text, "' is not a value of 'memory'; write a share such as 80%, or a size such as 24G"));
    }
    return {percent, {}};
  }
  static std::string show(const MemoryBudget& budget) {
    return budget.percent > 0 ? cat(budget.percent, '%') : to_string(budget.size);
  }
};

struct LauncherCodec {
  static std::string read(const Value& value, const fs::path& base) {
    if (is_off(value)) return "";
    if (contains(value.text(), '/')) return program_at(value, base);
    value.one_of({"none", "ccache", "sccache"});
    return lowercase(value.text());
  }
  static std::string show(const std::string& launcher) {
    return launcher.empty() ? "none" : yaml_text(launcher);
  }
};

struct VersionCodec {
  static ReportedVersion read(const Value& value, const fs::path&) {
    if (is_off(value)) return {};
    if (lowercase(value.text()) == "torch") return {.follows_torch = true};
    const auto version = parse_version(value.text());
    if (!version)
      value.fail(cat("'", value.text(), "' is not a CUDA release; write it like \"13.0\", or write torch"));
    return {version};
  }
  static std::string show(const ReportedVersion& version) {
    return version.follows_torch ? "torch" : version.fixed ? cat('"', *version.fixed, '"') : "off";
  }
};

struct Key {
  std::string_view name;
  void (*read)(Policy&, const Value&, const fs::path& base);
  Setting<std::string> (*show)(const Policy&);
};

template <class Codec, class Select>
constexpr Key key(std::string_view name, Select) {
  return {name,
          [](Policy& policy, const Value& value, const fs::path& base) {
            *Select()(policy) = {Codec::read(value, base), value.place};
          },
          [](const Policy& policy) {
            const auto* setting = Select()(policy);
            return Setting<std::string>{Codec::show(setting->value), setting->place};
          }};
}

// A key is spelled as its member of Policy is.
#define KEY(member, ...) key<__VA_ARGS__>(#member, [](auto& policy) { return &policy.member; })
constexpr Key kKeys[] = {
    KEY(toolkit, ToolkitCodec),
    KEY(install, EnumCodec<Install, kInstallNames>),
    KEY(targets.unsupported, EnumCodec<Unsupported, kUnsupportedNames>),
    KEY(targets.only, TargetsCodec),
    KEY(targets.require, TargetsCodec),
    KEY(targets.native, TargetsCodec),
    KEY(targets.ptx, EnumCodec<PtxPolicy, kPtxNames>),
    KEY(targets.compact, BoolCodec),
    KEY(targets.share, EnumCodec<FrontEndSharing, kSharingNames>),
    KEY(host.compiler, CompilerCodec),
    KEY(host.flags, EnumCodec<HostFlags, kHostFlagsNames>),
    KEY(host.cccl_headers, BoolCodec),
    KEY(steps.launcher, CommandCodec),
    KEY(steps.jobs, JobsCodec),
    KEY(steps.directory, PathCodec),
    KEY(steps.huge_pages, BoolCodec),
    KEY(steps.prune, SwitchCodec<Prune, Prune::check, kCheck>),
    KEY(compat, CompatCodec),
    KEY(written_for, EraCodec),
    KEY(intercept, SwitchCodec<Intercept, Intercept::automatic, kAuto>),
    KEY(threads, ThreadsCodec),
    KEY(memory, MemoryCodec),
    KEY(launcher, LauncherCodec),
    KEY(report_version, VersionCodec),
    KEY(reproducible, BoolCodec),
    KEY(quiet, BoolCodec),
};
#undef KEY

void add_define(Policy& policy, std::string_view definition, const Value& where) {
  if (definition.starts_with("-D")) definition.remove_prefix(2);
  const std::string_view name = macro_name(definition);
  const auto is_letter = [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; };
  if (name.empty() || !std::ranges::all_of(name, is_letter) || parse_count(name.substr(0, 1)) ||
      contains(definition, '\n')) {
    where.fail(cat("'", definition, "' is not a macro definition; write a list of NAME or NAME=VALUE"));
  }
  policy.defines.push_back({std::string(definition), where.place});
}

void keep_last_of_each_name(std::vector<Setting<std::string>>& defines) {
  std::map<std::string, int, std::less<>> still_to_come;
  for (const auto& define : defines) ++still_to_come[std::string(macro_name(define.value))];
  std::vector<Setting<std::string>> kept;
  for (auto& define : defines) {
    if (--still_to_come.find(macro_name(define.value))->second == 0) kept.push_back(std::move(define));
  }
  defines = std::move(kept);
}

void add_defines(Policy& policy, const Value& defines) {
  for (const Value& item : defines.items()) {
    if (item.kind == Value::Kind::map) {
      for (const Value& entry : item.entries()) {
        add_define(policy, entry.is_null() ? entry.key : cat(entry.key, '=', entry.text()), entry);
      }
    } else if (contains(item.text(), '=')) {
      add_define(policy, item.text(), item);
    } else {
      for (const std::string_view name : split(item.text(), ";, ")) add_define(policy, name, item);
    }
  }
  keep_last_of_each_name(policy.defines);
}

/// Suggests from the keys of the same section, or the key's own name in another.
[[noreturn]] void fail_unknown_key(const Value& entry, const std::string& section) {
  std::vector<std::string_view> known;
  if (section.empty()) known = {"version", "extends", "targets", "host", "steps"};
  for (const std::string_view name : policy_keys()) {
    if (name.ends_with('.' + entry.key) || name == entry.key) {
      entry.fail(cat("unknown key '", section, entry.key, "'; did you mean '", name, "'?"));
    }
    if (name.starts_with(section)) known.push_back(name.substr(section.size()));
  }
  entry.fail_unknown_key(known);
}

void apply_in_section(Policy& policy, const Value& entry, const std::string& section, const fs::path& base) {
  const std::string name = section + entry.key;
  if (name == "defines") return add_defines(policy, entry);
  if (name == "rules") return add_rules(policy.rules, entry);
  if (name == "cures" || name == "advice") {
    for (const Value& row : entry.items()) (name == "cures" ? policy.cures : policy.advice).push_back({row});
    return;
  }
  if (name == "targets" || name == "host" || name == "steps") {
    for (const Value& inner : entry.entries()) apply_in_section(policy, inner, name + '.', base);
    return;
  }
  const Key* row = std::ranges::find(kKeys, name, &Key::name);
  if (row == std::end(kKeys)) fail_unknown_key(entry, section);
  row->read(policy, entry, base);
}

}  // namespace

bool names_release(const std::string& toolkit, const fs::path& base) {
  return (is_dotted_number(toolkit) || toolkit == "none") &&
         (base.empty() || !os::path_exists(base / toolkit / "bin/nvcc"));
}

void apply_entry(Policy& policy, const Value& entry, const fs::path& base) {
  apply_in_section(policy, entry, "", base);
}

std::string describe_policy(const Policy& policy) {
  std::vector<Strings> rows = {{cat("version: ", kPolicyVersion)}};
  const auto add = [&rows](const std::string& line, const Place& place) {
    rows.push_back({line, replace_all(cat("# ", place), "\n", " ")});
  };
  std::string_view section;
  for (const Key& row : kKeys) {
    const auto dot = row.name.find('.');
    const bool is_inner = dot != std::string_view::npos;
    if (is_inner && row.name.substr(0, dot) != section) {
      section = row.name.substr(0, dot);
      rows.push_back({cat(section, ':')});
    }
    const auto [text, place] = row.show(policy);
    add(cat(is_inner ? "  " : "", row.name.substr(dot + 1), ": ", text), place);
  }
  rows.push_back({policy.defines.empty() ? "defines: []" : "defines:"});
  for (const auto& [definition, place] : policy.defines) add(cat("  - ", yaml_text(definition)), place);
  rows.push_back({policy.rules.empty() ? "rules: []" : "rules:"});
  for (const Rule& rule : policy.rules) {
    add(cat("  - name: ", yaml_text(rule.name)), rule.place);
    for (const std::string& line : describe_rule(rule)) rows.push_back({"    " + line});
  }
  for (const auto& [key, own] : {std::pair("cures:", &policy.cures), {"advice:", &policy.advice}}) {
    rows.push_back({cat(key, own->empty() ? " []" : "")});
    for (const OwnRow& row : *own) rows.push_back({cat("  - ", row.fields)});
  }
  return format_table(rows);
}

std::vector<std::string_view> policy_keys() {
  std::vector<std::string_view> names = {"defines", "rules", "cures", "advice"};
  for (const Key& row : kKeys) names.push_back(row.name);
  return names;
}

std::string setting_of(const Policy& policy, std::string_view key) {
  const Key* row = std::ranges::find(kKeys, key, &Key::name);
  return row != std::end(kKeys) ? row->show(policy).value : "";
}

std::string output_digest(const Policy& policy, const Dialect& dialect) {
  // Keys are taken out and not picked, so that a new one counts.
  Policy rest = policy;
  rest.toolkit = {};
  rest.install = {};
  rest.steps = {};
  rest.intercept = {};
  rest.threads = {};
  rest.memory = {};
  rest.launcher = {};
  rest.report_version = {};
  rest.quiet = {};
  rest.defines = {};
  rest.rules = {};
  rest.advice = {};
  std::string text = join(policy.defines, "\n", [](const auto& define) { return define.value; });
  if (&dialect == &kGcc) {
    rest.targets = {};
    rest.host.compiler = {};
    rest.host.flags = {};
    rest.reproducible = {};
  } else {
    for (const Rule& rule : policy.rules) text += cat("\nrule\n", join(describe_rule(rule), "\n"));
  }
  for (const OwnRow& cure : policy.cures) {
    for (const auto& [name, content] : cure.files) text += digest(content);
  }
  const std::string description = describe_policy(rest);
  for (const std::string_view line : split(description, "\n"))
    text += cat('\n', trim(line.substr(0, line.find("  #"))));
  return digest(text);
}

}  // namespace shim::inline policy
