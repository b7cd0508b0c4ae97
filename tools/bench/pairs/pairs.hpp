#pragma once

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <random>
#include <string>
#include <tallygrind/suite.hpp>
#include <vector>

/// Code before and after a change, on which the model of cycles is scored against the clock.
namespace pairs {

using Numbers = std::vector<std::uint32_t>;

/// Adds the cases "NAME/before" and "NAME/after". Each body gets what `make` gives, made once.
template <typename Make, typename Before, typename After>
void add(tallygrind::Suite& suite, const std::string& name, Make make, Before before, After after) {
  const auto add_side = [&](const char* side, auto body) {
    suite.add(name + side, [=](tallygrind::State& state) {
      auto data = make();
      state.measure([&] {
        tallygrind::keep(data);
        tallygrind::keep(body(data));
      });
    });
  };
  add_side("/before", before);
  add_side("/after", after);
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

}  // namespace pairs
