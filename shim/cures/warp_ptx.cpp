#include "cures/warp_ptx.hpp"

#include <array>
#include <span>
#include <unordered_map>

#include "base/text.hpp"
#include "base/tokens.hpp"

namespace shim::cures {
namespace {

/// All from one semicolon up to the next, so a function's head, braces, labels and `.loc` may come first.
using Statement = std::span<const std::string_view>;

template <class Visit>
void for_each_statement(Tokens& tokens, Visit visit) {
  std::vector<std::string_view> statement;
  bool is_initialiser = false;  // which can have millions of tokens
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next()) {
    is_initialiser = is_initialiser || token == "=";
    if (!is_initialiser) statement.push_back(token);
    if (token != ";") continue;
    if (!is_initialiser) visit(statement);
    statement.clear();
    is_initialiser = false;
  }
}

bool has_modifier(Statement statement, std::string_view modifier) {
  const std::array wanted = {std::string_view("."), modifier};
  return std::search(statement.begin(), statement.end(), wanted.begin(), wanted.end()) != statement.end();
}

/// `instruction` starts at its opcode.
bool lacks_mask(Statement instruction) {
  constexpr std::array kModes = {"up", "down", "bfly", "idx", "all", "any", "uni", "ballot"};
  bool has_mode = false;
  for (std::size_t i = 1; i + 1 < instruction.size() && instruction[i] == "."; i += 2) {
    if (instruction[i + 1] == "sync") return false;
    has_mode = has_mode || contains(kModes, instruction[i + 1]);
  }
  return has_mode;
}

void mask_statement(Statement statement, const Tokens& tokens, std::vector<Insertion>& insertions) {
  std::size_t opcode = 0;
  const auto starts_warp_instruction = [&] {
    return (statement[opcode] == "shfl" || statement[opcode] == "vote") &&
           (opcode == 0 || statement[opcode - 1] != ".") && lacks_mask(statement.subspan(opcode));
  };
  while (opcode < statement.size() && !starts_warp_instruction()) ++opcode;
  if (opcode == statement.size()) return;

  // Under the instruction's own guard, activemask leaves out the threads that skip it.
  constexpr std::size_t kLongestGuard = 4;  // @ ! % p
  std::size_t first = opcode;
  for (std::size_t length = 2; length <= std::min(opcode, kLongestGuard); ++length)
    if (statement[opcode - length] == "@") first = opcode - length;
  const std::string guard = join(statement.subspan(first, opcode - first), "");

  const std::string_view lanes = kLockStepRegister;
  const std::size_t semicolon = tokens.offset_of(statement.back());
  insertions.push_back(
      {tokens.offset_of(statement[first]),
       cat("{ .reg .b32 ", lanes, "; ", guard, guard.empty() ? "" : " ", "activemask.b32 ", lanes, "; ")});
  insertions.push_back({tokens.offset_of(statement[opcode]) + statement[opcode].size(), ".sync"});
  insertions.push_back({semicolon, cat(", ", lanes)});
  insertions.push_back({semicolon + 1, " }"});
}

/// Follows the volatile accesses to shared memory in one function.
class Exchanges {
 public:
  /// Under -G every address is generic, and `__syncwarp` is a call.
  explicit Exchanges(bool is_debug = false) : is_debug_(is_debug) {}

  void read(Statement statement) {
    if (contains(statement, "bar") || contains(statement, "barrier") ||
        (is_debug_ && contains(statement, "call")))
      stored_.clear();
    if (!has_modifier(statement, "volatile") || !(is_debug_ || has_modifier(statement, "shared"))) return;
    const auto open = std::ranges::find(statement, "[");
    const std::string address = join(Statement(open, std::find(open, statement.end(), "]")), "");
    if (contains(statement, "st")) stored_ = address;
    were_seen_ |= !stored_.empty() && address != stored_;  // so it is a load
  }

  bool were_seen() const { return were_seen_; }

 private:
  bool is_debug_;
  bool were_seen_ = false;
  std::string stored_;  ///< the address of the last store since a barrier
};

/// Instructions are counted from the function's start.
struct PtxFunction {
  /// A read whose value another thread can change.
  struct Poll {
    std::size_t at;
    std::string_view result;  ///< of an atomic, which is no read if nothing uses it
  };

