#include "stats/report/causes_section.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <span>

#include "stats/text/numbers.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::size_t most_causes = 4;
constexpr std::size_t most_listed = 3;

std::string listed_briefly(std::vector<std::string> parts) {
  if (parts.size() > most_listed + 1) {
    parts[most_listed] = fmt::format("and {} more", parts.size() - most_listed);
    parts.resize(most_listed + 1);
  }
  return join(parts, ", ");
}

/// The largest shares first.
std::string prices_text(const std::vector<Cause::Price>& prices, const Comparison& comparison) {
  std::vector<std::pair<double, std::string>> ranked;
  for (const auto& [name, delta] : prices) {
    const BenchmarkDiff& diff =
        *std::ranges::find(comparison.benchmarks, name, &BenchmarkDiff::name);
    const double relative = delta / std::max(diff.events.at(0).denoised.before, 1.0);
    ranked.emplace_back(-std::abs(relative),
                        fmt::format("{} ({}) in {}", signed_amount(delta), signed_percent(relative),
                                    abbreviate(name, 60)));
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& one) { return one.first; });
  std::vector<std::string> parts;
  parts.reserve(ranked.size());
  for (auto& [rank, text] : ranked) parts.push_back(std::move(text));
  return listed_briefly(std::move(parts));
}

std::string place_of(const Edit& edit) { return fmt::format("{}:{}", edit.file, edit.line); }

std::string cause_sentence(const Cause& cause, const Comparison& comparison) {
  std::vector<std::string> others;
  others.reserve(cause.together_with.size());
  for (const Edit& edit : cause.together_with) others.push_back(place_of(edit));
  return fmt::format(
      "{} cause: {}{} costs {}.", cause.proven ? "Proven" : "Likely", place_of(cause.edit),
      others.empty() ? "" : fmt::format(" (with {})", listed_briefly(std::move(others))),
      prices_text(cause.benchmarks, comparison));
}

Document::Verbatim quotation_of(const Edit& edit) {
  std::vector<std::pair<char, std::string_view>> lines;
  const auto add = [&](char sign, const std::string& text, std::size_t wanted) {
    if (text.empty()) return;
    const std::vector<std::string_view> all = split_lines(text);
    const std::size_t count = std::min(all.size(), most_listed);
    const std::size_t first = std::min(wanted, all.size() - count);
    if (first != 0) lines.emplace_back(sign, "");
    for (const std::string_view line : std::span(all).subspan(first, count)) {
      if (!trim(line).empty()) lines.emplace_back(sign, line);
    }
    if (first + count != all.size()) lines.emplace_back(sign, "");
  };
  add('-', edit.old_text, 0);
  add('+', edit.new_text, edit.line - edit.first_line);
  std::size_t indent = SIZE_MAX;
  for (const auto& [sign, line] : lines) indent = std::min(indent, line.find_first_not_of(" \t"));
  Document::Verbatim quotation;
  for (const auto& [sign, line] : lines) {
    quotation.lines.push_back(
        fmt::format("  {} {}", sign, line.empty() ? "..." : abbreviate(line.substr(indent), 110)));
  }
  return quotation;
}

}  // namespace

void add_causes(Document& document, const Comparison& comparison) {
  const std::vector<Cause>& causes = comparison.causes;
  for (const Cause& cause : std::span(causes).first(std::min(causes.size(), most_causes))) {
    document.add_lines({cause_sentence(cause, comparison)});
    if (Document::Verbatim quotation = quotation_of(cause.edit); !quotation.lines.empty()) {
      document.blocks.emplace_back(std::move(quotation));
    }
  }
  std::vector<std::string> lines;
  if (causes.size() > most_causes) {
    lines.push_back(fmt::format(
        "The JSON report has {}.",
        count_of(static_cast<std::int64_t>(causes.size() - most_causes), "smaller cause")));
  }
  std::vector<Cause::Price> unexplained;
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    if (diff.unexplained != 0) unexplained.push_back({diff.name, diff.unexplained});
  }
  if (!unexplained.empty()) {
    lines.push_back(
        fmt::format("No edit was found to explain {}.", prices_text(unexplained, comparison)));
  }
  document.add_lines(std::move(lines));
}

}  // namespace tallygrind::detail
