#include "scheduler/slot.hpp"

#include <map>

#include "base/digest.hpp"
#include "os/resources.hpp"

namespace shim::scheduler {
namespace {

using namespace std::chrono_literals;

constexpr Duration kGrace = 3s;  // how late a sign of life may be
constexpr Duration kLongWait = 5s;
constexpr Duration kSpareLasts = 50ms;

/// One that is killed or stopped wakes nobody, so the rules are applied this often in any case. The running
/// steps see to that, and the waiting ones take turns at it, so that a crowd costs little more than a few.
constexpr Duration kDecisionInterval = 200ms;
constexpr Duration kLongestPause = 10s;

ByteSize spare_memory(const Resources& resources) {
  return resources.free_memory - std::min(percent_of(resources.total_memory, 5), mebibytes(1024));
}

bool is_sound(const Entry& entry) {
  return entry.kind <= StepKind::whole && entry.claim.state <= Claim::State::driving &&
         entry.claim.site <= Claim::Site::cluster;
}

}  // namespace

/// The queue as it stands during one turn.
class Slot::Transaction {
 public:
  explicit Transaction(Slot& slot) : slot_(slot), queue_(slot.queue_), turn_(queue_), rows_(queue_.read()) {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row].entry.pool != 0 && !is_current(rows_[row].entry)) clear_if_abandoned(row);
    }
  }

  const std::vector<Row>& rows() const { return rows_; }
  Duration now() const { return now_; }

  /// The row of a call that still runs.
  const Row* find(Ticket call) const {
    const bool is_there = tally_of(call) != nullptr && rows_[call.row].entry.pool == slot_.entry_.pool;
    return is_there && queue_.is_held_by_another(call.row) ? &rows_[call.row] : nullptr;
  }

  bool put(const Row& content) {
    own_row() = content;
    return queue_.write(slot_.row_, content);
  }

  void post() {
    slot_.entry_.expiry = now_ + kGrace + slot_.pause_;
    queue_.write(slot_.row_, own_row().entry = slot_.entry_);
  }

  /// Brings the slot's copy of its call's tally up to date, and has `change` work on both.
  template <class Change>
  void change_tally(Change change) {
    const Ticket call = slot_.entry_.call;
    const Tally* stored = tally_of(call);
    if (stored != nullptr) slot_.tally_ = *stored;
    change(slot_.tally_);
    if (stored != nullptr) queue_.write(call.row, rows_[call.row].tally = slot_.tally_);
  }

  ByteSize used_by_own_call() const {
    ByteSize used;
    for (const Row& row : rows_) {
      if (row.entry.call == slot_.entry_.call && !is_driving(row)) used = used + row.entry.claim.used;
    }
    return used;
  }

  ByteSize spare() {
    if (now_ - slot_.spare_measured_ > kSpareLasts) {
      slot_.spare_ = spare_memory(os::measure_resources());
      slot_.spare_measured_ = now_;
    }
    return slot_.spare_;
  }

  /// Those that count now, with their estimates.
  Claims claims() {
    const auto guesses = typical_memory();
    Claims claims;
    claim_rows_.clear();
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (!counts(rows_[row].entry)) continue;
      claims.push_back(assess(rows_[row], guesses));
      claim_rows_.push_back(row);
    }
    return claims;
  }

  Claim own_claim() { return assess(own_row(), typical_memory()); }

  /// Starts all that may start.
  void decide() {
    if (std::ranges::none_of(rows_, [this](const Row& row) { return counts(row.entry) && waits(row); }))
      return;
    admit_starters();
    if (std::ranges::none_of(rows_, [this](const Row& row) { return counts(row.entry) && waits(row); }))
      return;
    // Only now does it matter whether those in the way are still alive.
    while (clear_abandoned_runners()) admit_starters();
    queue_.note_decision(now_);
  }

 private:
  using Guesses = std::array<ByteSize, kStepKinds>;

  static bool waits(const Row& row) {
    return row.entry.claim.state == Claim::State::waiting && row.is_admitted == 0;
  }
  static bool is_call(const Row& row) { return row.tally.call == row.entry.call; }
  static bool is_driving(const Row& row) { return is_call(row) && row.tally.steps > 0; }

  bool is_current(const Entry& entry) const {
    return entry.expiry > now_ && entry.expiry < now_ + 2 * kLongestPause;
  }
  bool counts(const Entry& entry) const {
    return entry.pool == slot_.entry_.pool && is_current(entry) && is_sound(entry);
  }

  Row& own_row() {
    if (rows_.size() <= slot_.row_) rows_.resize(slot_.row_ + 1);
    return rows_[slot_.row_];
  }

  const Tally* tally_of(Ticket call) const {
    return call.row < rows_.size() && rows_[call.row].tally.call == call ? &rows_[call.row].tally : nullptr;
  }

  bool clear_if_abandoned(std::size_t row) {
    const bool is_own = row == slot_.row_ && slot_.entry_.expiry != Duration();
    if (is_own || queue_.is_held_by_another(row)) return false;
    queue_.write(row, rows_[row] = Row());
    return true;
  }

  bool clear_abandoned_runners() {
    bool found_one = false;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (counts(rows_[row].entry) && !waits(rows_[row]) && !is_driving(rows_[row]))
        found_one |= clear_if_abandoned(row);
    }
    return found_one;
  }

  /// The files of a project are alike, so the others that are being compiled are a guide to an unseen one.
  Guesses typical_memory() const {
    Guesses means = {};
    std::array<unsigned, kStepKinds> samples = {};
    for (const Row& row : rows_) {
      if (!counts(row.entry) || waits(row) || !is_call(row)) continue;
      for (std::size_t kind = 0; kind < kStepKinds; ++kind) {
        const ByteSize memory = row.tally.knowledge.so_far.costs[kind].memory();
        means[kind] = means[kind] + memory;
        samples[kind] += memory.bytes > 0 ? 1 : 0;
      }
    }
    for (std::size_t kind = 0; kind < kStepKinds; ++kind) means[kind].bytes /= std::max(samples[kind], 1U);
    return means;
  }

  Claim assess(const Row& row, const Guesses& guesses) const {
    Claim claim = row.entry.claim;
    if (is_driving(row)) return {.state = Claim::State::driving, .opens_call = true};
    if (claim.state == Claim::State::waiting && !waits(row)) {
      claim.state = Claim::State::running;
      claim.start = now_;
    }
    static constexpr Knowledge kNothing;
    const Tally* tally = tally_of(row.entry.call);
    const Knowledge& knowledge = tally != nullptr ? tally->knowledge : kNothing;
    StepKind kind = row.entry.kind;
    if (claim.opens_call && knowledge.last_time[StepKind::cudafe].is_settled()) kind = StepKind::preprocess;
    const ByteSize guess =
        std::max(guess_memory(kind, claim.budget, claim.slots), guesses[static_cast<std::size_t>(kind)]);
    claim.need = std::max(claim.need, knowledge.memory_for(kind, guess));
    claim.chain = knowledge.chain_from(kind).value_or(Duration());
    return claim;
  }

  Claims claims_with_directories() {
    Claims all = claims();
    std::map<std::uint32_t, std::size_t> calls;
    for (const std::size_t row : claim_rows_)
      calls[rows_[row].entry.directory] += is_call(rows_[row]) ? 1 : 0;
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i].calls_in_directory = calls[rows_[claim_rows_[i]].entry.directory];
    return all;
  }

  void admit_starters() {
    for (const std::size_t starter : choose_starters(claims_with_directories(), spare(), now_)) {
      const std::size_t row = claim_rows_[starter];
      rows_[row].is_admitted = 1;
      if (row == slot_.row_) {
        slot_.start();
        post();
      } else {
        queue_.admit(row);
      }
    }
  }

  Slot& slot_;
  const Queue& queue_;
  Queue::Turn turn_;
  std::vector<Row> rows_;
  Duration now_ = uptime();
  std::vector<std::size_t> claim_rows_;  ///< for each of the last `claims`
};

