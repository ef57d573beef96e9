#include "policy/layers.hpp"

#include <cerrno>
#include <cstring>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/planned_files.hpp"
#include "policy/keys.hpp"
#include "policy/presets.hpp"

namespace shim::inline policy {
namespace {

constexpr std::size_t kDeepestExtends = 16;
constexpr int kMostDocuments = 256;

const Preset* find_preset(std::string_view name) {
  const auto found = std::ranges::find(presets(), name, &Preset::name);
  return found != presets().end() ? &*found : nullptr;
}

std::string advice_for_missing(const fs::path& file) {
  if (file.has_extension()) return "";
  std::vector<std::string_view> names;
  for (const Preset& preset : presets()) names.push_back(preset.name);
  const std::string_view nearest = nearest_spelling(file.filename().native(), names);
  return nearest.empty() ? "; 'nvcc-shim policy --presets' lists the presets"
                         : cat("; did you mean the preset '", nearest, "'?");
}

/// Whether another process, or a second reading, would find something else there.
bool is_read_once(const fs::path& file) {
  for (const char* own : {"/dev/fd/", "/dev/stdin", "/proc/"}) {
    if (file.native().starts_with(own)) return true;
  }
  std::error_code absent;
  return fs::is_other(file, absent) && os::real_path(file) != "/dev/null";
}

std::optional<std::string> read_policy_file(const fs::path& file) {
  return os::read_file(file, ByteSize{kLargestPolicy.bytes + 1});  // one more, to show that it is too long
}

Error unreadable(const fs::path& file, int reason, const std::string& asker) {
  return Error(
      cat(asker, ": cannot read the policy ", file, ": ", std::strerror(reason), advice_for_missing(file)));
}

/// Every call of a build reads the policy again, so what comes through a pipe is put into a file.
fs::path save_stream(const fs::path& stream, const std::string& asker) {
  const auto text = read_policy_file(stream);
  if (!text) throw unreadable(stream, errno, asker);
  parse_document(*text, stream);  // so that a fault in the YAML is told by the user's name for it
  const auto directory = os::writable_directory(os::Storage::cache, "policies");
  if (!directory) throw Error(cat(asker, ": there is nowhere to keep what ", stream, " gave; name a file"));
  os::remove_older_than(std::chrono::days(30), *directory);  // a mirror has its own copy
  fs::path file = *directory / (digest(*text) + ".yaml");
  os::write_if_different(file, *text);
  return file;
}

void check_version(const Value& entry) {
  const auto version = parse_version(entry.text());
  if (!version || version->major < 1)
    entry.fail(cat("'", entry.text(), "' is not a policy version; write 1"));
  if (*version > Version{kPolicyVersion, 0}) {
    entry.fail(cat("policy version ", entry.text(), " is newer than this nvcc-shim, which reads version ",
                   kPolicyVersion, "; upgrade nvcc-shim"));
  }
}

class Loader {
 public:
  explicit Loader(DocumentReader read_document) : read_document_(read_document) {}

  Policy load(const Layers& layers) {
    include("default", {}, "");
    for (const Layer& layer : layers) {
      copies_ = layer.copies;
      if (layer.kind == Layer::Kind::assignment) {
        assign(layer);
      } else if (layer.kind == Layer::Kind::file_or_preset ||
                 (os::path_exists(layer.text) && !policy_.files.contains(layer.text))) {
        include(layer.text, {}, layer.origin);
      }
    }
    return std::move(policy_);
  }

 private:
  void assign(const Layer& layer) {
    const auto equals = layer.text.find('=');
    const std::string text(trim(std::string_view(layer.text).substr(equals + 1)));
    const bool is_yaml = text.starts_with('[') || text.starts_with('{');
    Value entry = is_yaml ? parse_document(text, layer.origin) : Value{Value::Kind::scalar, {}, {}, text};
    entry.place = {layer.origin};
    entry.key = trim(std::string_view(layer.text).substr(0, equals));
    apply({Value::Kind::map, entry.place, {}, {}, {entry}}, {});
  }

  void include(const std::string& name, const fs::path& base, const std::string& asker) {
    const Preset* preset = find_preset(name);
    const fs::path file = preset != nullptr ? fs::path() : base / os::expand_home(name);
    const std::string identity = preset != nullptr ? name : os::real_path(file).native();
    if (contains(open_, identity)) {
      throw Error(cat(asker, ": 'extends' goes in a cycle: ", join(open_, " -> "), " -> ", identity));
    }
    if (open_.size() >= kDeepestExtends || ++documents_ > kMostDocuments) {
      throw Error(
          cat(asker, ": 'extends' may nest ", kDeepestExtends, " deep and read ", kMostDocuments, " files"));
    }
    open_.push_back(identity);
    if (preset != nullptr) {
      apply(read_document_(preset->text, cat("<built-in>/", name, ".yaml"), {}), {});
    } else {
      apply(read_document_(read(file, asker), file, {}), file.parent_path());
    }
    open_.pop_back();
  }

