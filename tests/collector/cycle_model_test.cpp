#include <deque>
#include <memory>
#include <numeric>
#include <optional>
#include <random>

#include "collector/cycles/core.hpp"
#include "tests/support/catch.hpp"

namespace tallygrind::cycles {
namespace {

constexpr Register first = general_register(0);
constexpr Register second = general_register(1);

/// An instruction of four bytes, with at most one access.
struct Made {
  Operation operation;
  Access access{};
};

Made compute(Kind kind, Register source, Register result) {
  return {{.kind = kind, .sources = {source}, .results = {result, spare_register}}};
}
Made load(Register address, Register result, std::uint8_t bytes = 8) {
  return {{.kind = Kind::move, .results = {result, spare_register}, .address = {address}},
          {bytes, true, false}};
}
Made store(Register source, std::uint8_t bytes = 8) {
  return {{.kind = Kind::move, .sources = {source}}, {bytes, false, true}};
}
Made leave(Kind kind, bool is_indirect = false) {
  return {{.kind = kind, .is_indirect = is_indirect}};
}

/// Feeds a core with made-up code.
class Stream {
 public:
  explicit Stream(std::uint64_t origin = 0x400000) : next_address_(origin) {}

  const Passage& add(const std::vector<Made>& code) {
    Held& held = held_.emplace_back();
    for (const auto& [operation, access] : code) {
      held.steps.push_back({operation, 4, static_cast<std::uint8_t>(access.bytes == 0 ? 0 : 1)});
      if (access.bytes != 0) held.accesses.push_back(access);
    }
    const std::uint64_t address = std::exchange(next_address_, next_address_ + 4 * code.size());
    return held.passage.emplace(address, held_.size() * 7919, held.steps, held.accesses,
                                held.habit);
  }

  void skip(std::uint64_t bytes) { next_address_ += bytes; }

  void run(const Passage& passage, std::uint64_t target,
           const std::vector<std::uint64_t>& addresses = {}) {
    core_->run(passage, addresses.data(), target, {chains_.data(), others_.data(), &total_});
  }

  /// Per lap, once it is warm.
  void repeat(std::uint64_t laps, const auto& lap) {
    for (std::uint64_t i = 0; i < 2 * laps; ++i) {
      if (i == laps) total_ = {};
      lap(i);
    }
    laps_ = static_cast<double>(laps);
  }
  double count(Event event) const { return static_cast<double>(total_[event]) / laps_; }
  double time(Event event) const { return count(event) / cycle; }
  double time() const {
    return static_cast<double>(std::accumulate(total_.begin() + issuing, total_.end(), Time{0})) /
           cycle / laps_;
  }

 private:
  struct Held {
    std::vector<Step> steps;
    std::vector<Access> accesses;
    Habit habit;
    std::optional<Passage> passage;
  };

