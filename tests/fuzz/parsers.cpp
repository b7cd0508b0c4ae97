#include "tests/fuzz/parsers.hpp"

#include <tallygrind/error.hpp>
#include <tallygrind/gate.hpp>
#include <tallygrind/report.hpp>

#include "stats/profile/annotate_reader.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/result/json.hpp"
#include "stats/sass/reader.hpp"

namespace tallygrind::test {
namespace {

Result parse(std::string_view parser, const std::string& bytes) {
  detail::Input input("input", bytes);
  if (parser == "result") return detail::read_json(input);
  if (parser == "sass") return {detail::read_sass(input)};
  Profile profile = (parser == "profile" ? detail::read_callgrind(input, detail::Detail::everything)
                                         : detail::read_annotate(input))
                        .profile;
  detail::add_estimated_cycles(profile);
  return {{Benchmark{{.name = "input"}}.add(CallgrindStats{.profile = std::move(profile)})}};
}

/// A format may refuse what it cannot show.
template <typename Action>
void unless_refused(Action action) {
  try {
    action();
  } catch (const Error&) {  // NOLINT(bugprone-empty-catch)
  }
}

void require_round_trip(const Result& result) {
  std::string saved;
  unless_refused([&] { saved = detail::to_json(result); });
  if (saved.empty()) return;
  try {
    const Result again = parse("result", saved);
    for (std::size_t i = 0; i < result.benchmarks.size(); ++i) {
      const auto& counts = result.benchmarks[i].counts;
      if (counts && counts->total() != again.benchmarks.at(i).counts->total()) {
        throw Error("a total changed");
      }
    }
  } catch (const Error& error) {
    throw std::logic_error(std::string("a saved result does not read back: ") + error.what());
  }
}

}  // namespace

bool exercise_parser(std::string_view parser, const std::string& bytes) {
  std::optional<Result> result;
  unless_refused([&] { result = parse(parser, bytes); });
  if (!result) return false;
  require_round_trip(*result);
  // One format for each input, which leaves most of the time to the parser.
  const auto format =
      static_cast<Format>(bytes.size() % (static_cast<std::size_t>(Format::folded) + 1));
  unless_refused([&] { report(*result, {.format = format, .width = 60, .details = true}); });
  unless_refused([&] {
    const Comparison comparison = check(*result, *result);
    if (comparison.has_regression()) throw std::logic_error("a result regresses against itself");
    report(comparison, *result, *result, {.format = format});
  });
  return true;
}

}  // namespace tallygrind::test
