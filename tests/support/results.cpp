#include "tests/support/results.hpp"

#include <array>
#include <random>

#include "tests/support/sandbox.hpp"

namespace tallygrind::test {

Benchmark counted(const std::string& name, const std::string& body, std::int64_t number) {
  return {.info = {.name = name},
          .counts = CallgrindStats{.number = number, .profile = profile_of("events: Ir\n" + body)}};
}

Benchmark costing(const std::string& name, Cost cost, std::int64_t number) {
  return counted(name, fmt::format("fn=f\n1 {}\n", cost), number);
}

Measurement timed(const std::vector<double>& medians_ns) {
  Measurement time;
  for (const double median : medians_ns) {
    time.processes.push_back({100, {median * 0.99, median, median * 1.01}});
  }
  return time;
}

Benchmark without_figures(const std::string& name, Status status) {
  return {{.name = name}, status, "the reason"};
}

Result random_result(unsigned seed) {
  std::mt19937 random(seed);
  const auto below = [&](std::size_t bound) { return random() % bound; };
  const auto function = [&] {
    static constexpr std::array suffixes{"", "", "", "'2", " [clone .cold]"};
    return below(10) == 0 ? fmt::format("0x{:016x}", below(99))
                          : fmt::format("f<{}>(\"int\"){}", below(8), suffixes.at(below(5)));
  };
  const auto object = [&] {
    return std::array{"/a/libx.so.1", "/b/libx.so.2", "app", "ld-linux.so.2", "liby.so"}.at(
        below(5));
  };
  Result result;
  for (int i = 0; i < 3; ++i) {
    std::string text = "events: Ir Dr\nob=app\nfl=<loop>\nfn=(statement)\n1 300 3\n";
    const Profile baseline = profile_of(text);
    for (std::size_t blocks = 1 + below(14); blocks > 0; --blocks) {
      text += fmt::format("ob={}\nfl=/build{}/src/{}.cpp\nfn={}\n", object(), seed % 3, below(3),
                          function());
      for (std::size_t lines = 1 + below(3); lines > 0; --lines) {
        text += fmt::format("{} {} {}\n", below(20), below(500), below(3));
      }
      if (below(3) != 0) {
        text += fmt::format("cob={}\ncfn={}\ncalls={} 1\n1 {}\n", object(), function(), below(9),
                            below(400));
      }
    }
    Benchmark& benchmark = result.benchmarks.emplace_back();
    benchmark.add(
        CallgrindStats{.info = {.name = fmt::format("case {}", i),
                                .stmt = "s;",
                                .context = {{"libc", "same"}, {"own", std::to_string(below(2))}},
                                .warnings = {"w"}},
                       .number = std::array{1, 7, 100}.at(below(3)),
                       .profile = profile_of(text),
                       .baseline_profile = baseline});
    if (below(2) == 0) {
      benchmark.add(timed({1.0 / 3 + static_cast<double>(below(99)), 50, 1e9 / 7}));
    }
  }
  if (below(3) == 0) result.benchmarks.push_back(without_figures("other", Status::skipped));
  return result;
}

}  // namespace tallygrind::test
