#include "store/engine.hpp"

#include "base/error.hpp"
#include "os/child.hpp"
#include "os/environment.hpp"
#include "os/invocation.hpp"
#include "policy/document.hpp"

namespace shim::store {
namespace {

constexpr const char* kChannelName = "conda-forge";
constexpr int kNoEngine = 3;
constexpr std::size_t kRoomForError = 16384;

/// What the user has told conda. The engine reads pixi's settings, and the usual variables, by itself.
struct Network {
  std::string alias;
  std::string custom;
  EnvironmentChanges variables;

  void set_unless_set(const char* name, const std::string& value) {
    if (!value.empty() && os::variable(name).empty()) variables[name] = value;
  }

  void read(const Value& setting) {
    if (setting.key == "channel_alias") alias = setting.scalar;
    if (setting.key == "ssl_verify" && os::is_plain_file(os::expand_home(setting.scalar)))
      set_unless_set("SSL_CERT_FILE", os::expand_home(setting.scalar));
    for (const Value& entry : setting.children) {
      if (setting.key == "custom_channels" && entry.key == kChannelName) custom = entry.scalar;
      if (setting.key == "proxy_servers" && (entry.key == "http" || entry.key == "https"))
        set_unless_set(cat(entry.key, "_proxy").c_str(), entry.scalar);
    }
  }

  std::string channel() const {
    if (std::string named = os::variable("NVCC_SHIM_CHANNEL"); !named.empty()) return named;
    const std::string& host = custom.empty() ? alias : custom;
    return cat(host, host.empty() || host.ends_with('/') ? "" : "/", kChannelName);
  }
};

Network users_network() {
  Network network;
  network.set_unless_set("SSL_CERT_FILE", os::variable("REQUESTS_CA_BUNDLE"));
  for (const std::string& name :
       Strings{"/etc/conda/.condarc", "/etc/conda/condarc", "~/.config/conda/.condarc", "~/.conda/.condarc",
               "~/.condarc", "~/.mambarc", os::variable("CONDARC")}) {
    const fs::path file = os::expand_home(name);
    const auto text = os::is_plain_file(file) ? os::read_file(file, kLargestPolicy) : std::nullopt;
    if (!text) continue;
    const Value settings = parse_document(*text, file);
    for (const Value& setting : settings.children) network.read(setting);
  }
  if (std::string alias = os::variable("CONDA_CHANNEL_ALIAS"); !alias.empty())
    network.alias = std::move(alias);
  return network;
}

/// That of the wheel's environment comes first.
std::vector<fs::path> pythons() {
  std::vector<fs::path> directories = os::search_path();
  directories.insert(directories.begin(), os::own_executable().parent_path());
  std::vector<fs::path> found;
  for (const fs::path& directory : directories) {
    if (directory.is_absolute() && os::is_program(directory / "python3"))
      found.push_back(directory / "python3");
  }
  return found;
}

}  // namespace

Json run_engine(Json request, const fs::path& directory) {
  const Network network = users_network();
  request["channel"] = network.channel();
  os::write_if_different(directory / "engine.py", std::string(engine_source()), os::kPrivate);
  os::write_if_different(directory / "request.json", format_json(request), os::kPrivate);
  os::write_if_different(directory / "answer.json", std::string(kRoomForError, ' '), os::kPrivate);
  for (const fs::path& python : pythons()) {
    // -E, since pip hides the environment's packages from an isolated build.
    const Invocation engine{{python, "-E", directory / "engine.py", directory}, network.variables};
    const os::Exit exit = os::Child(engine, os::Child::Reach::child).wait();
    const int status = os::shell_status(exit.wait_status);
    if (exit.was_interrupted && status != 0) os::exit_like(exit.wait_status);
    if (status == kNoEngine) continue;
    Json answer = Json::parse(os::read_file(directory / "answer.json").value_or(""), nullptr, false);
    if (status != 0 || !answer.is_object()) throw Error(cat(python, " ended with status ", status));
    if (answer.contains("error")) throw Error(std::string(trim(answer["error"].get<std::string>())));
    return answer;
  }
  throw Error(
      "downloads need Python 3.10 or later with py-rattler; run: python3 -m pip install " NVCC_SHIM_ENGINE);
}

}  // namespace shim::store
