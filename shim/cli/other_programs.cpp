#include "cli/other_programs.hpp"

#include "cli/entry.hpp"
#include "execute/one_meaning.hpp"
#include "execute/product_store.hpp"
#include "gather/host_compiler.hpp"
#include "hook/absent_compilers.hpp"
#include "journal/run_channel.hpp"
#include "os/environment.hpp"
#include "os/invocation.hpp"
#include "os/preload.hpp"

namespace shim::cli {
namespace {

/// `ar` adds members with r or q. A thin library would go on naming the stand-ins after they are gone.
bool adds_members(const Strings& argv) {
  return argv.size() > 3 && argv[1].find_first_of("rq") != std::string::npos && !argv[1].starts_with("--") &&
         !contains(argv[1], 'T') && !contains(argv, "--thin");
}

/// A link by GCC that takes in the same files.
Strings as_link(const Strings& argv, bool is_linker) {
  Strings link = {"g++", "-r", "-o", "bound.o"};
  for (std::size_t i = 1; i < argv.size(); ++i) {
    const std::string& word = argv[i];
    if (argv[i - 1] == "-o" || (word.starts_with('-') && !is_linker)) continue;
    const bool is_library = word.starts_with("-L") || word.starts_with("-l") || argv[i - 1] == "-L" ||
                            argv[i - 1] == "-l" || word.ends_with(".a");
    if (word.ends_with(".o") || (is_linker && is_library)) link.push_back(word);
  }
  return link;
}

void take_stand_ins(Strings& argv, bool is_linker) {
  const gather::Arrival arrival{&kGcc, {as_link(argv, is_linker), {}, "g++"}};
  const gather::SystemFacts facts = facts_for(arrival, Downloads::none);
  Call call = make_call(kGcc, arrival.given, facts);
  if (call.role != Role::link || !execute::give_one_meaning(call, Era(call.era))) return;
  for (const auto& [original, stand_in] : call.remade) {
    if (contains(argv, original.native())) {
      std::ranges::replace(argv, original.native(), stand_in.native());
    } else {
      argv.insert(argv.begin() + 1, cat("-L", stand_in.parent_path()));
    }
  }
}

}  // namespace

Strings with_installed_compiler(Strings words) {
  if (words.size() < 2 || !hook::is_absent_compiler(words[0].c_str(), std::getenv("PATH"))) return words;
  os::change_environment(os::without_preload());
  const std::string absent = contains(words[1], '/') ? words[0] : words[1];
  const auto refusal = [&absent] { return os::cannot_run({{absent}}, ENOENT); };
  const auto installed = gather::installed_twin_of(absent);
  if (!installed || gather::reason_to_stand_aside()) throw refusal();

  words[0] = words[1] = *installed;
  const gather::Arrival arrival = gather::arrival_of(*installed, {words.begin() + 1, words.end()});
  const gather::SystemFacts facts = facts_for(arrival, Downloads::none);
  const Role role = make_call(kGcc, arrival.given, facts).role;
  const auto& choice = facts.policy().host.compiler.value;
  if ((role != Role::compile && role != Role::link) || choice.mode == choice.keep) throw refusal();
  if (!facts.policy().quiet.value)
    journal::deliver_notes({cat(absent, " is not installed; ", *installed, " stands in for it")});
  return words;
}

void enter_as_binder(const Strings& words) {
  os::change_environment(os::without_preload());
  Invocation invocation{{words.begin() + 1, words.end()}, {}, words[0]};
  const bool is_linker = words[0].ends_with("ld");
  if ((is_linker || adds_members(invocation.argv)) && !gather::reason_to_stand_aside() &&
      execute::has_flagged_places())
    take_stand_ins(invocation.argv, is_linker);
  os::exec(invocation);
}

}  // namespace shim::cli
