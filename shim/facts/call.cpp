#include "facts/call.hpp"

#include "command/clang.hpp"
#include "command/nvcc_words.hpp"
#include "facts/clang.hpp"
#include "facts/evidence.hpp"
#include "facts/role.hpp"
#include "facts/target_arguments.hpp"
#include "hook/protocol.hpp"

namespace shim::inline facts {

bool Call::is_under_run() const { return !facts->variable(hook::kRunVariable).empty(); }

bool Call::is_hip() const { return command.is_for(kClang) && gpu_language_of(command) == Language::hip; }

const WantedCure* Call::cure(std::string_view name) const {
  const auto found = std::ranges::find(cures, name, &WantedCure::name);
  return found != cures.end() ? &*found : nullptr;
}

Call make_call(const Dialect& dialect, Invocation given, const Facts& facts, fs::path absent_toolkit) {
  Call call{&facts, std::move(given), std::move(absent_toolkit), {{}, &dialect}};
  try {
    call.command = dialect.parse(
        {call.given.argv.begin() + 1, call.given.argv.end()},
        [&facts](const std::string& path) { return facts.text_of(path); },
        [&facts](const char* name) { return facts.variable(name); });
  } catch (const Unparsable& problem) {
    call.why_unreadable = problem.what();
    if (dynamic_cast<const Misencoded*>(&problem) != nullptr)
      call.notes.push_back(cat("warning: ", problem.what()));
    return call;
  }
  if (call.command.is_for(kGcc) && gpu_language_of(call.command) != Language::none && clang_version(call) > 0)
    call.command = in_clangs_dialect(std::move(call.command));
  call.work = describe_work(call.command);
  call.role = role_of(call);
  if (call.role == Role::step) return call;
  if (call.command.is_for(kClang) && call.work.cuda_sources > 0) call.narrowed = support_of_clang(call);
  call.asked = read_targets(call);
  call.named = named_architectures(call);
  call.era = era_of(call);
  if (const std::string era = facts.variable(kEraVariable); !era.empty()) {
    call.role = call.work.sources > 0 ? Role::compile : Role::link;
    call.era = parse_era(era);
  }
  for (const std::string& name : call.policy().compat.value.listed) call.cures.push_back({name});
  if (call.role == Role::compile && call.policy().compat.value.on_failure) {
    for (const std::string& name : facts.spread_cures()) {
      if (call.cure(name) == nullptr) call.cures.push_back({name});
    }
  }
  return call;
}

Call make_nvcc_call(Strings words, const Facts& facts) {
  words.insert(words.begin(), "nvcc");
  return make_call(kNvcc, {std::move(words)}, facts);
}

bool has_policy_of_its_own(const Call& call) {
  return !call.facts->variable("NVCC_SHIM_POLICY").empty() ||
         !call.facts->variable("NVCC_SHIM_TARGETS").empty();
}

}  // namespace shim::inline facts
