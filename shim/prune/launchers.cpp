#include "prune/launchers.hpp"

#include <algorithm>
#include <map>

namespace shim::prune {
namespace {

constexpr Symbol kAnyLibrary = 1;

/// Follows names back from the kernels: to the declarations that use them, to those declarations' names, and
/// so on. It goes by spelling alone, and so finds too many and never too few.
class LauncherSearch {
 public:
  LauncherSearch(const Source& source, const Outline& outline)
      : source_(source),
        declarations_(outline.declarations),
        users_(source.symbol_count()),
        leads_to_kernel_(source.symbol_count()),
        passes_on_(declarations_.size()) {}

  std::vector<bool> run() {
    std::vector<bool> is_launcher(declarations_.size());
    if (std::ranges::none_of(declarations_, &Declaration::is_device_entity)) return is_launcher;
    list_users();
    spread();
    const auto leads_to_kernel = [this](Symbol name) { return leads_to_kernel_[name]; };
    has_nameless_way_ |= std::ranges::any_of(implicit_names(source_), leads_to_kernel);
    for (std::size_t index = horizon(); index < declarations_.size(); ++index) {
      const Range tokens = declarations_[index].tokens;
      bool is_reached = has_nameless_way_ || passes_on_[index];
      for (Index at = tokens.begin; !is_reached && at < tokens.end; ++at)
        is_reached = leads_to_kernel(source_[at]);
      is_launcher[index] = is_reached;
    }
    return is_launcher;
  }

 private:
  /// A plain host function instantiates what it uses whether it is called or not, so its callers need not
  /// stay.
  void list_users() {
    for (std::size_t index = 0; index < declarations_.size(); ++index) {
      for_each_token_outside(declarations_[index].host_bodies, declarations_[index].tokens, [&](Index at) {
        auto& users = users_[source_[at]];
        if (source_.kind(at) == Kind::name && (users.empty() || users.back() != index))
          users.push_back(index);
      });
    }
  }

  void spread() {
    std::vector<std::size_t> pending;
    for (std::size_t index = 0; index < declarations_.size(); ++index) {
      if (declarations_[index].is_device_entity) pending.push_back(index);
    }
    while (!pending.empty()) {
      const std::size_t index = pending.back();
      pending.pop_back();
      if (passes_on_[index]) continue;
      passes_on_[index] = true;
      has_nameless_way_ |= declarations_[index].is_found_without_name;
      for (const Symbol name : declarations_[index].names) {
        if (!leads_to_kernel_[name]) pending.insert(pending.end(), users_[name].begin(), users_[name].end());
        leads_to_kernel_[name] = true;
      }
    }
  }

  /// Code cannot use a kernel that is declared after it, except through a template that is declared before it
  /// and defined after the kernel. This is the first declaration that is not ruled out so.
  std::size_t horizon() const {
    std::map<std::pair<Symbol, Symbol>, std::size_t> first_template;  // by name and library
    for (std::size_t index = 0; index < declarations_.size(); ++index) {
      if (!declarations_[index].has_template) continue;
      for (const Symbol name : declarations_[index].names) {
        for (const Symbol library : {declarations_[index].library, kAnyLibrary})
          first_template.try_emplace({name, library}, index);
      }
    }
    std::size_t horizon =
        std::ranges::find_if(declarations_, &Declaration::is_device_entity) - declarations_.begin();
    for (std::size_t index = declarations_.size(); index-- > horizon;) {
      const Declaration& declaration = declarations_[index];
      if (!passes_on_[index] || !declaration.has_template) continue;
      const bool may_be_qualified = declaration.library == 0 && declaration.names.size() > 1;
      for (const Symbol name : declaration.names)
        horizon = std::min(horizon,
                           first_template.at({name, may_be_qualified ? kAnyLibrary : declaration.library}));
    }
    return horizon;
  }

  const Source& source_;
  const std::vector<Declaration>& declarations_;
  std::vector<std::vector<std::size_t>> users_;  ///< of each name
  std::vector<bool> leads_to_kernel_;            ///< for each name
  std::vector<bool> passes_on_;                  ///< for each declaration, whether its names do
  bool has_nameless_way_ = false;
};

}  // namespace

std::vector<bool> find_launchers(const Source& source, const Outline& outline) {
  return LauncherSearch(source, outline).run();
}

}  // namespace shim::prune