  std::string_view name;
  bool is_called = false;
  bool is_in_calls = false;
  bool shuffles = false;
  Exchanges exchanges;
  std::size_t length = 0;
  std::vector<Poll> polls;
  std::vector<std::pair<std::size_t, std::size_t>> loops;
  std::unordered_map<std::string_view, std::size_t> labels;
  std::unordered_map<std::string_view, int> uses;  ///< of each register

  PtxFunction() = default;
  PtxFunction(Statement head, bool is_debug)
      : is_called(has_modifier(head, "func")), is_in_calls(is_called), exchanges(is_debug) {
    for (std::size_t i = 2; i < head.size() && name.empty(); ++i)
      if (head[i] == "(" && is_word(head[i - 1]) && head[i - 2] != ".") name = head[i - 1];
  }

  void read(Statement statement) {
    ++length;
    exchanges.read(statement);
    for (std::size_t i = 1; i < statement.size(); ++i) {
      if (statement[i] == ":") labels[statement[i - 1]] = length;
      if (statement[i - 1] == "%") ++uses[statement[i]];
    }
    shuffles = shuffles || contains(statement, kLockStepRegister);
    is_in_calls = is_in_calls || contains(statement, "call");
    if (const auto atom = std::ranges::find(statement, "atom"); atom != statement.end()) {
      const auto comma = std::find(atom, statement.end(), ",");
      polls.push_back({length, comma[-1]});
    } else if (contains(statement, "ld") &&
               (has_modifier(statement, "volatile") || has_modifier(statement, "relaxed") ||
                has_modifier(statement, "acquire"))) {
      polls.push_back({length, {}});
    } else if (contains(statement, "bra")) {
      const auto label = labels.find(statement[statement.size() - 2]);
      if (label != labels.end()) loops.emplace_back(label->second, length);
    }
  }

  std::vector<std::size_t> used_polls() const {
    std::vector<std::size_t> places;
    for (const Poll& poll : polls) {
      const auto found = uses.find(poll.result);
      if (found == uses.end() || found->second > 1) places.push_back(poll.at);
    }
    return places;
  }

  bool polls_in_loop() const {
    const std::vector<std::size_t> places = used_polls();
    return std::ranges::any_of(loops, [&](const auto& loop) {
      return std::ranges::lower_bound(places, loop.first) != std::ranges::upper_bound(places, loop.second);
    });
  }
};

std::vector<PtxFunction> functions_in(std::string_view ptx) {
  const bool is_debug =
      has_substring(text_after(ptx, "\n.target", "\n"), "debug") && has_substring(ptx, ".shared");
  Tokens tokens(ptx);
  std::vector<PtxFunction> functions(1);
  for_each_statement(tokens, [&](Statement statement) {
    if (has_modifier(statement, "entry") || has_modifier(statement, "func"))
      functions.emplace_back(statement, is_debug);
    functions.back().read(statement);
  });
  return functions;
}

/// Names each function with a loop after which threads stay apart, if it or one that it may call needs them
/// together.
std::string marks_of_lock_step(std::string_view masked) {
  if (!has_substring(masked, "st.volatile") && !has_substring(masked, kLockStepRegister)) return {};
  const auto relies = [](const PtxFunction& one) { return one.shuffles || one.exchanges.were_seen(); };
  const std::vector<PtxFunction> functions = functions_in(masked);
  const bool calls_rely =
      std::ranges::any_of(functions, [&](const PtxFunction& one) { return one.is_called && relies(one); });
  std::string marks;
  for (const PtxFunction& function : functions) {
    if (!function.name.empty() && (relies(function) || (function.is_in_calls && calls_rely)) &&
        function.polls_in_loop())
      marks += cat(".weak .global .u8 ", kReliesOnLockStep, function.name, "; ");
  }
  return marks;
}

/// Replaces each `opcode` by what `rewrite` makes of the rest of its statement, unless that is nothing.
template <class Rewrite>
std::string with_rewritten(std::string_view ptx, std::string_view opcode, Rewrite rewrite) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0, end = 0; (at = ptx.find(opcode, end)) != std::string_view::npos;) {
    end = ptx.find_first_of(";\n", at);
    if (end == std::string_view::npos) break;
    const std::string text =
        ptx[end] == ';' ? rewrite(split(ptx.substr(at + opcode.size(), end - at - opcode.size()), " \t,"))
                        : "";
    if (text.empty()) continue;
    result += cat(ptx.substr(done, at - done), text);
    done = end + 1;
  }
  return result.append(ptx.substr(done));
}

