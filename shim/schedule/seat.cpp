#include "schedule/seat.hpp"

#include <map>

#include "base/digest.hpp"

namespace shim {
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

bool is_sound(const Posting& posting) {
  return posting.kind <= StepKind::whole && posting.claim.state <= Claim::State::driving &&
         posting.claim.site <= Claim::Site::cluster;
}

}  // namespace

/// The ledger as it stands during one turn.
class Seat::Meeting {
 public:
  explicit Meeting(Seat& seat) : seat_(seat), ledger_(seat.ledger_), turn_(ledger_), rows_(ledger_.read()) {
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (rows_[row].posting.pool != 0 && !is_current(rows_[row].posting)) clear_if_abandoned(row);
    }
  }

  const std::vector<Row>& rows() const { return rows_; }
  Duration now() const { return now_; }

  /// The row of a call that still runs.
  const Row* find(Ticket call) const {
    const bool is_there = tally_of(call) != nullptr && rows_[call.row].posting.pool == seat_.posting_.pool;
    return is_there && ledger_.is_held_by_another(call.row) ? &rows_[call.row] : nullptr;
  }

  bool put(const Row& content) {
    own_row() = content;
    return ledger_.write(seat_.row_, content);
  }

  void post() {
    seat_.posting_.expiry = now_ + kGrace + seat_.pause_;
    ledger_.write(seat_.row_, own_row().posting = seat_.posting_);
  }

  /// Brings the seat's copy of its call's tally up to date, and has `change` work on both.
  template <class Change>
  void change_tally(Change change) {
    const Ticket call = seat_.posting_.call;
    const Tally* stored = tally_of(call);
    if (stored != nullptr) seat_.tally_ = *stored;
    change(seat_.tally_);
    if (stored != nullptr) ledger_.write(call.row, rows_[call.row].tally = seat_.tally_);
  }

  ByteSize used_by_own_call() const {
    ByteSize used;
    for (const Row& row : rows_) {
      if (row.posting.call == seat_.posting_.call && !is_driving(row)) used = used + row.posting.claim.used;
    }
    return used;
  }

  ByteSize spare() {
    if (now_ - seat_.spare_measured_ > kSpareLasts) {
      seat_.spare_ = spare_memory(measure_resources());
      seat_.spare_measured_ = now_;
    }
    return seat_.spare_;
  }

  /// Those that count now, with their estimates.
  Claims claims() {
    const auto guesses = typical_memory();
    Claims claims;
    claim_rows_.clear();
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (!counts(rows_[row].posting)) continue;
      claims.push_back(assess(rows_[row], guesses));
      claim_rows_.push_back(row);
    }
    return claims;
  }

  Claim own_claim() { return assess(own_row(), typical_memory()); }

  /// Starts all that may start.
  void decide() {
    if (std::ranges::none_of(rows_, [this](const Row& row) { return counts(row.posting) && waits(row); }))
      return;
    admit_starters();
    if (std::ranges::none_of(rows_, [this](const Row& row) { return counts(row.posting) && waits(row); }))
      return;
    // Only now does it matter whether those in the way are still alive.
    while (clear_abandoned_runners()) admit_starters();
    ledger_.note_decision(now_);
  }

 private:
  using Guesses = std::array<ByteSize, kStepKinds>;

  static bool waits(const Row& row) {
    return row.posting.claim.state == Claim::State::waiting && row.is_admitted == 0;
  }
  static bool is_call(const Row& row) { return row.tally.call == row.posting.call; }
  static bool is_driving(const Row& row) { return is_call(row) && row.tally.steps > 0; }

  bool is_current(const Posting& posting) const {
    return posting.expiry > now_ && posting.expiry < now_ + 2 * kLongestPause;
  }
  bool counts(const Posting& posting) const {
    return posting.pool == seat_.posting_.pool && is_current(posting) && is_sound(posting);
  }

  Row& own_row() {
    if (rows_.size() <= seat_.row_) rows_.resize(seat_.row_ + 1);
    return rows_[seat_.row_];
  }

  const Tally* tally_of(Ticket call) const {
    return call.row < rows_.size() && rows_[call.row].tally.call == call ? &rows_[call.row].tally : nullptr;
  }

  bool clear_if_abandoned(std::size_t row) {
    const bool is_own = row == seat_.row_ && seat_.posting_.expiry != Duration();
    if (is_own || ledger_.is_held_by_another(row)) return false;
    ledger_.write(row, rows_[row] = Row());
    return true;
  }

  bool clear_abandoned_runners() {
    bool found_one = false;
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      if (counts(rows_[row].posting) && !waits(rows_[row]) && !is_driving(rows_[row]))
        found_one |= clear_if_abandoned(row);
    }
    return found_one;
  }

  /// The files of a project are alike, so the others that are being compiled are a guide to an unseen one.
  Guesses typical_memory() const {
    Guesses means = {};
    std::array<unsigned, kStepKinds> samples = {};
    for (const Row& row : rows_) {
      if (!counts(row.posting) || waits(row) || !is_call(row)) continue;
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
    Claim claim = row.posting.claim;
    if (is_driving(row)) return {.state = Claim::State::driving, .opens_call = true};
    if (claim.state == Claim::State::waiting && !waits(row)) {
      claim.state = Claim::State::running;
      claim.start = now_;
    }
    static constexpr Knowledge kNothing;
    const Tally* tally = tally_of(row.posting.call);
    const Knowledge& knowledge = tally != nullptr ? tally->knowledge : kNothing;
    StepKind kind = row.posting.kind;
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
      calls[rows_[row].posting.directory] += is_call(rows_[row]) ? 1 : 0;
    for (std::size_t i = 0; i < all.size(); ++i)
      all[i].calls_in_directory = calls[rows_[claim_rows_[i]].posting.directory];
    return all;
  }

  void admit_starters() {
    for (const std::size_t starter : choose_starters(claims_with_directories(), spare(), now_)) {
      const std::size_t row = claim_rows_[starter];
      rows_[row].is_admitted = 1;
      if (row == seat_.row_) {
        seat_.start();
        post();
      } else {
        ledger_.admit(row);
      }
    }
  }

  Seat& seat_;
  const Ledger& ledger_;
  Ledger::Turn turn_;
  std::vector<Row> rows_;
  Duration now_ = uptime();
  std::vector<std::size_t> claim_rows_;  ///< for each of the last `claims`
};

