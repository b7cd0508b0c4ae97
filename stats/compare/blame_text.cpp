#include "stats/compare/blame_text.hpp"

#include <fmt/format.h>

#include <cmath>

#include "stats/profile/symbols.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

/// As people say it, without parameters. Those of a lambda's function are part of its name.
std::string shown_name(const std::string& name) {
  const bool stays_whole = name == loop_function || name == unnamed_code ||
                           contains(name, "{lambda") || name.starts_with('<') ||
                           contains(name, ".<");  // Python's, such as f.<locals>.<lambda>.
  return abbreviate(short_name(stays_whole ? name : bare_name(name), 70), 100);
}

std::string blame_text(const Blame& blame) {
  std::string text = blamed_place(blame) + ", " + signed_amount(blame.delta);
  if (!blame.into) return text;
  const auto& [name, object, more] = *blame.into;
  const std::string callee = name == unnamed_code && !object.empty() ? object : shown_name(name);
  if (!more) return fmt::format("{}, in {}", text, callee);
  return fmt::format("{}, in {} {} {} of {}", text, amount(std::abs(*more)),
                     *more > 0 ? "more" : "fewer", std::abs(*more) == 1 ? "call" : "calls", callee);
}

}  // namespace

std::string blamed_place(const Blame& blame) {
  if (blame.line == 0) return shown_name(blame.name);
  return fmt::format("{} at {}{}:{}", shown_name(blame.name),
                     blame.is_deleted ? "a line deleted after " : "", file_name(blame.file),
                     blame.line);
}

std::string blame_sentence(const std::vector<Blame>& blame, double total) {
  constexpr std::size_t most = 3;
  std::vector<std::string> parts;
  double rest = total;
  for (const Blame& culprit : blame) {
    if (parts.size() == most) break;
    parts.push_back(blame_text(culprit));
    rest -= culprit.delta;
  }
  if (parts.empty()) return {};
  if (std::abs(rest) > 0.05 * std::abs(total)) parts.push_back("elsewhere, " + signed_amount(rest));
  return fmt::format("{}{}.", blame[0].delta > 0 ? blame_lead : "Saved by: ", join(parts, "; "));
}

std::string blame_sentence(const BenchmarkDiff& diff) {
  return diff.blame.empty() ? "" : blame_sentence(diff.blame, diff.events[0].judged().delta);
}

}  // namespace tallygrind::detail
