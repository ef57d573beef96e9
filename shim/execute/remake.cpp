#include "execute/remake.hpp"

#include <fcntl.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <deque>

#include "base/digest.hpp"
#include "base/error.hpp"
#include "execute/product_store.hpp"
#include "os/child.hpp"
#include "os/directories.hpp"
#include "os/environment.hpp"
#include "os/working_directory.hpp"

namespace shim::execute {
namespace {

/// Beside a stand-in: what it was made from.
constexpr const char* kOriginFile = ".origin";

fs::path slot_for(const std::string& identity) {
  const auto directory = stand_in_directory();
  if (!directory)
    throw Error("there is no directory for the copy; set XDG_STATE_HOME to one that you can write to");
  return *directory / digest(identity);
}

bool is_made_from(const fs::path& stand_in, const std::string& origin) {
  const fs::path slot = stand_in.parent_path();
  return os::read_file(slot / kOriginFile) == origin && os::is_plain_file(stand_in) &&
         utimensat(AT_FDCWD, slot.c_str(), nullptr, 0) == 0;  // its last use
}

/// Has `make` write a file, which then becomes the stand-in. One link does so at a time.
template <class Make>
void fill_slot(const fs::path& stand_in, const std::string& origin, Make make) {
  if (is_made_from(stand_in, origin)) return;
  const os::ScratchDirectory work(stand_in.parent_path() / ".work");
  if (is_made_from(stand_in, origin)) return;
  const fs::path draft = work.path() / stand_in.filename();
  make(draft);
  fs::rename(draft, stand_in);
  os::write_if_different(stand_in.parent_path() / kOriginFile, origin);
}

void run_again(const plan::Product& product, const Era& era, const fs::path& output,
               const fs::path& dependencies) {
  if (!os::is_folder(product.directory)) throw Error(cat(product.directory, " is gone"));
  if (digest_of_sources(product) != product.sources_digest)
    throw Error(cat(join(product.sources, " "), " has changed or is gone"));
  Invocation invocation = plan::remake(product, era, output, dependencies);
  invocation.program = os::own_executable();
  invocation.environment["PWD"] = product.directory;
  const os::WorkingDirectory there(product.directory);
  const os::Captured result = os::capture(invocation);
  if (result.status != 0) throw Error(cat("that fails:\n", trim(result.output)));
}

/// Else the stand-in would not be of the source that the build has compiled.
void check_headers(const plan::Product& product, const fs::path& dependencies, const Facts& facts) {
  const fs::path ours = stand_in_directory().value_or("").parent_path();
  for (const std::string& name : plan::prerequisites_in(os::read_file(dependencies).value_or(""))) {
    const auto status = facts.status_of(product.directory / name);
    if (status && status->modified > product.made && status->modified <= unix_time() &&
        !contains(product.sources, name) && !lies_within(name, ours))
      throw Error(cat(name, " has changed since"));
  }
}

/// It keeps its time, so that the build does nothing again for it.
void replace_library(const Remake& remake, const Era& era, const Facts& facts) {
  const fs::path& library = remake.library;
  const os::ScratchDirectory lock(slot_for(library));
  const auto key_of = [&](const fs::path& file) {
    return key_of_library(library, facts.status_of(file).value_or(FileStatus()));
  };
  const auto current = find_product(key_of(library), library);
  if (!current || current->era != remake.product.era) return;  // another link has done it
  const fs::path draft = cat(library, ".nvcc-shim");
  run_again(remake.product, era, draft, {});
  fs::last_write_time(draft, fs::last_write_time(library));
  plan::Product product = remake.product;
  product.era = era;
  store_product(key_of(draft), product);
  fs::rename(draft, library);
}

std::string origin_of(const Remake& remake) {
  return cat(remake.key, ' ', remake.product.sources_digest, ' ', remake.product.made.count());
}

}  // namespace

fs::path stand_in_for(const Remake& remake) {
  const plan::Product& product = remake.product;
  return slot_for(cat(product.directory / product.output, '\0', remake.meaning)) / product.output.filename();
}

void make_again(const Remake& remake, const Era& era, const Facts& facts) {
  if (!remake.library.empty()) return replace_library(remake, era, facts);
  fill_slot(stand_in_for(remake), origin_of(remake), [&](const fs::path& draft) {
    const fs::path dependencies = draft.parent_path() / ".d";
    run_again(remake.product, era, draft, dependencies);
    check_headers(remake.product, dependencies, facts);
  });
}

void make_side_by_side(const std::vector<Remake>& remakes, const Era& era, const Facts& facts) {
  std::deque<pid_t> workers;
  bool has_failed = false;
  const auto wait_for_first = [&] {
    int status = 0;
    waitpid(workers.front(), &status, 0);
    workers.pop_front();
    has_failed |= status != 0;
  };
  for (const Remake& remake : remakes) {
    if (remake.product.kind != plan::Product::Kind::object ||
        is_made_from(stand_in_for(remake), origin_of(remake)))
      continue;
    if (std::ssize(workers) >= std::max(facts.resources().cores, 1)) wait_for_first();
    const pid_t worker = has_failed ? -1 : fork();
    if (worker < 0) break;
    workers.push_back(worker);
    if (worker > 0) continue;
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    try {
      make_again(remake, era, facts);
    } catch (const std::exception&) {
      _exit(1);
    }
    _exit(0);
  }
  while (!workers.empty()) wait_for_first();
}

fs::path stand_in_library(const fs::path& original,
                          const std::vector<std::pair<std::string, std::string_view>>& members) {
  // Two links may want one library in two meanings, so each content has a place of its own.
  const std::string origin =
      digest(join(members, " ", [](const auto& member) { return digest(member.second); }));
  fs::path stand_in = slot_for(cat(original, '\0', origin)) / original.filename();
  fill_slot(stand_in, origin, [&members](const fs::path& draft) {
    Strings command = {"ar", "qcs", draft};
    for (const auto& [name, content] : members) {
      const fs::path folder = draft.parent_path() / cat('.', command.size());  // names may repeat
      os::make_private_directories(folder);
      os::write_if_different(command.emplace_back(folder / fs::path(name).filename()), std::string(content));
    }
    const os::Captured result = os::capture({command});
    if (result.status != 0)
      throw Error(cat("cannot make a copy of ", draft.filename(), ": ", trim(result.output)));
  });
  return stand_in;
}

}  // namespace shim::execute