Seat::Seat(Ledger ledger, const Resources& resources)
    : ledger_(std::move(ledger)), spare_(spare_memory(resources)), spare_measured_(uptime()) {
  // Calls in another control group have another budget, and count as other programs.
  posting_.pool = fingerprint_number(resources.memory_group) | 1U;
}

std::optional<Seat> Seat::for_call(const fs::path& directory, const Job& job, const Profile& last_time,
                                   const std::optional<Ticket>& outer) {
  auto ledger = Ledger::open(directory);
  if (!ledger) return std::nullopt;
  Seat seat(std::move(*ledger), job.resources);
  Claim& claim = seat.posting_.claim;
  claim.budget = job.budget;
  claim.slots = job.resources.cores;
  claim.site = job.route == Job::Route::in_a_server ? Claim::Site::server : Claim::Site::here;
  claim.opens_call = job.is_scheduled_by_steps;
  std::error_code no_working_directory;
  seat.posting_.directory =
      static_cast<std::uint32_t>(fingerprint_number(fs::current_path(no_working_directory).native()));
  seat.tally_.knowledge.last_time = last_time;
  {
    Meeting meeting(seat);
    seat.posting_.never_waits = job.never_waits || (outer && meeting.find(*outer) != nullptr);
    if (!seat.sit_down(meeting, true)) return std::nullopt;
  }
  return seat;
}

std::optional<Seat> Seat::for_step(const fs::path& directory, Ticket call, StepKind kind,
                                   std::optional<int> cluster_jobs) {
  auto ledger = Ledger::open(directory);
  if (!ledger) return std::nullopt;
  Seat seat(std::move(*ledger), measure_resources());
  {
    Meeting meeting(seat);
    const Row* parent = meeting.find(call);
    if (parent == nullptr) return std::nullopt;
    const bool is_remote = cluster_jobs && parent->tally.launcher_failures == 0;
    Posting& posting = seat.posting_;
    posting.call = call;
    posting.kind = kind;
    posting.directory = parent->posting.directory;
    posting.never_waits = parent->posting.never_waits && !is_remote;
    posting.claim.budget = parent->posting.claim.budget;
    posting.claim.slots = is_remote ? *cluster_jobs : parent->posting.claim.slots;
    posting.claim.site = is_remote ? Claim::Site::cluster : Claim::Site::here;
    meeting.change_tally([](Tally& tally) {
      ++tally.steps;
      tally.knowledge.last_time[StepKind::whole] = tally.knowledge.so_far[StepKind::whole] = {};
    });
    if (!seat.sit_down(meeting, false)) return std::nullopt;
  }
  return seat;
}

