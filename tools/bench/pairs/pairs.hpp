#pragma once

#include <sched.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstdint>
#include <functional>
#include <numeric>
#include <random>
#include <string>
#include <tallygrind/suite.hpp>
#include <vector>

/// Code before and after a change, on which the model of cycles is scored against the clock.
namespace pairs {

using Numbers = std::vector<std::uint32_t>;
using Reals = std::vector<double>;
using Words = std::vector<std::string>;

/// Both the count and the clock call this, so that they run the same code.
template <typename Body, typename Data>
[[gnu::noinline]] void run_once(const Body& body, Data& data) {
  tallygrind::keep(data);
  tallygrind::keep(body(data));
}

/// The time of `after` over that of `before`, as they take turns on one core. A disturbance only
/// ever adds time, so the lower quartiles of the turns are compared.
inline double timed_ratio(const std::function<void()>& before, const std::function<void()>& after) {
  using Clock = std::chrono::steady_clock;
  cpu_set_t one{};
  CPU_SET(static_cast<unsigned>(sched_getcpu()), &one);
  sched_setaffinity(0, sizeof one, &one);
  const auto take_turn = [](const std::function<void()>& side) {
    side();
    const Clock::time_point start = Clock::now();
    int runs = 0;
    for (; Clock::now() - start < std::chrono::milliseconds(4); ++runs) side();
    return std::chrono::duration<double>(Clock::now() - start).count() / runs;
  };
  std::array<std::vector<double>, 2> turns;
  const Clock::time_point end = Clock::now() + std::chrono::milliseconds(600);
  while (Clock::now() < end || turns[0].size() < 8) {
    turns[0].push_back(take_turn(before));
    turns[1].push_back(take_turn(after));
  }
  for (std::vector<double>& times : turns) std::ranges::sort(times);
  return turns[1][turns[1].size() / 4] / turns[0][turns[0].size() / 4];
}

/// Adds the cases "NAME/before" and "NAME/after" for counting, and "NAME/turns", which times both
/// and gives their ratio as its reason for being skipped. Each body gets what `make` gives.
template <typename Make, typename Before, typename After>
void add(tallygrind::Suite& suite, const std::string& name, Make make, Before before, After after) {
  const auto add_side = [&](const char* side, auto body) {
    suite.add(name + side, [=](tallygrind::State& state) {
      auto data = make();
      state.measure([&] { run_once(body, data); });
    });
  };
  add_side("/before", before);
  add_side("/after", after);
  suite.add(name + "/turns", [=](tallygrind::State& state) {
    auto data = make();
    state.skip(std::to_string(
        timed_ratio([&] { run_once(before, data); }, [&] { run_once(after, data); })));
  });
}

/// Keeps the compiler from turning a branch into a conditional move, and a loop into vectors.
template <typename Value>
void pin(Value& value) {
  __asm__ __volatile__("" : "+r"(value));
}

inline Numbers random_numbers(std::size_t count, std::uint32_t below) {
  std::mt19937 random(count);
  Numbers numbers(count);
  for (std::uint32_t& number : numbers) number = static_cast<std::uint32_t>(random() % below);
  return numbers;
}

inline Numbers shuffled(std::size_t count) {
  Numbers numbers(count);
  std::iota(numbers.begin(), numbers.end(), 0);
  std::shuffle(numbers.begin(), numbers.end(), std::mt19937(count));
  return numbers;
}

inline std::vector<std::string> words(std::size_t count) {
  std::vector<std::string> all;
  for (const std::uint32_t number : shuffled(count)) {
    all.push_back(std::to_string(number) + " is a word of some length");
  }
  return all;
}

/// Words of 1 to 9 letters and numbers, with spaces, commas and the ends of lines between them.
inline std::string prose(std::size_t bytes) {
  std::mt19937 random(bytes);
  std::string text;
  while (text.size() < bytes) {
    const bool is_number = random() % 5 == 0;
    for (auto left = 1 + random() % 9; left != 0; --left) {
      text += static_cast<char>(is_number ? '0' + random() % 10 : 'a' + random() % 26);
    }
    text += "      ,\n"[random() % 8];
  }
  return text;
}

template <typename Real>
std::vector<Real> random_reals(std::size_t count) {
  std::vector<Real> all;
  for (const std::uint32_t number : random_numbers(count, 1'000)) {
    all.push_back(static_cast<Real>(number + 1) / 100);
  }
  return all;
}

}  // namespace pairs
