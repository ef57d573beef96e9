#include "store/store.hpp"

#include <fcntl.h>

#include <cstdio>

#include "base/error.hpp"
#include "facts/optional_libraries.hpp"
#include "gather/discovery.hpp"
#include "journal/run_channel.hpp"
#include "store/consent.hpp"
#include "store/engine.hpp"

namespace shim::store {
namespace {

constexpr const char* kCudaLicence = "NVIDIA's licence: https://docs.nvidia.com/cuda/eula/";

// conda's own C++ runtime and zlib stay out, so that a program never loads them in place of the system's.
constexpr const char* kCudaPackages = "(cuda-|cudnn|libcu|libnpp|libnv|nccl).*";
constexpr const char* kGccPackages = "(?!sysroot_|kernel-headers_|tzdata).*";

/// conda's g++ hides the system's headers, and links with an rpath to its own libraries.
constexpr const char* kGccDriver = R"(#!/bin/sh
# Compiles against the system's C library, and leaves links to the system's compiler.
for word; do
  case $word in
    -c | -E | -S | -M | -MM | -fsyntax-only | -dump* | -print-* | --version)
      exec "${0%/*}/../bin/CPU-conda-linux-gnu-g++" --sysroot=/ -idirafter /usr/include/CPU-linux-gnu "$@" ;;
  esac
done
exec c++ "$@"
)";

constexpr std::string_view kProcessor = NVCC_SHIM_PROCESSOR;

std::string gcc_package() { return kProcessor == "aarch64" ? "gxx_impl_linux-aarch64" : "gxx_impl_linux-64"; }

fs::path store_of(const Order& order) {
  fs::path store = order.store.empty() ? gather::store_directory() : order.store;
  if (store.empty()) throw Error("there is no home for a toolkit; set XDG_DATA_HOME to a directory");
  return store;
}

/// Holds the store's lock, and an empty directory on its file system.
os::ScratchDirectory open_for_writing(const fs::path& store) {
  const std::string format = cat("nvcc-shim store ", kFormat, '\n');
  if (os::read_file(store / "format").value_or(format) != format)
    throw Error(cat(store, " has a format that needs a newer nvcc-shim"));
  fs::create_directories(store);
  os::write_if_different(store / "format", format);
  return os::ScratchDirectory(store / "staging");
}

/// An order, set against what the store has.
struct Shortfall {
  Order order;           ///< with only the libraries that are lacking
  fs::path prefix = {};  ///< the newest of its releases, if any
  Lock installed = {};

  explicit Shortfall(Order wanted) : order(std::move(wanted)) {
    for (const fs::path& one : gather::stored(order.kind, order.store)) {
      const auto release = parse_version(text_after(one.filename().native(), "-", "/"));
      if (prefix.empty() && release && order.releases.includes(*release)) prefix = one;
    }
    if (prefix.empty()) return;
    installed = read_lock(prefix / gather::kLockFile);
    if (order.lock) return;
    order.releases = releases_named(installed.release).value_or(order.releases);
    std::erase_if(order.libraries,
                  [this](const std::string& name) { return contains(installed.libraries, name); });
  }

  bool is_none() const {
    return !prefix.empty() &&
           (order.lock ? order.lock->packages == installed.packages : order.libraries.empty());
  }
  bool extends() const { return !prefix.empty() && !order.lock; }
  std::string what() const { return describe(order, extends()); }
  std::string why() const { return order.reason.empty() ? "" : order.reason + '\n'; }
  std::string terms() const { return cat(what(), order.kind == "cuda" ? cat(", under ", kCudaLicence) : ""); }
};

Json request_for(const Shortfall& shortfall, const fs::path& store, const fs::path& staging) {
  const Order& order = shortfall.order;
  const bool is_cuda = order.kind == "cuda";
  const std::string leader = is_cuda ? "cuda-version" : gcc_package();
  const auto& [lowest, highest] = order.releases;
  Strings specs = {cat(leader, " >=", lowest, ",<", highest.major, '.', highest.minor + 1, ".0a0")};
  Strings extras;
  if (is_cuda && !shortfall.extends()) {
    specs.insert(specs.end(), {"cuda-nvcc-impl", "cuda-cudart-dev"});
    extras = {"cuda-driver-dev", "cuda-nvtx-dev", "cuda-profiler-api"};
  }
  for (const std::string& name : order.libraries) specs.emplace_back(library_named(name).package);
  return {{"specs", order.lock ? Strings() : specs},
          {"extras", extras},
          {"packages", order.lock ? order.lock->packages : shortfall.installed.packages},
          {"keep", is_cuda ? kCudaPackages : kGccPackages},
          {"leader", leader},
          {"digits", is_cuda ? 2 : 1},
          {"stem", cat(store / order.kind, '-')},
          {"cache", cat(store / "packages")},
          {"index", cat(os::writable_directory(os::Storage::cache, "channels").value_or(staging))},
          {"terminal", terminal_for_progress()}};
}

