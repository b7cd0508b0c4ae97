// Changes that should cost nothing.
#include <string_view>

#include "tools/bench/pairs/pairs.hpp"

namespace pairs {

TALLYGRIND_SUITE(suite) {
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