bool Seat::sit_down(Meeting& meeting, bool as_call) {
  const auto row = ledger_.take_row(meeting.rows());
  if (!row) return false;
  row_ = *row;
  if (as_call) tally_.call = posting_.call = {static_cast<std::uint64_t>(meeting.now().count()), row_};
  if (!meeting.put({{}, as_call ? tally_ : Tally()})) return false;
  line_up(meeting);
  return true;
}

void Seat::line_up(Meeting& meeting) {
  posting_.claim.state = Claim::State::waiting;
  posting_.claim.arrival = meeting.now();
  pause_ = std::min(kDecisionInterval * (1 + std::ssize(meeting.rows()) / 4), kLongestPause);
  if (posting_.never_waits && !posting_.claim.runs_alone) start();
  meeting.post();
  meeting.decide();
}

void Seat::start() {
  posting_.claim.state = Claim::State::running;
  posting_.claim.start = uptime();
  pause_ = {};
}

Duration Seat::wait(const std::function<void(const std::string&)>& explain) {
  if (posting_.claim.state != Claim::State::waiting) return {};
  bool has_explained = !explain;
  while (posting_.claim.state == Claim::State::waiting) {
    if (ledger_.await_admission(row_, pause_)) start();
    const Duration now = uptime();
    posting_.expiry = now + kGrace + pause_;
    ledger_.write(row_, posting_);
    if (posting_.claim.state != Claim::State::waiting) break;

    const Duration last_decision = ledger_.last_decision();
    if (last_decision > now || last_decision < now - kDecisionInterval) Meeting(*this).decide();
    if (has_explained || now - posting_.claim.arrival < kLongWait) continue;
    has_explained = true;
    std::optional<std::string> obstacle;
    {
      Meeting meeting(*this);
      obstacle = describe_obstacle(meeting.own_claim(), meeting.claims(), meeting.spare());
    }
    // Not in its turn, since stderr may be blocked.
    if (obstacle && posting_.claim.state == Claim::State::waiting) explain(*obstacle);
  }
  return posting_.claim.start - posting_.claim.arrival;
}

bool Seat::update(ByteSize used, bool is_blocked) {
  Claim& claim = posting_.claim;
  if (is_driving()) {
    posting_.expiry = uptime() + kGrace;
    ledger_.write(row_, posting_);
    return true;
  }
  Meeting meeting(*this);
  const bool is_watched = claim.site == Claim::Site::here;
  claim.used = is_watched ? used : ByteSize();
  claim.state = is_watched && is_blocked ? Claim::State::blocked : Claim::State::running;
  meeting.post();
  const Claims claims = meeting.claims();
  meeting.change_tally([&](Tally& tally) {
    if (!is_driving()) tally.knowledge.so_far[posting_.kind].raise(claim.used);
    tally.peak = std::max(tally.peak, meeting.used_by_own_call());
    tally.peak_of_all = std::max(tally.peak_of_all, total_used(claims));
  });
  const Duration last_decision = ledger_.last_decision();
  if (last_decision > meeting.now() || last_decision < meeting.now() - kDecisionInterval) meeting.decide();
  return is_driving() || posting_.never_waits || !must_give_way(claim, claims, meeting.spare());
}

void Seat::refresh() {
  Meeting(*this).change_tally([](Tally&) {});
}

void Seat::start_over(bool alone) {
  Meeting meeting(*this);
  Claim& claim = posting_.claim;
  claim.need = std::max(claim.need, percent_of(std::exchange(claim.used, {}), 150));
  claim.runs_alone = alone;
  if (is_call()) meeting.change_tally([](Tally& tally) { tally.steps = 0; });
  meeting.put({{}, is_call() ? tally_ : Tally()});
  line_up(meeting);
}

void Seat::leave(ByteSize peak, std::optional<Duration> time) {
  Meeting meeting(*this);
  meeting.change_tally([&](Tally& tally) {
    if (!is_driving() && posting_.claim.site == Claim::Site::here)
      tally.knowledge.so_far[posting_.kind].raise(peak, time);
  });
  vacate(meeting);
}

void Seat::leave_after_launcher_failed() {
  Meeting meeting(*this);
  meeting.change_tally([](Tally& tally) { ++tally.launcher_failures; });
  vacate(meeting);
}

void Seat::vacate(Meeting& meeting) {
  meeting.put({});
  meeting.decide();
  ledger_.trim(meeting.rows());
}

}  // namespace shim
