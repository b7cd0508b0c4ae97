#include "collector/cycles/core.hpp"

#include <bit>
#include <new>

namespace tallygrind::cycles {

Step step_of(const Operation& operation, unsigned length, std::uint64_t address,
             const Step* before) {
  const table::Price price = table::price_of(operation.kind);
  const bool is_widened = operation.is_wide && price.unit == table::float_divider;
  // The core joins a branch to the comparison before it.
  const bool is_joined = operation.kind == Kind::branch && before != nullptr &&
                         before->operation.kind == Kind::simple &&
                         (before->operation.results[0] == flags_register ||
                          before->operation.results[1] == flags_register);
  const unsigned offset = before == nullptr ? 0U : before->offset + before->length;
  const auto line_before = [&](unsigned end) { return (address + end - 1) / table::line_bytes; };
  return {.operation = operation,
          .offset = static_cast<std::uint16_t>(offset),
          .length = static_cast<std::uint8_t>(length),
          .enters_line = before == nullptr || line_before(offset) != line_before(offset + length),
          .unit = price.unit,
          .slot = static_cast<std::uint8_t>(is_joined ? 0 : table::slot),
          .latency = static_cast<std::uint16_t>(price.latency),
          .occupancy = static_cast<std::uint16_t>(is_widened ? table::widened(price.occupancy)
                                                             : price.occupancy)};
}

/// One run of a passage. It holds the core's clocks meanwhile, so that they stay in registers.
class Core::Run {
 public:
  Run(Core& core, const Passage& passage, const std::uint64_t* addresses, Books books)
      : core_(core),
        passage_(passage),
        access_(passage.accesses.data()),
        address_(addresses),
        own_(books.steps),
        total_(*books.total),
        front_(core.front_),
        retired_(core.retired_),
        // What waits is then mostly waiting for a unit, or for one that is.
        waiting_(2 * core.booked_ > front_ + retired_ + table::misprediction ? issuing : chains) {}

  [[gnu::always_inline]] void through(std::uint64_t target, std::size_t stride) {
    if (core_.jumped_from_ != 0) {
      core_.predictor_.note_taken(std::rotl(core_.jumped_from_, 1) ^ passage_.identity);
    }
    const Step& last = passage_.steps.back();
    Time done = 0;
    for (const Step* step = passage_.steps.data();; ++step, own_ += stride) {
      if (step->enters_line) fetch(*step);
      done = step->operation.kind >= Kind::repeated_copy ? run_alone(*step, target) : run(*step);
      if (step == &last) break;
    }
    leave(last, target, done);
    core_.front_ = front_;
    core_.retired_ = retired_;
  }

 private:
  struct Reached {
    Time ready;
    /// How much of the wait for that came from a miss.
    Time missing;
  };

  [[gnu::always_inline]] void count(Event event, std::uint64_t amount) {
    (*own_)[event] += amount;
    total_[event] += amount;
  }
  [[gnu::always_inline]] void retire_at(Time time, Event cause) {
    const Time later = std::max(retired_, time);
    count(cause, later - std::exchange(retired_, later));
  }
  /// Nothing is taken in for a while, and as long nothing retires.
  [[gnu::always_inline]] void stall(Time time, Event cause) {
    front_ += time;
    retire_at(retired_ + time, cause);
  }

  /// A unit is booked in the order of the program. So it limits the rate of its instructions, and
  /// one that waits for an operand holds up no other.
  [[gnu::always_inline]] Time book(table::Unit unit, Time occupancy) {
    const Time start = std::max(core_.free_[unit], front_);
    core_.free_[unit] = start + occupancy;
    core_.booked_ = std::max(core_.booked_, start);
    return start;
  }

  [[gnu::always_inline]] void fetch(const Step& step) {
    const Caches::Outcome outcome =
        core_.caches_.fetch(passage_.address + step.offset, step.length);
    if (!outcome.misses) [[likely]] {
      return;
    }
    count(fetch_misses, 1);
    count(last_fetch_misses, outcome.misses_last ? 1 : 0);
    stall(outcome.time, misses);
  }

