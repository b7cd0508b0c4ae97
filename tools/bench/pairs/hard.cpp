// Changes in which the count of instructions says little, or the opposite of the clock.
#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstring>

#include "tools/bench/pairs/pairs.hpp"

namespace pairs {
namespace {

std::uint32_t sum_with_branch(const Numbers& all) {
  std::uint32_t sum = 0;
  for (const std::uint32_t number : all) {
    if (number < 128) continue;
    sum += number;
    pin(sum);
  }
  return sum;
}

std::uint32_t sum_with_mask(const Numbers& all) {
  std::uint32_t sum = 0;
  for (const std::uint32_t number : all) {
    sum += number & (0 - (number >> 7U));
    pin(sum);
  }
  return sum;
}

template <std::uint32_t Step>
[[gnu::noinline]] std::uint32_t mix(std::uint32_t value) {
  return value * 3 + Step;
}

std::uint32_t dispatch(const Numbers& kinds) {
  static constexpr std::array handlers{mix<1>, mix<2>, mix<3>, mix<4>};
  std::uint32_t value = 0;
  for (const std::uint32_t kind : kinds) value = handlers.at(kind)(value);
  return value;
}

std::pair<Numbers, Numbers> with_sorted(Numbers all) {
  Numbers sorted = all;
  std::ranges::sort(sorted);
  return {std::move(all), std::move(sorted)};
}

void add_branches(tallygrind::Suite& suite) {
  const auto bytes = [] { return random_numbers(200'000, 256); };
  add(suite, "hard/unpredictable branch", bytes, sum_with_mask, sum_with_branch);
  add(
      suite, "hard/sorted input", [=] { return with_sorted(bytes()); },
      [](const auto& both) { return sum_with_branch(both.first); },
      [](const auto& both) { return sum_with_branch(both.second); });
  add(
      suite, "hard/mixed handlers", [] { return with_sorted(random_numbers(200'000, 4)); },
      [](const auto& both) { return dispatch(both.second); },
      [](const auto& both) { return dispatch(both.first); });
}

template <typename Term>
double sum_of(const Reals& all, Term term) {
  std::array<double, 4> sums{};
  for (std::size_t i = 0; i < all.size(); i += 4) {
    sums = {sums[0] + term(all[i]), sums[1] + term(all[i + 1]), sums[2] + term(all[i + 2]),
            sums[3] + term(all[i + 3])};
  }
  return sums[0] + sums[1] + sums[2] + sums[3];
}

void add_arithmetic(tallygrind::Suite& suite) {
  const auto reals = [] { return Reals(2'048, 1.37); };
  add(
      suite, "hard/four accumulators", reals,
      [](const Reals& all) { return std::accumulate(all.begin(), all.end(), 0.0); },
      [](const Reals& all) { return sum_of(all, [](double real) { return real; }); });
  add(
      suite, "hard/multiply to divide", reals,
      [](const Reals& all) { return sum_of(all, [](double real) { return real * 0.37; }); },
      [](const Reals& all) { return sum_of(all, [](double real) { return real / 2.7; }); });
  add(
      suite, "hard/square root", reals,
      [](const Reals& all) { return sum_of(all, [](double real) { return real * real + 1; }); },
      [](const Reals& all) { return sum_of(all, [](double real) { return std::sqrt(real); }); });
  const auto hash = [](const Numbers& all, std::uint64_t modulus) {
    std::uint64_t value = 1;
    for (const std::uint32_t number : all) value = (value * 31 + number) % modulus;
    return value;
  };
  add(
      suite, "hard/variable divisor", [] { return random_numbers(4'000, 1'000); },
      [=](const Numbers& all) { return hash(all, 1U << 30U); },
      [=](const Numbers& all) {
        std::uint64_t modulus = 1U << 30U;
        pin(modulus);
        return hash(all, modulus);
      });
  add(
      suite, "hard/atomic counter", [] { return random_numbers(4'000, 1'000); }, sum_with_mask,
      [](const Numbers& all) {
        std::atomic<std::uint32_t> sum = 0;
        for (const std::uint32_t number : all) sum += number;
        return sum.load();
      });
}

/// One cycle through all, in the order of `visits`.
Numbers linked(const Numbers& visits) {
  Numbers next(visits.size());
  for (std::size_t i = 0; i < visits.size(); ++i) next[visits[i]] = visits[(i + 1) % visits.size()];
  return next;
}

void add_memory(tallygrind::Suite& suite) {
  constexpr std::size_t side = 2'100;
  const auto sum_matrix = [](const Numbers& all, std::size_t outer, std::size_t inner) {
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < side; ++i) {
      for (std::size_t j = 0; j < side; ++j) pin(sum += all[i * outer + j * inner]);
    }
    return sum;
  };
  add(
      suite, "hard/rows to columns", [] { return Numbers(side * side, 1); },
      [=](const Numbers& all) { return sum_matrix(all, side, 1); },
      [=](const Numbers& all) { return sum_matrix(all, 1, side); });
  constexpr std::size_t steps = 1'000'000;
  const auto large = [] {
    Numbers visits = shuffled(16 * steps);
    Numbers next = linked(visits);
    return std::pair(std::move(visits), std::move(next));
  };
  const auto look_up = [](const auto& data) {
    std::uint32_t sum = 0;
    for (std::size_t i = 0; i < steps; ++i) pin(sum += data.second[data.first[i]]);
    return sum;
  };
  add(
      suite, "hard/scattered reads", large,
      [](const auto& data) {
        std::uint32_t sum = 0;
        for (std::size_t i = 0; i < steps; ++i) pin(sum += data.second[i] + data.first[i]);
        return sum;
      },
      look_up);
  add(suite, "hard/pointer chase", large, look_up, [](const auto& data) {
    std::uint32_t at = 0;
    for (std::size_t i = 0; i < steps; ++i) at = data.second[at];
    return at;
  });
  add(
      suite, "hard/rep movsb", [] { return std::vector<char>(16'384, 'x'); },
      [](std::vector<char>& bytes) {
        for (std::size_t i = 0; i < 8'192; i += 4) {
          std::memcpy(&bytes[8'192 + i], &bytes[i], 4);
          pin(i);
        }
        return bytes[0];
      },
      [](std::vector<char>& bytes) {
#ifdef __x86_64__
        const char* from = bytes.data();
        char* to = &bytes[8'192];
        std::size_t count = 8'192;
        __asm__ __volatile__("rep movsb" : "+S"(from), "+D"(to), "+c"(count) : : "memory");
#endif
        return bytes[0];
      });
}

void add_system_calls(tallygrind::Suite& suite) {
  const auto write_in = [](int file, std::size_t step) {
    std::array<char, 4'096> buffer{};
    ssize_t written = 0;
    for (std::size_t at = 0; at < buffer.size(); at += step) {
      for (std::size_t i = 0; i < step; ++i) {
        buffer.at(i) = static_cast<char>(i);
        pin(i);
      }
      written += write(file, buffer.data(), step);
    }
    return written;
  };
  add(
      suite, "hard/unbuffered writes", [] { return open("/dev/null", O_WRONLY); },
      [=](int file) { return write_in(file, 4'096); },
      [=](int file) { return write_in(file, 64); });
}

}  // namespace

TALLYGRIND_SUITE(suite) {
  add_branches(suite);
  add_arithmetic(suite);
  add_memory(suite);
  add_system_calls(suite);
}

}  // namespace pairs
