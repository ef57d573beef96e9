#include "gather/toolkit.hpp"
#include "cli/command_line.hpp"
#include "facts/optional_libraries.hpp"
#include "gather/discovery.hpp"
#include "gather/setup.hpp"
#include "os/environment.hpp"
#include "os/terminal.hpp"
#include "project/upkeep.hpp"
#include "store/store.hpp"

namespace shim::cli {
namespace {

constexpr std::string_view kGccPrefix = "gcc-";

Json listed(const Toolkit& toolkit) {
  const auto& prefix = toolkit.stored_prefix;
  return {{"release", to_string(toolkit.version)},
          {"nvcc", toolkit.nvcc.native()},
          {"gpus", json_strings(toolkit.support.gpus())},
          {"lock", prefix ? Json((*prefix / gather::kLockFile).native()) : Json()},
          {"libraries", prefix ? Json(store::read_lock(*prefix / gather::kLockFile).libraries) : Json()}};
}

void list_toolkits(bool as_json) {
  const Json toolkits = json_array(gather::installed_toolkits(), listed);
  const std::vector<fs::path> compilers = gather::stored("gcc");
  if (as_json)
    return os::print(format_json({{"toolkits", toolkits}, {"compilers", json_strings(compilers)}}));
  std::vector<Strings> rows;
  for (const Json& toolkit : toolkits) {
    const Strings libraries = toolkit["lock"].is_null() ? Strings() : toolkit["libraries"].get<Strings>();
    rows.push_back(
        {toolkit["release"], toolkit["lock"].is_null() ? "system" : "nvcc-shim",
         cat(without_controls(toolkit["nvcc"]), libraries.empty() ? "" : "  with ", join(libraries, " "))});
  }
  for (const fs::path& prefix : compilers)
    rows.push_back({prefix.filename(), "nvcc-shim", prefix / gather::kStoredCompiler});
  if (rows.empty()) os::say("found no CUDA toolkit; to get one, run: nvcc-shim toolkit install 13");
  os::print(format_table(rows));
}

store::Releases gcc_releases(int major) { return {{major, 0}, {major, store::kAnyMinor}}; }

store::Order order_in(const Strings& words, const CommandLine& line) {
  const std::string& name = words[1];
  store::Order order;
  for (std::size_t i = 2; i < words.size(); ++i) {
    const std::string library(library_named(lowercase(words[i])).name);
    if (!contains(order.libraries, library)) order.libraries.push_back(library);
  }
  const auto gcc = name.starts_with(kGccPrefix) ? parse_count(name.substr(kGccPrefix.size())) : std::nullopt;
  if (gcc && order.libraries.empty()) return {"gcc", gcc_releases(*gcc)};
  const auto releases = store::releases_named(name);
  if (!releases)
    line.fail(cat("cannot install '", name, "'; name a release of CUDA 12 or 13, such as 12.8, or gcc-12"));
  order.releases = *releases;
  return order;
}

store::Order order_by_lock(const fs::path& file) {
  store::Lock lock = store::read_lock(file);
  const Version release = parse_version(lock.release).value_or(Version());
  return {.kind = lock.kind,
          .releases = lock.kind == "gcc" ? gcc_releases(release.major) : store::Releases{release, release},
          .libraries = lock.libraries,
          .lock = lock};
}

void install_toolkit(const store::Order& order, Install consent) {
  const auto prefix = store::provide(order, consent);
  if (!prefix) throw Error(store::offer(order, order.lock ? "the same command with --yes" : ""));
  os::print(cat(*prefix, '\n'));
}

void remove_toolkit(const std::string& name, bool is_forced) {
  const bool is_gcc = name.starts_with(kGccPrefix);
  const std::string wanted = is_gcc ? name : "cuda-" + name;
  std::vector<fs::path> found = gather::stored(is_gcc ? "gcc" : "cuda");
  std::erase_if(found,
                [&wanted](const fs::path& one) { return one.filename() != wanted && one.stem() != wanted; });
  if (found.empty())
    throw Error(cat("the shim has not installed '", name, "'; see 'nvcc-shim toolkit list'"));
  if (found.size() > 1)
    throw Error(cat("'", name, "' could be any of ", join(found, ", "), "; name the whole release"));
  if (const auto trees = is_forced ? std::vector<fs::path>() : project::trees_configured_with(found[0]);
      !trees.empty())
    throw Error(cat("these trees are configured with ", found[0], ": ", join(trees, ", "),
                    "; delete them, or add --force"));
  store::remove_prefix(found[0]);
}

}  // namespace

int toolkit_command(CommandLine& line) {
  bool json = false;
  bool agrees = false;
  bool is_forced = false;
  std::string lock;
  line.add_options()("json", po::bool_switch(&json), "list: answer in JSON");
  line.add_options()("yes", po::bool_switch(&agrees),
                     "install: download, and accept the licence, without asking");
  line.add_options()("lock", po::value(&lock)->value_name("FILE"),
                     "install: exactly the packages of a lock file");
  line.add_options()("force", po::bool_switch(&is_forced), "remove: even if a configured tree uses it");
  const Strings words = line.parse(1, SIZE_MAX);
  const std::string& action = words[0];
  if (action == "list" && words.size() == 1) {
    list_toolkits(json);
  } else if (action == "install" && lock.empty() != (words.size() == 1)) {
    install_toolkit(
        lock.empty() ? order_in(words, line) : order_by_lock(os::expand_home(lock)),
        agrees ? Install::always : load_policy(gather::gather_layers(line.layers(), {})).install.value);
  } else if (action == "remove" && words.size() == 2) {
    remove_toolkit(words[1], is_forced);
  } else {
    line.fail("write 'list', 'install RELEASE [LIBRARY...]', 'install --lock FILE' or 'remove RELEASE'");
  }
  return 0;
}

}  // namespace shim::cli
