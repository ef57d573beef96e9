#include "prune/prune.hpp"

#include <algorithm>

#include "prune/launchers.hpp"
#include "prune/origin.hpp"

namespace shim::prune {
namespace {

/// It needs no value to return, and does not make a constructor an empty one.
constexpr std::string_view kEmptiedBody = "{for(;;);";

/// Leaves in `host_bodies` only those that are to be emptied.
void choose_bodies(const Source& source, const std::vector<bool>& stays_whole, Outline& outline) {
  for (std::size_t index = 0; index < outline.declarations.size(); ++index) {
    std::erase_if(outline.declarations[index].host_bodies, [&](Range body) {
      const std::size_t room = source.offset(body.end - 1) - source.offset(body.begin);
      return stays_whole[index] || body.end - body.begin == 2 || room < kEmptiedBody.size();
    });
  }
}

/// Those that have an effect, and all that share a name with something that these may look up.
std::vector<bool> find_needed(const Source& source, const Outline& outline,
                              const std::vector<bool>& stays_whole) {
  const auto& declarations = outline.declarations;
  std::vector<std::vector<std::size_t>> by_key(source.symbol_count());
  std::vector<std::size_t> pending;
  for (std::size_t index = 0; index < declarations.size(); ++index) {
    if (stays_whole[index] || declarations[index].keys.empty()) pending.push_back(index);
    for (const Symbol key : declarations[index].keys) by_key[key].push_back(index);
  }
  const auto look_up = [&](Symbol name) {
    pending.insert(pending.end(), by_key[name].begin(), by_key[name].end());
    by_key[name].clear();
  };
  std::ranges::for_each(implicit_names(source), look_up);

  std::vector<bool> is_needed(declarations.size());
  while (!pending.empty()) {
    const std::size_t index = pending.back();
    pending.pop_back();
    if (is_needed[index]) continue;
    is_needed[index] = true;
    for_each_token_outside(declarations[index].host_bodies, declarations[index].tokens, [&](Index at) {
      if (outline.is_lookup[at]) look_up(source[at]);
    });
  }
  return is_needed;
}

/// Copies a text, but for stretches of which only the line breaks and the lasting directives stay.
class Eraser {
 public:
  Eraser(std::string_view text, const std::vector<Directive>& directives)
      : text_(text), directive_(directives.begin()), last_directive_(directives.end()) {}

  /// Stretches come in order. `replacement` is no longer than its stretch.
  void erase(std::size_t begin, std::size_t end, std::string_view replacement) {
    copy_to(begin);
    indent();
    result_ += replacement;
    owed_ -= static_cast<std::ptrdiff_t>(replacement.size());
    for (; directive_ != last_directive_ && directive_->offset < end; ++directive_) {
      if (directive_->offset < begin || directive_->belongs_to_next) continue;
      blank_to(directive_->offset);
      copy_to(directive_->offset + directive_->size);
    }
    blank_to(end);
  }

  std::string finish() {
    copy_to(text_.size());
    return std::move(result_);
  }

 private:
  void indent() {
    result_.append(std::max<std::ptrdiff_t>(owed_, 0), ' ');
    owed_ = 0;
  }

  void copy_to(std::size_t end) {
    if (at_ < end && text_[at_] != '\n') indent();
    if (at_ < end) owed_ = 0;
    result_ += text_.substr(at_, end - at_);
    at_ = end;
  }

  void blank_to(std::size_t end) {
    for (; at_ < end; ++at_) {
      owed_ = text_[at_] == '\n' ? 0 : owed_ + 1;
      if (text_[at_] == '\n') result_ += '\n';
    }
  }

  std::string_view text_;
  std::vector<Directive>::const_iterator directive_;
  std::vector<Directive>::const_iterator last_directive_;
  std::size_t at_ = 0;
  std::ptrdiff_t owed_ = 0;  ///< spaces that the next token of this line needs to keep its column
  std::string result_;
};

}  // namespace

std::size_t size_of_host_libraries(std::string_view preprocessed) {
  Origin origin;
  std::size_t size = 0;
  for (std::string_view rest = preprocessed; !rest.empty();) {
    const std::size_t line_size = std::min(rest.find('\n'), rest.size());
    const std::size_t stretch = std::min(rest.find("\n# ", line_size), rest.size() - 1) + 1;
    origin.follow(rest.substr(0, line_size));
    if (origin.is_in_host_library()) size += stretch;
    rest.remove_prefix(stretch);
  }
  return size;
}

std::optional<Pruned> prune(std::string_view preprocessed) {
  const auto source = preprocessed.size() <= kLargestInput.bytes ? Source::read(preprocessed) : std::nullopt;
  auto outline = source ? read_outline(*source) : std::nullopt;
  if (!outline) return std::nullopt;
  const auto& declarations = outline->declarations;

  std::vector<bool> stays_whole = find_launchers(*source, *outline);
  for (std::size_t index = 0; index < declarations.size(); ++index) {
    if (source->must_stay(declarations[index].tokens)) stays_whole[index] = true;
  }
  choose_bodies(*source, stays_whole, *outline);
  const std::vector<bool> is_needed = find_needed(*source, *outline, stays_whole);

  Eraser eraser(preprocessed, source->directives());
  std::size_t erased = 0;
  for (std::size_t index = 0; index < declarations.size(); ++index) {
    if (const auto [begin, end] = declarations[index].tokens; !is_needed[index]) {
      // From the brace or semicolon before it, for the sake of its pragmas.
      eraser.erase(begin == 0 ? 0 : source->offset(begin - 1) + 1, source->offset(end - 1) + 1, "");
      erased += end - begin;
      continue;
    }
    for (const auto [begin, end] : declarations[index].host_bodies) {
      eraser.erase(source->offset(begin), source->offset(end - 1), kEmptiedBody);
      erased += end - begin - 2;
    }
  }
  return Pruned{eraser.finish(), static_cast<int>(erased * 100 / source->size())};
}

}  // namespace shim::prune
