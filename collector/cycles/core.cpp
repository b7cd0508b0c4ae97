#include "collector/cycles/core.hpp"

#include <bit>
#include <new>

namespace tallygrind::cycles {

/// One run of a passage, all of whose steps are taken in at once. It holds the core's clocks
/// meanwhile. So that they can stay in registers, what is rare works on a copy of it.
class Core::Run {
 public:
  Run(Core& core, const Passage& passage, const std::uint64_t* addresses, const Books& books)
      : core_(core),
        passage_(passage),
        addresses_(addresses),
        books_(books),
        front_(core.front_),
        retired_(core.retired_) {}

  [[gnu::always_inline]] void through(std::uint64_t target) {
    take_in(target != passage_.end);
    const Time start = retired_;
    const Step* const end = passage_.steps.data() + passage_.timed_steps;
    Time* chain = books_.chains;
    Time done = 0;
    for (const Step* step = passage_.steps.data(); step != end; ++step, ++chain) {
      const Operation& operation = step->operation;
      done = later(later(ready(operation.sources[0]), ready(operation.sources[1])),
                   later(ready(operation.sources[2]), front_)) +
             step->latency;
      if (step->shape == Step::Shape::loads) {
        done = later(done, load(*step, addresses_[step->first_access], step->first_bytes, false));
      } else if (step->shape == Step::Shape::stores) {
        store(*step, addresses_[step->first_access], step->first_bytes, done);
      } else if (step->shape == Step::Shape::other) {
        done = rarely([=](Run& run) { return run.run_other(*step, done, target); });
      }
      core_.ready_[operation.results[0]] = core_.ready_[operation.results[1]] = done;
      const Time retired = later(retired_, done);
      *chain += retired - retired_;
      retired_ = retired;
    }
    core_.window_.leave(retired_);
    (*books_.total)[chains] += retired_ - start;
    front_ += passage_.issue_time;
    leave(passage_.steps.back(), target, done);
    core_.front_ = front_;
    core_.retired_ = retired_;
  }

 private:
  [[gnu::always_inline]] static Time later(Time a, Time b) { return a > b ? a : b; }

  [[gnu::always_inline]] Time ready(Register source) const { return core_.ready_[source]; }
  [[gnu::always_inline]] Time addressed(const Operation& operation) const {
    return later(later(ready(operation.address[0]), ready(operation.address[1])), front_);
  }

  template <typename Work>
  [[gnu::always_inline]] Time rarely(Work work) {
    Run copy = *this;
    const Time result = work(copy);
    front_ = copy.front_;
    retired_ = copy.retired_;
    return result;
  }

  [[gnu::always_inline]] void count(const Step& step, Event event, std::uint64_t amount) const {
    books_.others[step.index][event] += amount;
    (*books_.total)[event] += amount;
  }
  /// Among the steps, all that delays retiring is added to the total of chains, unless this is.
  [[gnu::always_inline]] void delay(const Step& step, Time time, Event cause) {
    retired_ += time;
    count(step, cause, time);
    (*books_.total)[chains] -= time;
  }
  [[gnu::always_inline]] void delay_until(const Step& step, Time time, Event cause) {
    delay(step, later(time, retired_) - retired_, cause);
  }

  [[gnu::always_inline]] void take_in(bool is_taken) {
    if (core_.jumped_from_ != 0) {
      core_.predictor_.note_taken(std::rotl(core_.jumped_from_, 1) ^ passage_.identity);
    }
    if (!core_.caches_.has_just_fetched(passage_.address, passage_.end)) [[unlikely]] {
      count_fetch_misses(core_, passage_, books_);
    }
    if (core_.fetched_ >= passage_.habit->cached_until) [[unlikely]] {
      fetch_anew();
    }
    front_ = later(front_, core_.window_.enter(passage_.steps.size()));
    const Time stall = core_.units_.add(passage_.loads[is_taken ? 1 : 0], front_);
    front_ += stall;
    retired_ += stall + passage_.issue_time;
    books_.others[passage_.heaviest][issuing] += stall;
    Figures& total = *books_.total;
    total[issuing] += stall + passage_.issue_time;
    total[reads] += passage_.read_count;
    total[writes] += passage_.write_count;
  }

