// Work that takes about a second natively, for timing the engines. The argument chooses which.
#include <algorithm>
#include <map>
#include <nlohmann/json.hpp>
#include <random>
#include <string>
#include <vector>

namespace {

std::size_t sort_numbers() {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): each run must do the same.
  std::vector<std::size_t> numbers(15'000'000);
  std::ranges::generate(numbers, random);
  std::ranges::sort(numbers);
  return numbers[0];
}

std::size_t fill_maps() {
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed): each run must do the same.
  std::size_t keys = 0;
  for (int round = 0; round < 180; ++round) {
    std::map<std::string, int> counts;
    for (int i = 0; i < 20'000; ++i) {
      ++counts["a rather long key " + std::to_string(random() % 9999)];
    }
    keys += counts.size();
  }
  return keys;
}

std::size_t parse_json() {
  nlohmann::json records;
  for (int i = 0; i < 2000; ++i) {
    records.push_back(
        {{"id", i}, {"name", "item " + std::to_string(i)}, {"at", {i * 0.5, {i, true}}}});
  }
  const std::string text = records.dump(2);
  std::size_t items = 0;
  for (int round = 0; round < 400; ++round) items += nlohmann::json::parse(text).size();
  return items;
}

}  // namespace

int main(int argc, char** argv) {
  const std::map<std::string, std::size_t (*)()> works{
      {"sort", sort_numbers}, {"map", fill_maps}, {"parse", parse_json}};
  return argc == 2 && works.at(argv[1])() != 0 ? 0 : 1;
}
