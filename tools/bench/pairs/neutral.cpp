// Changes that should cost nothing.
#include <string_view>

#include "tools/bench/pairs/pairs.hpp"

namespace pairs {
namespace {

std::uint64_t stir(std::uint64_t value, std::uint32_t number) {
  value = (value ^ number) * 0xFF51AFD7ED558CCDU;
  value = (value ^ value >> 33U) * 0xC4CEB9FE1A85EC53U;
  return value ^ value >> 29U;
}
[[gnu::noinline]] std::uint64_t stir_apart(std::uint64_t value, std::uint32_t number) {
  return stir(value, number);
}

double relax(double value, double real) { return (value * 0.5 + real) / (1 + real); }
[[gnu::noinline]] double relax_apart(double value, double real) { return relax(value, real); }

template <auto Step, typename Value, typename All>
Value folded(const All& all) {
  Value value{};
  for (const auto each : all) value = Step(value, each);
  return value;
}

void add_refactors(tallygrind::Suite& suite) {
  add(
      suite, "neutral/body into a function", [] { return random_numbers(4'000, 1'000); },
      folded<stir, std::uint64_t, Numbers>, folded<stir_apart, std::uint64_t, Numbers>);
  add(
      suite, "neutral/formula into a function", [] { return random_reals<double>(2'000); },
      folded<relax, double, Reals>, folded<relax_apart, double, Reals>);
  add(
      suite, "neutral/loop to algorithm", [] { return random_reals<double>(2'000); },
      [](const Reals& all) {
        double sum = 0;
        for (const double real : all) sum += real * real;
        return sum;
      },
      [](const Reals& all) {
        return std::inner_product(all.begin(), all.end(), all.begin(), 0.0);
      });
  add(
      suite, "neutral/index to iterator", [] { return prose(200'000); },
      [](const std::string& text) {
        std::size_t count = 0;
        for (std::size_t at = text.find(','); at != std::string::npos;
             at = text.find(',', at + 1)) {
          ++count;
        }
        return count;
      },
      [](std::string_view text) {
        std::size_t count = 0;
        for (std::size_t at = 0; (at = text.find(',')) != std::string_view::npos; ++count) {
          text.remove_prefix(at + 1);
        }
        return count;
      });
}

}  // namespace

TALLYGRIND_SUITE(suite) {
  add_refactors(suite);
  const auto numbers = [] { return random_numbers(4'000, 1'000); };
  const auto hash = [](const Numbers& all) {
    std::uint64_t value = 0;
    for (const std::uint32_t number : all) value = (value ^ number) * 0x100000001B3U;
    return value;
  };
  add(suite, "neutral/checked index", numbers, hash, [](const Numbers& all) {
    std::size_t size = all.size();
    tallygrind::keep(size);
    std::uint64_t value = 0;
    for (std::size_t i = 0; i < size; ++i) value = (value ^ all.at(i)) * 0x100000001B3U;
    return value;
  });
  add(suite, "neutral/work beside a chain", numbers, hash, [](const Numbers& all) {
    std::uint64_t value = 0;
    std::uint32_t sum = 0;
    for (const std::uint32_t number : all) {
      value = (value ^ number) * 0x100000001B3U;
      sum += number >> 3U;
    }
    return value + sum;
  });
  add(
      suite, "neutral/descending sort", [] { return shuffled(50'000); },
      [](Numbers all) {
        std::sort(all.begin(), all.end());
        return all[0];
      },
      [](Numbers all) {
        std::sort(all.begin(), all.end(), std::greater());
        return all[0];
      });
  add(
      suite, "neutral/string view", [] { return words(500); },
      [](const std::vector<std::string>& all) {
        std::size_t sum = 0;
        for (const std::string& word : all) sum += std::hash<std::string>()(word);
        return sum;
      },
      [](const std::vector<std::string>& all) {
        std::size_t sum = 0;
        for (const std::string_view word : all) sum += std::hash<std::string_view>()(word);
        return sum;
      });
}

}  // namespace pairs