  /// They go by addresses, as Callgrind's do, and so are not what is priced.
  [[gnu::noinline]] static void count_fetch_misses(Core& core, const Passage& passage,
                                                   const Books& books) {
    const Step* last_missed = nullptr;
    for (std::uint64_t at = passage.address; at < passage.end;
         at = (at | (table::line_bytes - 1)) + 1) {
      const Caches::Outcome outcome = core.caches_.fetch(at);
      if (!outcome.misses) continue;
      const Step& step = *std::find_if(
          passage.steps.begin(), passage.steps.end(),
          [&](const Step& one) { return passage.address + one.offset + one.length > at; });
      // An instruction misses once, even if it lies in two lines.
      if (std::exchange(last_missed, &step) == &step) continue;
      for (Figures* const figures : {&books.others[step.index], books.total}) {
        ++(*figures)[fetch_misses];
        (*figures)[last_fetch_misses] += outcome.misses_last ? 1 : 0;
      }
    }
  }

  /// Code stays in the first cache until that much other code has been fetched, wherever the linker
  /// has put either. Its first run is free.
  [[gnu::always_inline]] void fetch_anew() {
    const std::uint64_t bytes = passage_.end - passage_.address;
    core_.fetched_ += bytes;
    const bool has_run =
        std::exchange(passage_.habit->cached_until, core_.fetched_ + table::first_cache.bytes) != 0;
    const Time time = has_run ? bytes * table::fetched_line / table::line_bytes : 0;
    count(passage_.steps[0], misses, time);
    front_ += time;
    retired_ += time;
  }

  /// Gives when the line is there, if a hit would end at `hit`.
  [[gnu::always_inline]] Time touch(const Step& step, std::uint64_t address, unsigned bytes,
                                    bool writes, Time hit) {
    if (const Time* const arrival = core_.caches_.just_reached(address, bytes)) [[likely]] {
      return *arrival;
    }
    const Caches::Outcome outcome =
        core_.caches_.reach(passage_.identity + step.offset, address, bytes, front_, hit);
    if (outcome.misses) {
      count(step, writes ? write_misses : read_misses, 1);
      count(step, writes ? last_write_misses : last_read_misses, outcome.misses_last ? 1 : 0);
    }
    return outcome.time;
  }

  [[gnu::always_inline]] std::uint16_t index_version(const Step& step) const {
    return static_cast<std::uint16_t>(ready(step.operation.address[1]));
  }

  /// Gives when the step is done, as far as that goes by the load.
  [[gnu::always_inline]] Time load(const Step& step, std::uint64_t address, unsigned bytes,
                                   bool also_writes) {
    const Time start = addressed(step.operation);
    const Time hit = start + step.load_latency;
    const Time arrived = touch(step, address, bytes, also_writes, hit);
    const auto low = static_cast<std::uint32_t>(address);
    if (const Stores::Store* const source = core_.stores_.source_of(low, front_)) {
      if (low - source->address + bytes > source->bytes) {
        return later(later(hit, arrived), source->ready + table::failed_forwarding) + step.latency;
      }
      const bool is_renamed =
          source->can_rename && step.can_rename && source->index_version == index_version(step);
      return step.latency +
             (is_renamed
                  ? later(start, source->ready) + table::renamed_forwarding
                  : later(hit, source->ready + table::transfer_of(step.operation).forwarding));
    }
    if (arrived <= hit) [[likely]] {
      return hit + step.latency;
    }
    delay_until(step, std::min(arrived, retired_ + (arrived - hit)), misses);
    return arrived + step.latency;
  }

  /// A store does not wait for its line, but only for its turn to ask for it.
  [[gnu::always_inline]] void store(const Step& step, std::uint64_t address, unsigned bytes,
                                    Time data) {
    if (touch(step, address, bytes, true, front_) > retired_) [[unlikely]] {
      delay_until(step, core_.caches_.filled(), misses);
    }
    note_store(step, address, bytes, data);
  }
  [[gnu::always_inline]] void note_store(const Step& step, std::uint64_t address, unsigned bytes,
                                         Time data) {
    core_.stores_.add({data, static_cast<std::uint32_t>(address), static_cast<std::uint8_t>(bytes),
                       step.can_rename, index_version(step)});
  }