Slot::Slot(Queue queue, const Resources& resources)
    : queue_(std::move(queue)), spare_(spare_memory(resources)), spare_measured_(uptime()) {
  // Calls in another control group have another budget, and count as other programs.
  entry_.pool = fingerprint_number(resources.memory_group) | 1U;
}

std::optional<Slot> Slot::for_call(const fs::path& directory, const plan::Job& job, const Profile& last_time,
                                   const std::optional<Ticket>& outer) {
  auto queue = Queue::open(directory);
  if (!queue) return std::nullopt;
  Slot slot(std::move(*queue), job.resources);
  Claim& claim = slot.entry_.claim;
  claim.budget = job.budget;
  claim.slots = job.resources.cores;
  claim.site = job.route == plan::Job::Route::in_a_server ? Claim::Site::server : Claim::Site::here;
  claim.opens_call = job.is_scheduled_by_steps;
  std::error_code no_working_directory;
  slot.entry_.directory =
      static_cast<std::uint32_t>(fingerprint_number(fs::current_path(no_working_directory).native()));
  slot.tally_.knowledge.last_time = last_time;
  {
    Transaction transaction(slot);
    slot.entry_.never_waits = job.never_waits || (outer && transaction.find(*outer) != nullptr);
    if (!slot.enqueue(transaction, true)) return std::nullopt;
  }
  return slot;
}

std::optional<Slot> Slot::for_step(const fs::path& directory, Ticket call, StepKind kind,
                                   std::optional<int> cluster_jobs) {
  auto queue = Queue::open(directory);
  if (!queue) return std::nullopt;
  Slot slot(std::move(*queue), os::measure_resources());
  {
    Transaction transaction(slot);
    const Row* parent = transaction.find(call);
    if (parent == nullptr) return std::nullopt;
    const bool is_remote = cluster_jobs && parent->tally.launcher_failures == 0;
    Entry& entry = slot.entry_;
    entry.call = call;
    entry.kind = kind;
    entry.directory = parent->entry.directory;
    entry.never_waits = parent->entry.never_waits && !is_remote;
    entry.claim.budget = parent->entry.claim.budget;
    entry.claim.slots = is_remote ? *cluster_jobs : parent->entry.claim.slots;
    entry.claim.site = is_remote ? Claim::Site::cluster : Claim::Site::here;
    transaction.change_tally([](Tally& tally) {
      ++tally.steps;
      tally.knowledge.last_time[StepKind::whole] = tally.knowledge.so_far[StepKind::whole] = {};
    });
    if (!slot.enqueue(transaction, false)) return std::nullopt;
  }
  return slot;
}

