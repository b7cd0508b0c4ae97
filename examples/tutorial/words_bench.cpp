#include <benchmark/benchmark.h>

#include "words.hpp"

namespace {

void counting(benchmark::State& state) {
  const std::vector<std::string> words(100, "instruction");
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(count_letters(words));
}

void joining(benchmark::State& state) {
  const std::vector<std::string> words(100, "instruction");
  for ([[maybe_unused]] auto step : state) benchmark::DoNotOptimize(join(words));
}

}  // namespace

BENCHMARK(counting);
BENCHMARK(joining);
