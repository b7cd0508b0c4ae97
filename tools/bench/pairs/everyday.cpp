// Changes that come up in any review.
#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <cstdio>
#include <functional>
#include <list>
#include <map>
#include <memory>
#include <sstream>
#include <stdexcept>
#include <unordered_map>

#include "tools/bench/pairs/pairs.hpp"

namespace pairs {
namespace {

// NOLINTNEXTLINE(performance-unnecessary-value-param): that is the change.
[[gnu::noinline]] std::size_t length_of_copy(std::string word) { return word.size(); }
[[gnu::noinline]] std::size_t length_of(const std::string& word) { return word.size(); }

[[gnu::noinline]] bool accepts(std::uint32_t number) { return number % 8 != 0; }
[[gnu::noinline]] void require(std::uint32_t number) {
  if (number % 8 == 0) throw std::invalid_argument("a multiple of eight");
}

std::size_t grow(const Numbers& numbers, std::size_t reserved) {
  std::size_t size = 0;
  for (std::size_t start = 0; start < numbers.size(); start += 20) {
    Numbers copy;
    copy.reserve(reserved);
    for (std::size_t i = start; i < start + 20; ++i) copy.push_back(numbers[i]);
    tallygrind::keep(copy);
    size += copy.size();
  }
  return size;
}

template <typename Map>
std::size_t count_distinct(const Numbers& numbers) {
  Map counts;
  for (const std::uint32_t number : numbers) ++counts[number];
  return counts.size();
}

void add_containers(tallygrind::Suite& suite) {
  const auto numbers = [] { return random_numbers(20'000, 2'000); };
  add(
      suite, "everyday/no reserve", numbers, [](const Numbers& all) { return grow(all, 20); },
      [](const Numbers& all) { return grow(all, 0); });
  add(suite, "everyday/map to hash table", numbers, count_distinct<std::map<std::uint32_t, int>>,
      count_distinct<std::unordered_map<std::uint32_t, int>>);
  add(
      suite, "everyday/vector to list",
      [=] {
        const Numbers all = numbers();
        return std::pair(all, std::list(all.begin(), all.end()));
      },
      [](const auto& both) { return std::accumulate(both.first.begin(), both.first.end(), 0U); },
      [](const auto& both) { return std::accumulate(both.second.begin(), both.second.end(), 0U); });
  add(
      suite, "everyday/sort to nth_element", [] { return shuffled(50'000); },
      [](Numbers all) {
        std::sort(all.begin(), all.end());
        return all[25'000];
      },
      [](Numbers all) {
        std::nth_element(all.begin(), all.begin() + 25'000, all.end());
        return all[25'000];
      });
  add(
      suite, "everyday/linear to binary search",
      [] {
        Numbers sorted(2'000);
        std::iota(sorted.begin(), sorted.end(), 0);
        return std::pair(sorted, random_numbers(10'000, 2'000));
      },
      [](const auto& data) {
        std::ptrdiff_t sum = 0;
        for (const std::uint32_t key : data.second) {
          sum += std::ranges::find(data.first, key) - data.first.begin();
        }
        return sum;
      },
      [](const auto& data) {
        std::ptrdiff_t sum = 0;
        for (const std::uint32_t key : data.second) {
          sum += std::ranges::lower_bound(data.first, key) - data.first.begin();
        }
        return sum;
      });
  add(
      suite, "everyday/stack to heap", numbers,
      [](const Numbers& all) {
        for (const std::uint32_t number : all) tallygrind::keep(std::array{number, number});
        return all.size();
      },
      [](const Numbers& all) {
        for (const std::uint32_t number : all) {
          tallygrind::keep(std::make_unique<std::uint32_t>(number));
        }
        return all.size();
      });
}

void add_text(tallygrind::Suite& suite) {
  const auto text = [] { return words(500); };
  add(
      suite, "everyday/needless copy", text,
      [](const Words& all) {
        std::size_t sum = 0;
        for (const std::string& word : all) sum += length_of(word);
        return sum;
      },
      [](const Words& all) {
        std::size_t sum = 0;
        for (const std::string& word : all) sum += length_of_copy(word);
        return sum;
      });
  add(
      suite, "everyday/append to concatenate", text,
      [](const Words& all) {
        std::string joined;
        for (const std::string& word : all) joined += word;
        return joined.size();
      },
      [](const Words& all) {
        std::string joined;
        // NOLINTNEXTLINE(performance-inefficient-string-concatenation): that is the change.
        for (const std::string& word : all) joined = joined + word;
        return joined.size();
      });
  const auto numbers = [] { return random_numbers(2'000, 1'000'000); };
  const auto print_each = [](const Numbers& all) {
    std::array<char, 16> digits{};
    int length = 0;
    for (const std::uint32_t number : all) {
      length += std::snprintf(digits.data(), digits.size(), "%u", number);
    }
    return length;
  };
  add(suite, "everyday/printf to to_chars", numbers, print_each, [](const Numbers& all) {
    std::array<char, 16> digits{};
    for (const std::uint32_t number : all) {
      std::to_chars(digits.data(), digits.data() + digits.size(), number);
      tallygrind::keep(digits);
    }
    return all.size();
  });
  add(suite, "everyday/printf to stream", numbers, print_each, [](const Numbers& all) {
    std::size_t length = 0;
    for (const std::uint32_t number : all) {
      std::ostringstream stream;
      stream << number;
      length += stream.str().size();
    }
    return length;
  });
}

void add_calls(tallygrind::Suite& suite) {
  const auto numbers = [] { return random_numbers(2'000, 1'000); };
  add(
      suite, "everyday/status to exception", numbers,
      [](const Numbers& all) { return std::ranges::count_if(all, accepts); },
      [](const Numbers& all) {
        int refused = 0;
        for (const std::uint32_t number : all) {
          try {
            require(number);
          } catch (const std::invalid_argument&) {
            ++refused;
          }
        }
        return refused;
      });
  add(
      suite, "everyday/lambda to std::function", numbers,
      [](const Numbers& all) {
        std::uint32_t sum = 0;
        for (const std::uint32_t number : all) sum += number ^ 5U;
        return sum;
      },
      [](const Numbers& all) {
        std::function<std::uint32_t(std::uint32_t)> mix = [](std::uint32_t number) {
          return number ^ 5U;
        };
        tallygrind::keep(mix);
        std::uint32_t sum = 0;
        for (const std::uint32_t number : all) sum += mix(number);
        return sum;
      });
  add(
      suite, "everyday/pow to multiply", numbers,
      [](const Numbers& all) {
        double sum = 0;
        for (const double number : all) sum += std::pow(number, 3.0);
        return sum;
      },
      [](const Numbers& all) {
        double sum = 0;
        for (const double number : all) sum += number * number * number;
        return sum;
      });
}

}  // namespace

TALLYGRIND_SUITE(suite) {
  add_containers(suite);
  add_text(suite);
  add_calls(suite);
}

}  // namespace pairs
