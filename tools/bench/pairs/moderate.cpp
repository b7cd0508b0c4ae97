// Edits of the size that a review lets through.
#include <cmath>
#include <map>
#include <memory>
#include <string_view>
#include <unordered_map>
#include <utility>

#include "tools/bench/pairs/pairs.hpp"

namespace pairs {
namespace {

template <typename Real>
Real distances(const std::vector<Real>& all) {
  Real sum = 0;
  for (std::size_t i = 0; i + 2 < all.size(); i += 3) {
    sum += 1 / std::sqrt(all[i] * all[i] + all[i + 1] * all[i + 1] + all[i + 2] * all[i + 2]);
  }
  return sum;
}

template <int Degree>
double polynomials(Reals& all) {
  double value = 0.5;
  for (const double real : all) {
    double term = real;
    for (int power = 1; power < Degree; ++power) term = term * value + 0.01 * power;
    value = term * 0.01;
  }
  return value;
}

template <bool Finalises>
std::uint64_t hashes(const Numbers& all) {
  std::uint64_t value = 0;
  for (const std::uint32_t number : all) {
    value = (value ^ number) * 0x9E3779B97F4A7C15U;
    value = (value << 27U | value >> 37U) * 5 + 0x52DCE729U;
    if constexpr (Finalises) value ^= value >> 31U;
  }
  return value;
}

template <bool Drifts>
double smoothed(const Reals& all) {
  double level = 0;
  for (const double real : all) {
    level = level * 0.9 + real * 0.1;
    if constexpr (Drifts) level += 0.001;
  }
  return level;
}

void add_arithmetic(tallygrind::Suite& suite) {
  const auto reals = [] { return random_reals<double>(3'000); };
  add(
      suite, "moderate/float to double",
      [] { return std::pair(random_reals<float>(3'000), random_reals<double>(3'000)); },
      [](const auto& both) { return distances(both.first); },
      [](const auto& both) { return distances(both.second); });
  add(suite, "moderate/one more term", reals, polynomials<5>, polynomials<6>);
  add(suite, "moderate/offset in a filter", reals, smoothed<false>, smoothed<true>);
  add(
      suite, "moderate/stronger hash", [] { return random_numbers(4'000, 1'000'000); },
      hashes<false>, hashes<true>);
  const auto digits = []<typename Word>(const Numbers& all, Word base) {
    pin(base);
    Word sum = 0;
    for (Word number : all) {
      for (number += 1'000'000; number != 0; number /= base) sum += number % base;
    }
    return sum;
  };
  add(
      suite, "moderate/wider division", [] { return random_numbers(2'000, 1'000'000); },
      [=](const Numbers& all) { return digits(all, std::uint32_t{10}); },
      [=](const Numbers& all) { return digits(all, std::uint64_t{10}); });
  add(
      suite, "moderate/exp and log", reals,
      [](const Reals& all) {
        double sum = 0;
        for (const double real : all) sum += std::exp(real) + std::log(real) + std::exp(-real);
        return sum;
      },
      [](const Reals& all) {
        double sum = 0;
        for (const double real : all) {
          const double power = std::exp(real);
          sum += power + std::log(real) + 1 / power;
        }
        return sum;
      });
}

template <bool Checks>
std::size_t tokens(const std::string& text) {
  std::size_t sum = 0;
  for (const char* at = text.c_str(); *at != '\0'; ++at) {
    if (*at >= 'a') {
      while (*at >= 'a') ++at;
      ++sum;
      continue;
    }
    std::size_t number = 0;
    for (; *at >= '0'; ++at) {
      number = number * 10 + static_cast<std::size_t>(*at - '0');
      if (Checks && number % 3 == 0) pin(++sum);
    }
    sum += number;
  }
  return sum;
}

template <typename Token>
std::size_t split(std::string_view text) {
  std::vector<Token> all;
  all.reserve(text.size() / 4);
  for (std::size_t at = 0; (at = text.find(' ')) != std::string_view::npos;) {
    all.emplace_back(text.substr(0, at));
    text.remove_prefix(at + 1);
  }
  tallygrind::keep(all);
  return all.size();
}

template <bool Escapes>
std::size_t quoted(const std::string& text) {
  std::string copy;
  copy.reserve(2 * text.size());
  for (const char letter : text) {
    if (Escapes && letter == '\n') copy += '\\';
    copy += letter;
  }
  tallygrind::keep(copy);
  return copy.size();
}

void add_text(tallygrind::Suite& suite) {
  const auto text = [] { return prose(300'000); };
  add(suite, "moderate/check in a scanner", text, tokens<false>, tokens<true>);
  add(suite, "moderate/views to strings", text, split<std::string_view>, split<std::string>);
  add(suite, "moderate/escape a letter", text, quoted<false>, quoted<true>);
  const auto joined = [](const Words& all, bool reserves) {
    std::size_t size = 0;
    for (std::size_t i = 0; i + 1 < all.size(); ++i) {
      std::string line;
      if (reserves) line.reserve(all[i].size() + all[i + 1].size() + 1);
      size += line.append(all[i]).append(" ").append(all[i + 1]).size();
      tallygrind::keep(line);
    }
    return size;
  };
  add(
      suite, "moderate/reserve a line", [] { return words(500); },
      [=](const Words& all) { return joined(all, false); },
      [=](const Words& all) { return joined(all, true); });
  add(
      suite, "moderate/copy before parsing",
      [] {
        Words all;
        for (const std::uint32_t number : random_numbers(3'000, 900'000)) {
          all.push_back(std::to_string(number + 100'000));
        }
        return all;
      },
      [](const Words& all) {
        long sum = 0;
        for (const std::string& word : all) sum += std::strtol(word.c_str(), nullptr, 10);
        return sum;
      },
      [](const Words& all) {
        long sum = 0;
        for (const std::string& word : all) sum += std::stol(word.substr(0, 8));
        return sum;
      });
}

template <typename Map>
std::pair<Map, Numbers> with_keys(std::uint32_t size) {
  Map map;
  for (const std::uint32_t key : shuffled(size)) map[key] = key;
  return {std::move(map), random_numbers(50'000, size)};
}

template <std::size_t Bytes>
struct Record {
  std::uint32_t key;
  std::array<char, Bytes - 4> rest;
};

template <std::size_t Bytes>
std::uint32_t sorted_records(const Numbers& keys) {
  std::vector<Record<Bytes>> all;
  all.reserve(keys.size());
  for (const std::uint32_t key : keys) all.push_back({key, {}});
  std::ranges::sort(all, {}, &Record<Bytes>::key);
  return all[0].key;
}

void add_containers(tallygrind::Suite& suite) {
  const auto once = [](const auto& data) {
    std::uint32_t sum = 0;
    for (const std::uint32_t key : data.second) sum += data.first.find(key)->second;
    return sum;
  };
  add(
      suite, "moderate/contains before find",
      [] { return with_keys<std::map<std::uint32_t, std::uint32_t>>(2'000); }, once,
      [](const auto& data) {
        std::uint32_t sum = 0;
        for (std::uint32_t key : data.second) {
          if (!data.first.contains(key)) continue;
          pin(key);
          sum += data.first.find(key)->second;
        }
        return sum;
      });
  add(
      suite, "moderate/larger tree",
      [] {
        using Tree = std::map<std::uint32_t, std::uint32_t>;
        return std::pair(with_keys<Tree>(1'000), with_keys<Tree>(3'000));
      },
      [=](const auto& both) { return once(both.first); },
      [=](const auto& both) { return once(both.second); });
  const auto keys = [] { return shuffled(30'000); };
  add(suite, "moderate/larger records", keys, sorted_records<8>, sorted_records<96>);
  add(
      suite, "moderate/stable sort", keys,
      [](Numbers all) {
        std::sort(all.begin(), all.end());
        return all[0];
      },
      [](Numbers all) {
        std::stable_sort(all.begin(), all.end());
        return all[0];
      });
  const auto inserted = [](const Numbers& all, std::size_t reserved) {
    std::unordered_map<std::uint32_t, int> counts(reserved);
    for (const std::uint32_t number : all) ++counts[number];
    return counts.size();
  };
  add(
      suite, "moderate/reserve a table", [] { return random_numbers(30'000, 10'000'000); },
      [=](const Numbers& all) { return inserted(all, 0); },
      [=](const Numbers& all) { return inserted(all, 40'000); });
  add(
      suite, "moderate/unique to shared", [] { return random_numbers(2'000, 1'000); },
      [](const Numbers& all) {
        for (const std::uint32_t number : all) tallygrind::keep(std::make_unique<long>(number));
        return all.size();
      },
      [](const Numbers& all) {
        for (const std::uint32_t number : all) tallygrind::keep(std::make_shared<long>(number));
        return all.size();
      });
}

template <bool Counts>
std::uint32_t interpreted(const Numbers& program) {
  std::array<std::uint32_t, 8> cells{1, 2, 3, 4, 5, 6, 7, 8};
  std::uint32_t value = 0;
  for (const std::uint32_t word : program) {
    std::uint32_t& cell = cells[word >> 3U & 7U];
    switch (word & 7U) {
      case 0:
        value += cell;
        break;
      case 1:
        value *= cell | 1U;
        break;
      case 2:
        cell = value;
        break;
      case 3:
        value ^= value >> 3U;
        break;
      case 4:
        cell += 7;
        break;
      default:
        value -= cell;
    }
    if (Counts && (word & 0x1C0U) == 0) pin(++value);
  }
  return value;
}

template <bool Weighs>
std::uint32_t edit_distance(const std::string& text) {
  const std::string_view first(text.data(), 200);
  const std::string_view second(text.data() + 200, 200);
  Numbers row(second.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : first) {
    std::uint32_t diagonal = row[0]++;
    for (std::size_t j = 0; j < second.size(); ++j) {
      std::uint32_t cost = letter == second[j] ? 0 : 1;
      if constexpr (Weighs) cost += ((letter ^ second[j]) & 0x60) == 0 ? 0U : 1U;
      const std::uint32_t best = std::min({row[j] + 1, row[j + 1] + 1, diagonal + cost});
      diagonal = std::exchange(row[j + 1], best);
    }
  }
  return row.back();
}

void add_loops(tallygrind::Suite& suite) {
  add(
      suite, "moderate/trace in an interpreter", [] { return random_numbers(100'000, 512); },
      interpreted<false>, interpreted<true>);
  add(
      suite, "moderate/weights in an edit distance", [] { return prose(400); },
      edit_distance<false>, edit_distance<true>);
  const auto summed = []<std::size_t Bytes>(const std::vector<Record<Bytes>>& all) {
    std::uint32_t sum = 0;
    for (const Record<Bytes>& record : all) pin(sum += record.key);
    return sum;
  };
  add(
      suite, "moderate/one more member",
      [] { return std::pair(std::vector<Record<48>>(100'000), std::vector<Record<64>>(100'000)); },
      [=](const auto& both) { return summed(both.first); },
      [=](const auto& both) { return summed(both.second); });
}

}  // namespace

TALLYGRIND_SUITE(suite) {
  add_arithmetic(suite);
  add_text(suite);
  add_containers(suite);
  add_loops(suite);
}

}  // namespace pairs