bool Slot::enqueue(Transaction& transaction, bool as_call) {
  const auto row = queue_.take_row(transaction.rows());
  if (!row) return false;
  row_ = *row;
  if (as_call) tally_.call = entry_.call = {static_cast<std::uint64_t>(transaction.now().count()), row_};
  if (!transaction.put({{}, as_call ? tally_ : Tally()})) return false;
  line_up(transaction);
  return true;
}

void Slot::line_up(Transaction& transaction) {
  entry_.claim.state = Claim::State::waiting;
  entry_.claim.arrival = transaction.now();
  pause_ = std::min(kDecisionInterval * (1 + std::ssize(transaction.rows()) / 4), kLongestPause);
  if (entry_.never_waits && !entry_.claim.runs_alone) start();
  transaction.post();
  transaction.decide();
}

void Slot::start() {
  entry_.claim.state = Claim::State::running;
  entry_.claim.start = uptime();
  pause_ = {};
}

Duration Slot::wait(const std::function<void(const std::string&)>& tell_obstacle) {
  if (entry_.claim.state != Claim::State::waiting) return {};
  bool has_explained = !tell_obstacle;
  while (entry_.claim.state == Claim::State::waiting) {
    if (queue_.await_admission(row_, pause_)) start();
    const Duration now = uptime();
    entry_.expiry = now + kGrace + pause_;
    queue_.write(row_, entry_);
    if (entry_.claim.state != Claim::State::waiting) break;

    const Duration last_decision = queue_.last_decision();
    if (last_decision > now || last_decision < now - kDecisionInterval) Transaction(*this).decide();
    if (has_explained || now - entry_.claim.arrival < kLongWait) continue;
    has_explained = true;
    std::optional<std::string> obstacle;
    {
      Transaction transaction(*this);
      obstacle = describe_obstacle(transaction.own_claim(), transaction.claims(), transaction.spare());
    }
    // Not in its turn, since stderr may be blocked.
    if (obstacle && entry_.claim.state == Claim::State::waiting) tell_obstacle(*obstacle);
  }
  return entry_.claim.start - entry_.claim.arrival;
}

bool Slot::update(ByteSize used, bool is_blocked) {
  Claim& claim = entry_.claim;
  if (is_driving()) {
    entry_.expiry = uptime() + kGrace;
    queue_.write(row_, entry_);
    return true;
  }
  Transaction transaction(*this);
  const bool is_watched = claim.site == Claim::Site::here;
  claim.used = is_watched ? used : ByteSize();
  claim.state = is_watched && is_blocked ? Claim::State::blocked : Claim::State::running;
  transaction.post();
  const Claims claims = transaction.claims();
  transaction.change_tally([&](Tally& tally) {
    if (!is_driving()) tally.knowledge.so_far[entry_.kind].raise(claim.used);
    tally.peak = std::max(tally.peak, transaction.used_by_own_call());
    tally.peak_of_all = std::max(tally.peak_of_all, total_used(claims));
  });
  const Duration last_decision = queue_.last_decision();
  if (last_decision > transaction.now() || last_decision < transaction.now() - kDecisionInterval)
    transaction.decide();
  return is_driving() || entry_.never_waits || !must_give_way(claim, claims, transaction.spare());
}

void Slot::refresh() {
  Transaction(*this).change_tally([](Tally&) {});
}

void Slot::start_over(bool alone) {
  Transaction transaction(*this);
  Claim& claim = entry_.claim;
  claim.need = std::max(claim.need, percent_of(std::exchange(claim.used, {}), 150));
  claim.runs_alone = alone;
  if (is_call()) transaction.change_tally([](Tally& tally) { tally.steps = 0; });
  transaction.put({{}, is_call() ? tally_ : Tally()});
  line_up(transaction);
}

void Slot::leave(ByteSize peak, std::optional<Duration> time) {
  Transaction transaction(*this);
  transaction.change_tally([&](Tally& tally) {
    if (!is_driving() && entry_.claim.site == Claim::Site::here)
      tally.knowledge.so_far[entry_.kind].raise(peak, time);
  });
  vacate(transaction);
}

void Slot::leave_after_launcher_failed() {
  Transaction transaction(*this);
  transaction.change_tally([](Tally& tally) { ++tally.launcher_failures; });
  vacate(transaction);
}

void Slot::vacate(Transaction& transaction) {
  transaction.put({});
  transaction.decide();
  queue_.trim(transaction.rows());
}

}  // namespace shim::scheduler