/// What was at `place` ends up in the staging directory.
void put_in_place(const fs::path& made, const fs::path& place) {
  if (renameat2(AT_FDCWD, made.c_str(), AT_FDCWD, place.c_str(), RENAME_EXCHANGE) == 0) return;
  if (os::path_exists(place)) fs::rename(place, made.parent_path() / "old");  // NFS cannot exchange
  fs::rename(made, place);
}

/// Takes away the packages that no prefix is made of, and what a killed engine has left.
void prune_packages(const fs::path& store) {
  Strings used;
  for (const char* kind : {"cuda", "gcc"}) {
    for (const fs::path& prefix : gather::stored(kind, store)) {
      try {
        const Lock lock = read_lock(prefix / gather::kLockFile);
        for (const Json& package : lock.packages) used.push_back(cache_name(package));
      } catch (const Error&) {
        continue;  // its own links keep its files
      }
    }
  }
  for (const fs::path& entry : os::list_directory(store / "packages")) {
    const auto is_its = [&entry](const std::string& name) {
      return entry.filename().native().starts_with(name);
    };
    if (std::ranges::any_of(used, is_its)) continue;
    // Not in place, where a kill would leave the engine half a package.
    fs::rename(entry, store / "staging/unused");
    fs::remove_all(store / "staging/unused");
  }
}

fs::path install(const Shortfall& shortfall, const fs::path& store, const fs::path& staging) {
  const Order& order = shortfall.order;
  const Json answer = run_engine(request_for(shortfall, store, staging), staging);
  Lock lock{order.kind, answer.at("release"), order.libraries};
  lock.packages = answer.at("packages");
  if (shortfall.extends())
    lock.libraries.insert(lock.libraries.begin(), shortfall.installed.libraries.begin(),
                          shortfall.installed.libraries.end());
  if (!order.releases.includes(parse_version(lock.release).value_or(Version())))
    throw Error(cat("its packages are those of the release ", lock.release));

  const fs::path made = staging / "prefix";
  if (order.kind == "gcc") {
    fs::create_directories((made / gather::kStoredCompiler).parent_path());
    os::write_if_different(made / gather::kStoredCompiler, replace_all(kGccDriver, "CPU", kProcessor));
    fs::permissions(made / gather::kStoredCompiler, fs::perms{0755});
  } else if (!os::is_program(made / "bin/nvcc")) {
    throw Error("its packages hold no nvcc");
  }
  os::write_if_different(made / gather::kLockFile, format_lock(lock));
  fs::path place = store / cat(lock.kind, '-', lock.release);
  put_in_place(made, place);
  prune_packages(store);
  return place;
}

}  // namespace

std::optional<fs::path> provide(const Order& order, Install consent) {
  const Shortfall first(order);
  if (first.is_none()) return first.prefix;
  if (consent == Install::never || (consent == Install::ask && !can_ask())) return std::nullopt;
  try {
    const fs::path store = store_of(order);
    const os::ScratchDirectory staging = open_for_writing(store);
    const Shortfall shortfall(order);  // another may have held the lock
    if (shortfall.is_none()) return shortfall.prefix;
    if (consent == Install::ask && !ask(cat(shortfall.why(), store, " would get ", shortfall.terms())))
      return std::nullopt;
    journal::deliver_notes({consent == Install::ask
                                ? cat("installing ", shortfall.what())
                                : cat(shortfall.why(), "installing ", shortfall.terms())});
    return install(shortfall, store, staging.path());
  } catch (const std::exception& error) {
    throw Error(cat("cannot install ", first.what(), ": ", error.what()));
  }
}

std::string offer(const Order& order, const std::string& command) {
  const Shortfall shortfall(order);
  return cat(shortfall.why(), "the shim can install ", shortfall.terms(), '\n',
             "to do so, run: ", command.empty() ? command_for(shortfall.order) : command);
}

void remove_prefix(const fs::path& prefix) {
  const os::ScratchDirectory staging = open_for_writing(prefix.parent_path());
  fs::rename(prefix, staging.path() / "old");
  prune_packages(prefix.parent_path());
}

}  // namespace shim::store