  std::unique_ptr<Core> core_ = std::make_unique<Core>();
  std::deque<Held> held_;
  std::uint64_t next_address_;
  std::vector<Time> chains_ = std::vector<Time>(Passage::most_steps);
  std::vector<Figures> others_ = std::vector<Figures>(Passage::most_steps);
  Figures total_{};
  double laps_ = 1;
};

Stream looped(std::vector<Made> code, const std::vector<std::uint64_t>& addresses = {}) {
  Stream stream;
  code.push_back(leave(Kind::jump));
  const Passage& loop = stream.add(code);
  stream.repeat(1000, [&](auto /*lap*/) { stream.run(loop, loop.address, addresses); });
  return stream;
}

bool is_near(double figure, double wanted) { return std::abs(figure - wanted) <= 0.02 * wanted; }

TEST_CASE("the model is bound by its width, by a unit or by a chain") {
  CHECK(is_near(looped(std::vector(39, compute(Kind::move, first, second))).time(issuing), 10));
  CHECK(is_near(looped(std::vector(20, compute(Kind::shift, first, second))).time(issuing), 10));
  CHECK(is_near(looped({compute(Kind::divide_float, first, second)}).time(issuing), 3));
  CHECK(is_near(looped({compute(Kind::divide_double, first, second)}).time(issuing), 5));
  const Stream chain = looped(std::vector(10, compute(Kind::multiply, first, first)));
  CHECK(is_near(chain.time(), 30));
  CHECK(chain.time(chains) > 27);
}

TEST_CASE("the model follows a chain through a call and through memory") {
  Stream stream;
  const Passage& caller = stream.add({leave(Kind::call)});
  const Passage& rest = stream.add({leave(Kind::jump)});
  const Passage& callee = stream.add({compute(Kind::divide_64, first, first), leave(Kind::ret)});
  stream.repeat(1000, [&](auto /*lap*/) {
    stream.run(caller, callee.address);
    stream.run(callee, rest.address);
    stream.run(rest, caller.address);
  });
  CHECK(is_near(stream.time(), 15));
  CHECK(stream.time(mispredicting) == 0);

  const auto through_memory = [](std::uint64_t stored, std::uint8_t bytes) {
    return looped({load(no_register, first), compute(Kind::multiply, first, first),
                   store(first, bytes)},
                  {0x1000, stored})
        .time();
  };
  CHECK(is_near(through_memory(0x1000, 8), 5 + 3));
  CHECK(is_near(through_memory(0x1008, 8), 1));
  CHECK(through_memory(0x1000, 4) > 15);
  CHECK(is_near(looped({load(no_register, first, 1), compute(Kind::multiply, first, first),
                        store(first, 1), store(second, 1)},
                       {0x1000, 0x1000, 0x1001})
                    .time(),
                5 + 3));
}

TEST_CASE("the model overlaps chains only within its window") {
  const auto chains_of = [](int passages) {
    Stream stream;
    std::vector code(10, compute(Kind::multiply, first, first));
    const Passage& more = stream.add(code);
    code[0] = compute(Kind::multiply, no_register, first);
    const Passage& start = stream.add(code);
    stream.repeat(1000, [&](auto /*lap*/) {
      stream.run(start, start.end);
      for (int i = 1; i < passages; ++i) stream.run(more, more.end);
    });
    return stream.time() / 10 / passages;
  };
  CHECK(is_near(chains_of(1), 1));
  CHECK(chains_of(200) > 2.5);
}

TEST_CASE("the model prices code that outgrows the cache, wherever it lies") {
  const auto waiting_for = [](std::size_t passages, std::uint64_t gap) {
    Stream stream;
    std::vector<const Passage*> all(passages);
    for (const Passage*& one : all) {
      one = &stream.add(std::vector(16, compute(Kind::move, first, second)));
      stream.skip(gap);
    }
    stream.repeat(5, [&](auto /*lap*/) {
      for (const Passage* const one : all) stream.run(*one, one->end);
    });
    return stream.time(misses) / static_cast<double>(passages);
  };
  CHECK(waiting_for(400, 0) == 0);
  CHECK(waiting_for(400, 4096 - 64) == 0);
  CHECK(waiting_for(1000, 0) == 4);
}

double mispredictions(bool is_indirect, const auto& way, std::uint64_t origin = 0x400000) {
  Stream stream(origin);
  const Passage& choice = stream.add({leave(is_indirect ? Kind::jump : Kind::branch, is_indirect)});
  std::vector<const Passage*> ways(4);
  for (const Passage*& one : ways) one = &stream.add({leave(Kind::jump)});
  stream.repeat(20'000, [&](std::uint64_t lap) {
    const Passage& chosen = *ways.at(way(lap));
    stream.run(choice, chosen.address);
    stream.run(chosen, choice.address);
  });
  return stream.count(is_indirect ? indirect_mispredictions : conditional_mispredictions);
}

TEST_CASE("the model's predictor learns patterns, and nothing else") {
  CHECK(mispredictions(false, [](std::uint64_t lap) { return lap % 7 % 3 == 0 ? 1U : 0U; }) == 0);
  CHECK(mispredictions(false, [](std::uint64_t lap) { return lap % 40 == 0 ? 0U : 1U; }) == 0);
  CHECK(mispredictions(true, [](std::uint64_t lap) { return lap * lap % 11 % 4; }) == 0);
  std::mt19937 random(GENERATE(1U, 2U));
  CHECK(std::abs(mispredictions(false, [&](auto) { return random() % 2; }) - 0.5) < 0.02);
  CHECK(std::abs(mispredictions(true, [&](auto) { return random() % 4; }) - 0.75) < 0.02);
  CHECK(mispredictions(false, [&](auto) { return random() % 10 == 0 ? 1U : 0U; }) < 0.13);

  const auto hashed = [](std::uint64_t lap) { return lap * lap * 0x9E3779B97F4A7C15U >> 63U; };
  CHECK(mispredictions(false, hashed) == mispredictions(false, hashed, 0x5123450));
}

TEST_CASE("the model's misses cost by level, overlap, and are prefetched") {
  const auto walk = [](std::uint64_t lines, bool chases, bool is_in_order) {
    std::vector<std::uint64_t> order(lines);
    std::iota(order.begin(), order.end(), 1);
    if (!is_in_order) std::shuffle(order.begin(), order.end(), std::mt19937(lines));
    Stream stream;
    const Passage& loop = stream.add({load(chases ? first : second, first), leave(Kind::jump)});
    stream.repeat(lines, [&](std::uint64_t lap) {
      stream.run(loop, loop.address, {64 * order[lap % lines]});
    });
    return stream.time();
  };
  CHECK(is_near(walk(256, true, false), 5));
  CHECK(is_near(walk(8'192, true, false), 15));
  CHECK(is_near(walk(65'536, true, false), 50));
  CHECK(is_near(walk(200'000, true, false), 305));
  CHECK(is_near(walk(200'000, false, false), 20));
  CHECK(is_near(walk(200'000, true, true), 12));
}

}  // namespace
}  // namespace tallygrind::cycles