  [[gnu::noinline]] Time run_other(const Step& step, Time done, std::uint64_t target) {
    const Operation& operation = step.operation;
    if (operation.kind == Kind::repeated_copy || operation.kind == Kind::repeated_search) {
      return repeat(step, target == passage_.address + step.offset);
    }
    for (std::size_t i = step.first_access; i < step.first_access + step.access_count; ++i) {
      const Access access = passage_.accesses[i];
      if (addresses_[i] == 0) {
        count(step, access.writes ? writes : reads, ~std::uint64_t{0});
      } else if (access.reads) {
        done = later(done, load(step, addresses_[i], access.bytes, access.writes));
        if (access.writes) note_store(step, addresses_[i], access.bytes, done);
      } else {
        store(step, addresses_[i], access.bytes, done);
      }
    }
    if (operation.advances) core_.ready_[operation.address[0]] = addressed(operation) + cycle;
    if (operation.kind < Kind::locked) return done;
    // These wait for all before them. Only a locked one lets others start meanwhile.
    const bool is_system = operation.kind >= Kind::system_call;
    delay(step, step.latency, is_system ? system_calls : locking);
    if (operation.kind == Kind::locked) return done;
    return front_ = retired_;
  }

  Time repeat(const Step& step, bool goes_on) {
    Time time = goes_on ? table::searched_element : step.latency;
    for (std::size_t i = step.first_access; i < step.first_access + step.access_count; ++i) {
      const Access access = passage_.accesses[i];
      touch(step, addresses_[i], access.bytes, access.writes, front_);
      if (goes_on && step.operation.kind == Kind::repeated_copy) {
        time = access.bytes * table::copied_byte;
      }
    }
    delay(step, time, issuing);
    delay_until(step, core_.caches_.filled(), misses);
    return front_ = retired_;
  }

  /// Gives whether it was foreseen.
  [[gnu::always_inline]] bool predict(const Operation& operation, std::uint64_t target) {
    Predictor& predictor = core_.predictor_;
    if (operation.kind == Kind::branch) {
      ++(*books_.total)[conditional_branches];
      return predictor.predict(passage_.identity, *passage_.habit, target == passage_.end ? 0 : 1);
    }
    if (operation.kind == Kind::ret) {
      return predictor.predict_return(passage_.identity, *passage_.habit, target);
    }
    if (operation.kind == Kind::call) predictor.note_call(passage_.end);
    if (!operation.is_indirect) return true;
    ++(*books_.total)[indirect_branches];
    return predictor.predict(passage_.identity, *passage_.habit, target);
  }

  [[gnu::always_inline]] void leave(const Step& last, std::uint64_t target, Time done) {
    const Operation& operation = last.operation;
    core_.jumped_from_ = 0;
    if (!operation.branches()) return;
    core_.jumped_from_ = target != passage_.end ? passage_.identity | 1U : 0;
    if (predict(operation, target)) [[likely]] {
      return;
    }
    if (operation.kind != Kind::ret) {
      count(last, operation.is_indirect ? indirect_mispredictions : conditional_mispredictions, 1);
    }
    front_ = later(front_, done + table::misprediction);
    core_.units_.empty_fetch_queue(front_);
    count(last, mispredicting, later(front_, retired_) - retired_);
    retired_ = later(front_, retired_);
  }

  Core& core_;
  const Passage& passage_;
  const std::uint64_t* addresses_;
  const Books& books_;
  Time front_;
  Time retired_;
};

void Core::run(const Passage& passage, const std::uint64_t* addresses, std::uint64_t target,
               const Books& books) {
  Run(*this, passage, addresses, books).through(target);
}

void Core::drain() {
  front_ = retired_ = std::max(retired_, caches_.filled()) + table::fills.back().latency;
}

void Core::empty_caches() { new (&caches_) Caches(); }

}  // namespace tallygrind::cycles