/// The one newer instruction that cicc chooses by itself, for tanhf under --use_fast_math. This is
/// 1 - 2 / (e^2x + 1), and x itself near 0, where that has too few digits.
std::string older_tanh(const std::vector<std::string_view>& operands) {
  if (operands.size() != 2) return {};
  return cat("{ .reg .f32 t, size; .reg .pred small; mul.f32 t, ", operands[1],
             ", 2.88539008; ex2.approx.f32 t, t; add.f32 t, t, 1.0; rcp.approx.f32 t, t; ",
             "fma.rn.f32 t, t, -2.0, 1.0; abs.f32 size, ", operands[1],
             "; setp.lt.f32 small, size, 0.01; selp.f32 ", operands[0], ", ", operands[1], ", t, small; }");
}

/// ptxas no longer takes an address of 32 bits. A prefetch of one only ever gave a useless hint.
std::string without_short_prefetch(const std::vector<std::string_view>& words) {
  const std::string_view address = words.size() == 2 ? text_after(words[1], "[%r", "]") : "";
  return parse_count(address) ? cat("mov.b32 %r", address, ", %r", address, ';') : "";
}

}  // namespace

std::string add_warp_masks(std::string_view ptx) {
  Tokens tokens(ptx);
  std::vector<Insertion> insertions;
  for_each_statement(tokens, [&](Statement statement) { mask_statement(statement, tokens, insertions); });
  return with_insertions(ptx, insertions);
}

std::optional<std::string_view> function_that_needs_lock_step(std::string_view ptx) {
  // Calls are not followed: all functions that call or can be called count as one.
  std::optional<std::string_view> shuffler;
  bool has_loop = false;
  bool has_poll = false;
  for (const PtxFunction& function : functions_in(ptx)) {
    if (function.shuffles && function.polls_in_loop()) return function.name;
    if (!function.is_in_calls) continue;
    if (function.shuffles) shuffler = function.name;
    has_loop = has_loop || !function.loops.empty();
    has_poll = has_poll || !function.used_polls().empty();
  }
  return has_loop && has_poll ? shuffler : std::nullopt;
}

std::string_view ptx_target(std::string_view ptx) {
  Tokens tokens(ptx);
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next())
    if (token == "." && tokens.next() == "target") return tokens.next();
  return {};
}

bool exchanges_without_barrier(std::string_view ptx) {
  return has_substring(ptx, "st.volatile") &&
         std::ranges::any_of(functions_in(ptx),
                             [](const PtxFunction& one) { return one.exchanges.were_seen(); });
}

bool is_straight(std::string_view ptx) {
  constexpr std::array kSigns = {"bra", "brx", "call", "shared", "volatile", "atom", "shfl", "vote"};
  Tokens tokens(ptx);
  for (std::string_view token = tokens.next(); !token.empty(); token = tokens.next())
    if (contains(kSigns, token)) return false;
  return true;
}

std::string with_target(std::string_view ptx, std::string_view target) {
  const std::string_view old = ptx_target(ptx);
  if (old.empty()) return std::string(ptx);
  const std::string marked = std::string(ptx).replace(old.data() - ptx.data(), old.size(), target);
  return with_rewritten(with_rewritten(marked, "tanh.approx.f32", older_tanh), "prefetch.global",
                        without_short_prefetch) +
         marks_of_lock_step(ptx);
}

std::string with_register_limit(std::string_view ptx, int limit) {
  Tokens tokens(ptx);
  std::vector<Insertion> insertions;
  bool is_in_head = false;  // of a kernel that has shown no bounds so far
  for (std::string_view last, token = tokens.next(); !token.empty();
       last = std::exchange(token, tokens.next())) {
    if (token == "{" && is_in_head)
      insertions.push_back({tokens.offset_of(token), cat(".maxnreg ", limit, ' ')});
    if (token == "{" || token == ";" || token == "maxntid" || token == "reqntid" || token == "maxnreg")
      is_in_head = false;
    if (last == "." && token == "entry") is_in_head = true;
  }
  return with_insertions(ptx, insertions);
}

}  // namespace shim::cures