  std::string read(const fs::path& file, const std::string& asker) {
    const bool is_stream = is_read_once(file);
    auto text = is_stream ? std::nullopt : read_policy_file(file);
    const int reason = is_stream ? ENOENT : errno;
    if (!text && reason == ENOENT && !copies_.empty()) text = read_policy_file(copies_ / copy_name(file));
    if (!text && is_stream) {
      throw Error(
          cat(asker, ": the policy ", file,
              " can be read only once, and every call needs it; name a file, or give it to --policy"));
    }
    if (!text) throw unreadable(file, reason, asker);
    return policy_.files[file] = std::move(*text);
  }

  void apply(const Value& document, const fs::path& base) {
    const std::vector<Value>& entries = document.entries();
    // The version first, since a newer one explains any unknown key; then what the rest is laid over.
    if (const auto entry = std::ranges::find(entries, "version", &Value::key); entry != entries.end()) {
      check_version(*entry);
    }
    if (const auto entry = std::ranges::find(entries, "extends", &Value::key); entry != entries.end()) {
      for (const Value& item : entry->items()) include(item.text(), base, to_string(item.place));
    }
    for (const Value& entry : entries) {
      const bool holds_anchors = entry.key.starts_with("x-");
      const std::size_t known = policy_.cures.size();
      if (entry.key != "version" && entry.key != "extends" && !holds_anchors)
        apply_entry(policy_, entry, base);
      for (OwnRow& cure : std::span(policy_.cures).subspan(known))
        cure.files = files_of_cure(cure.fields, base);
    }
  }

  /// They are read as policies are, so that a mirror keeps copies and a build notices an edit.
  std::map<std::string, std::string> files_of_cure(const Value& cure, const fs::path& base) {
    std::map<std::string, std::string> files;
    const auto name = std::ranges::find(cure.entries(), "name", &Value::key);
    const auto add = [&](const std::string& file, const Value& where) {
      if (base.empty() || name == cure.entries().end())
        where.fail("a cure with headers needs a name, and a policy file beside them");
      if (fs::path(file).is_absolute() || contains(split(file, "/"), ".."))
        where.fail(cat("'", file, "' must lie in the folder ", base / name->text()));
      const std::string& text = files[file] = read(base / name->text() / file, to_string(where.place));
      if (text.size() > kLargestPolicy.bytes) where.fail(cat("'", file, "' may not exceed ", kLargestPolicy));
    };
    for (const Value& field : cure.entries()) {
      if (field.key == "include" || field.key == "headers") {
        for (const Value& item : field.items()) add(item.text(), item);
      } else if (field.key == "before" || field.key == "after") {
        for (const Value& item : field.entries()) add(item.key, item);
      }
    }
    return files;
  }

  DocumentReader read_document_;
  Policy policy_;
  fs::path copies_;
  Strings open_;
  int documents_ = 0;
};

std::string absolute(std::string_view path) { return fs::absolute(os::expand_home(path)); }

Layer file_layer(const std::string& file_or_preset, std::string origin) {
  if (file_or_preset.empty()) throw Error(cat(origin, ": name a policy file or a preset"));
  const bool is_preset = find_preset(file_or_preset) != nullptr;
  return {Layer::Kind::file_or_preset, is_preset ? file_or_preset : absolute(file_or_preset),
          std::move(origin)};
}

}  // namespace

Layer policy_layer(const std::string& file_or_preset, std::string origin) {
  Layer layer = file_layer(file_or_preset, std::move(origin));
  if (layer.text.starts_with('/') && is_read_once(layer.text))
    layer.text = save_stream(layer.text, layer.origin);
  return layer;
}

Layer assignment_layer(const std::string& assignment, std::string origin) {
  const auto equals = assignment.find('=');
  if (equals == std::string::npos)
    throw Error(cat(origin, ": '", assignment, "' is not of the form KEY=VALUE"));
  const std::string key = assignment.substr(0, equals);
  const std::string value = assignment.substr(equals + 1);
  const bool is_path =
      (((key == "toolkit" && !names_release(value, ".")) || key == "steps.directory") && !value.empty()) ||
      ((key == "host.compiler" || key == "launcher") && contains(value, '/'));
  if (key == "extends" && !value.starts_with('[')) return file_layer(value, std::move(origin));
  return {Layer::Kind::assignment, is_path ? cat(key, '=', absolute(value)) : assignment, std::move(origin)};
}

Layers configuration_layers() {
  Layers layers = {{Layer::Kind::optional_file, "/etc/nvcc-shim/policy.yaml", "the system's configuration"}};
  if (const auto directory = os::user_directory(os::Storage::config)) {
    layers.push_back({Layer::Kind::optional_file, *directory / "policy.yaml", "the user's configuration"});
  }
  return layers;
}

std::string copy_name(const fs::path& file) { return fingerprint(file.native()) + ".yaml"; }

Policy load_policy(const Layers& layers, DocumentReader read_document) {
  return Loader(read_document).load(layers);
}

}  // namespace shim::inline policy
