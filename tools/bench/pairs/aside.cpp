// More edits of that size. They are scored apart, and no change to the model may be made for them.
#include <bit>
#include <cmath>
#include <cstdio>
#include <deque>
#include <queue>
#include <set>
#include <string_view>
#include <unordered_set>

#include "tools/bench/pairs/pairs.hpp"

namespace pairs {
namespace {

template <bool Mixes>
std::uint32_t checksum(const std::string& text) {
  static const auto table = random_numbers(256, 0xFFFFFFFF);
  std::uint32_t sum = 0;
  for (const char letter : text) {
    sum = table[(sum ^ static_cast<unsigned char>(letter)) & 255U] ^ sum >> 8U;
    if constexpr (Mixes) sum = std::rotl(sum, 5) + 1;
  }
  return sum;
}

template <int Steps>
double roots(const Reals& all) {
  double sum = 0;
  for (const double real : all) {
    double root = real;
    for (int step = 0; step < Steps; ++step) root = (root + real / root) / 2;
    sum += root;
  }
  return sum;
}

template <bool Damps>
double oscillation(const Reals& all) {
  double place = 1;
  double speed = 0;
  for (const double force : all) {
    speed += (force - place) * 0.01;
    if constexpr (Damps) speed *= 0.999;
    place += speed * 0.01;
  }
  return place;
}

void add_arithmetic(tallygrind::Suite& suite) {
  const auto reals = [] { return random_reals<double>(2'000); };
  add(suite, "aside/stir a checksum", [] { return prose(8'000); }, checksum<false>, checksum<true>);
  add(suite, "aside/one more step of Newton's", reals, roots<4>, roots<5>);
  add(suite, "aside/damp a spring", reals, oscillation<false>, oscillation<true>);
  const auto waves = [](const Reals& all, bool fades) {
    double sum = 0;
    for (const double real : all) {
      sum += (std::sin(real) + std::cos(3 * real)) * (fades ? std::exp(-real) : 1);
    }
    return sum;
  };
  add(
      suite, "aside/fade a wave", [] { return random_reals<double>(40'000); },
      [=](const Reals& all) { return waves(all, false); },
      [=](const Reals& all) { return waves(all, true); });
}

template <typename Item>
auto drained(const Numbers& all) {
  std::priority_queue<Item> queue;
  for (const std::uint32_t number : all) queue.push(Item{number % 1'000});
  for (; queue.size() > 1; queue.pop()) tallygrind::keep(queue.top());
  return queue.top();
}

template <typename Key>
std::size_t distinct(std::string_view text) {
  std::unordered_set<Key> seen;
  for (std::size_t at = 0; (at = text.find(' ')) != std::string_view::npos;) {
    seen.emplace(text.substr(0, std::min<std::size_t>(at, 2)));
    text.remove_prefix(at + 1);
  }
  return seen.size();
}

void add_containers(tallygrind::Suite& suite) {
  const auto keys = [] { return shuffled(20'000); };
  add(suite, "aside/pairs in a heap", keys, drained<std::uint32_t>,
      drained<std::array<std::uint32_t, 2>>);
  add(
      suite, "aside/keys as strings", [] { return prose(200'000); }, distinct<std::string_view>,
      distinct<std::string>);
  add(
      suite, "aside/sort a deque", keys,
      [](Numbers all) {
        std::sort(all.begin(), all.end());
        return all[0];
      },
      [](const Numbers& given) {
        std::deque all(given.begin(), given.end());
        std::sort(all.begin(), all.end());
        return all[0];
      });
  const auto filled = [](const Numbers& all, bool asks_first) {
    std::set<std::uint32_t> set;
    for (const std::uint32_t number : all) {
      if (!asks_first || !set.contains(number)) set.insert(number);
    }
    return set.size();
  };
  add(
      suite, "aside/ask before inserting", keys,
      [=](const Numbers& all) { return filled(all, false); },
      [=](const Numbers& all) { return filled(all, true); });
  const auto searched = [](const std::pair<Numbers, Numbers>& data, std::ptrdiff_t size) {
    std::ptrdiff_t sum = 0;
    for (const std::uint32_t key : data.second) {
      const auto first = data.first.begin();
      sum += std::lower_bound(first, first + size, key % size) - first;
    }
    return sum;
  };
  add(
      suite, "aside/longer search",
      [] {
        Numbers sorted(8'000);
        std::iota(sorted.begin(), sorted.end(), 0);
        return std::pair(sorted, random_numbers(30'000, 8'000));
      },
      [=](const auto& data) { return searched(data, 1'000); },
      [=](const auto& data) { return searched(data, 8'000); });
}

template <bool Marks>
std::size_t variable_lengths(const Numbers& all) {
  static std::vector<unsigned char> bytes(1'000'000);
  unsigned char* at = bytes.data();
  for (std::uint32_t number : all) {
    if (Marks && number % 8 == 0) *at++ = 0;
    for (number >>= number % 20; number >= 128; number >>= 7U) {
      *at++ = static_cast<unsigned char>(number | 128U);
    }
    *at++ = static_cast<unsigned char>(number);
  }
  return static_cast<std::size_t>(at - bytes.data());
}

void add_text(tallygrind::Suite& suite) {
  add(
      suite, "aside/marks in an encoding", [] { return random_numbers(100'000, 1U << 24U); },
      variable_lengths<false>, variable_lengths<true>);
  const auto printed = [](const Numbers& all, bool pads) {
    std::array<char, 64> line{};
    int length = 0;
    for (const std::uint32_t number : all) {
      length += pads ? std::snprintf(line.data(), line.size(), "%u: %s, %08x", number, "id", number)
                     : std::snprintf(line.data(), line.size(), "%u: %s", number, "id");
    }
    return length;
  };
  add(
      suite, "aside/one more field", [] { return random_numbers(2'000, 1'000'000); },
      [=](const Numbers& all) { return printed(all, false); },
      [=](const Numbers& all) { return printed(all, true); });
  add(
      suite, "aside/sort by length first", [] { return words(10'000); },
      [](Words all) {
        std::sort(all.begin(), all.end());
        return all.size();
      },
      [](Words all) {
        std::ranges::sort(all, [](const std::string& a, const std::string& b) {
          return a.size() != b.size() ? a.size() < b.size() : a.substr(0, 8) < b.substr(0, 8);
        });
        return all.size();
      });
}

}  // namespace

TALLYGRIND_SUITE(suite) {
  add_arithmetic(suite);
  add_containers(suite);
  add_text(suite);
}

}  // namespace pairs
