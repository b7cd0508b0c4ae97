#include <algorithm>
#include <tallygrind/suite.hpp>

namespace {

using tallygrind::values;

template <typename T>
std::vector<T> scrambled(std::int64_t size) {
  std::vector<T> numbers(static_cast<std::size_t>(size));
  for (std::size_t i = 0; i < numbers.size(); ++i) numbers[i] = static_cast<T>(i * 7919 % 10'007);
  return numbers;
}

tallygrind::Grid sizes() {
  return values("n", {16, 256}).tag("short") + values("n", {65'536}).tag("long").number(3);
}

}  // namespace

TALLYGRIND_BENCHMARK(sort, sizes() * values("algorithm", {"quick", "heap"})) {
  const std::vector<int> numbers = scrambled<int>(state.integer("n"));
  const bool use_heap = state.text("algorithm") == "heap";
  state.set_items(numbers.size());
  // Each iteration needs unsorted numbers, and copying them is not counted.
  state.measure([&] { return std::vector(numbers); },
                [&](std::vector<int>& fresh) {
                  if (use_heap) {
                    std::ranges::partial_sort(fresh, fresh.end());
                  } else {
                    std::ranges::sort(fresh);
                  }
                });
}

TALLYGRIND_SUITE(suite) {
  tallygrind::for_types<std::int16_t, double>(
      "type", [&]<typename T>(const tallygrind::Grid& type) {
        suite.add("find", type * sizes(), [](tallygrind::State& state) {
          const std::vector<T> numbers = scrambled<T>(state.integer("n"));
          state.set_bytes(numbers.size() * sizeof(T));
          state.measure([&] { tallygrind::keep(std::ranges::find(numbers, T(-1))); });
        });
      });
}