  [[gnu::always_inline]] Caches::Outcome touch(const Step& step, Access access,
                                               std::uint64_t address, Time hit) {
    const Caches::Outcome outcome =
        core_.caches_.reach(passage_.identity + step.offset, address, access.bytes, front_, hit);
    count(access.writes ? writes : reads, 1);
    if (outcome.misses) [[unlikely]] {
      count(access.writes ? write_misses : read_misses, 1);
      count(access.writes ? last_write_misses : last_read_misses, outcome.misses_last ? 1 : 0);
    }
    return outcome;
  }

  static bool can_rename(const Operation& operation, Access access) {
    return operation.has_plain_address && !operation.uses_vectors && access.bytes >= 4;
  }

  [[gnu::always_inline]] Reached load(const Step& step, Access access, std::uint64_t address,
                                      Time addressed, const table::Transfer& transfer) {
    const Time start = std::max(addressed, book(table::loader, transfer.load_occupancy));
    const Time hit = start + transfer.load_latency;
    const Time arrived = touch(step, access, address, hit).time;
    const Stores::Store* const store = core_.stores_.source_of(address, access.bytes, front_);
    if (store == nullptr) return {arrived, arrived - hit};
    if (address < store->address || address + access.bytes > store->address + store->bytes) {
      return {std::max(arrived, store->retired + table::failed_forwarding), arrived - hit};
    }
    if (store->can_rename && can_rename(step.operation, access) && store->address == address) {
      return {std::max(start, store->ready) + table::renamed_forwarding, 0};
    }
    return {std::max(hit, store->ready + transfer.forwarding), 0};
  }

  /// A store does not wait for its line, but only for its turn to ask for it.
  [[gnu::always_inline]] Reached store(const Step& step, Access access, std::uint64_t address,
                                       Time addressed, const table::Transfer& transfer) {
    const Time start = std::max(addressed, book(table::storer, transfer.store_occupancy));
    const bool misses = !access.reads && touch(step, access, address, start).misses;
    const Time turn = misses ? std::max(start, core_.caches_.filled()) : start;
    return {turn, turn - start};
  }

  std::size_t accesses_of(const Step& step) const {
    const Access* const end = passage_.accesses.data() + passage_.accesses.size();
    return std::min<std::size_t>(step.access_count, static_cast<std::size_t>(end - access_));
  }

  /// Gives when it is done.
  [[gnu::always_inline]] Time run(const Step& step, Event waiting) {
    const Operation& operation = step.operation;
    std::array<Time, register_count>& ready = core_.ready_;
    Time& oldest = core_.window_[core_.position_++ % table::window];
    front_ = std::max(front_ + step.slot, oldest);
    retired_ += step.slot;
    count(issuing, step.slot);
    const Time start =
        std::max(std::max(ready[operation.sources[0]], ready[operation.sources[1]]),
                 std::max(ready[operation.sources[2]], book(step.unit, step.occupancy)));
    Time done = start + step.latency;
    if (step.access_count == 0) {
      retire_at(done, waiting);
    } else {
      done = run_with_memory(step, start, waiting);
    }
    ready[operation.results[0]] = ready[operation.results[1]] = done;
    oldest = retired_;
    return done;
  }
  [[gnu::always_inline]] Time run(const Step& step) { return run(step, waiting_); }

  [[gnu::always_inline]] Time run_with_memory(const Step& step, Time start, Event waiting) {
    const Operation& operation = step.operation;
    const table::Transfer& transfer =
        operation.uses_vectors ? table::vector_transfer : table::general_transfer;
    Time& base = core_.ready_[operation.address[0]];
    const Time addressed = std::max(base, core_.ready_[operation.address[1]]);
    if (operation.advances) base = std::max(addressed, front_) + cycle;
    Time done = start + step.latency;
    for (std::size_t left = accesses_of(step); left != 0; --left) {
      const Access access = *access_++;
      const std::uint64_t address = *address_++;
      if (address == 0) continue;
      Time missing = 0;
      if (access.reads) {
        const Reached loaded = load(step, access, address, addressed, transfer);
        done = std::max(done, loaded.ready + step.latency);
        missing = loaded.missing;
      }
      if (!access.writes) {
        wait_for(done, missing, waiting);
        continue;
      }
      const Reached stored = store(step, access, address, addressed, transfer);
      wait_for(std::max(done, stored.ready), missing + stored.missing, waiting);
      core_.stores_.add({address, done, retired_, access.bytes, can_rename(operation, access)});
    }
    return done;
  }

  [[gnu::always_inline]] void wait_for(Time time, Time missing, Event waiting) {
    if (missing != 0) retire_at(std::min(time, retired_ + missing), misses);
    retire_at(time, waiting);
  }

  /// For the kinds that the core does not treat like the others. It works on a copy, so that the
  /// clocks of the usual way need no address.
  [[gnu::always_inline]] Time run_alone(const Step& step, std::uint64_t target) {
    Run copy = *this;
    copy.run_unusual(step, target);
    access_ = copy.access_;
    address_ = copy.address_;
    front_ = copy.front_;
    return retired_ = copy.retired_;
  }

  [[gnu::noinline]] void run_unusual(const Step& step, std::uint64_t target) {
    const Kind kind = step.operation.kind;
    if (kind == Kind::locked) {
      run(step, locking);
    } else if (kind > Kind::locked) {
      Step drained = step;
      drained.latency = 0;
      run(drained, waiting_);
      front_ = retired_;
      stall(step.latency, kind == Kind::serialising ? locking : system_calls);
    } else {
      repeat(step, target == passage_.address + step.offset);
    }
  }

  void repeat(const Step& step, bool goes_on) {
    Time time = goes_on ? table::searched_element : step.latency;
    for (std::size_t left = accesses_of(step); left != 0; --left) {
      const Access access = *access_++;
      if (touch(step, access, *address_++, front_).misses) {
        const Time turn = core_.caches_.filled();
        stall(turn - std::min(turn, front_), misses);
      }
      if (goes_on && step.operation.kind == Kind::repeated_copy) {
        time = access.bytes * table::copied_byte;
      }
    }
    stall(time, issuing);
  }

  /// Gives whether it was foreseen.
  [[gnu::always_inline]] bool predict(const Operation& operation, std::uint64_t next,
                                      std::uint64_t target) {
    Predictor& predictor = core_.predictor_;
    Habit& habit = *passage_.habit;
    if (operation.kind == Kind::ret) {
      return predictor.predict_return(passage_.identity, habit, target);
    }
    if (operation.kind == Kind::call) predictor.note_call(next);
    const bool is_conditional = operation.kind == Kind::branch;
    if (!is_conditional && !operation.is_indirect) return true;
    const bool is_right = predictor.predict(passage_.identity, habit, target);
    count(is_conditional ? conditional_branches : indirect_branches, 1);
    count(is_conditional ? conditional_mispredictions : indirect_mispredictions, is_right ? 0 : 1);
    return is_right;
  }

  [[gnu::always_inline]] void leave(const Step& last, std::uint64_t target, Time done) {
    const Operation& operation = last.operation;
    core_.jumped_from_ = 0;
    if (last.unit != table::brancher) return;
    const std::uint64_t next = passage_.address + last.offset + last.length;
    const bool is_taken = target != next || operation.kind != Kind::branch;
    core_.jumped_from_ = is_taken ? passage_.identity | 1U : 0;
    if (!predict(operation, next, target)) {
      core_.fetched_ = front_ = std::max(front_, done + table::misprediction);
      retire_at(front_, mispredicting);
      return;
    }
    Time time = operation.kind >= Kind::call ? table::call_or_return : table::taken_branch;
    time = operation.is_indirect ? table::indirect_branch : time;
    core_.fetched_ = std::max(core_.fetched_, front_ - std::min(front_, table::fetch_queue)) +
                     (is_taken ? time : 0);
    stall(std::max(core_.fetched_, front_) - front_, issuing);
  }

  Core& core_;
  const Passage& passage_;
  const Access* access_;
  const std::uint64_t* address_;
  Figures* own_;
  Figures& total_;
  Time front_;
  Time retired_;
  /// The cause of a wait for an operand.
  Event waiting_;
};

void Core::run(const Passage& passage, const std::uint64_t* addresses, std::uint64_t target,
               Books books) {
  Run(*this, passage, addresses, books).through(target, books.stride);
}

void Core::empty_caches() { new (&caches_) Caches(); }

}  // namespace tallygrind::cycles
