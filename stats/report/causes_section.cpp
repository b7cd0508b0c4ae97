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

constexpr std::size_t most_listed = 2;

std::string listed_briefly(std::vector<std::string> parts, std::string_view more) {
  if (parts.size() > most_listed + 1) {
    parts[most_listed] =
        fmt::format(fmt::runtime(more), grouped(std::ssize(parts) - std::int64_t{most_listed}));
    parts.resize(most_listed + 1);
  }
  if (parts.size() == 1) return parts[0];
  const std::string last = std::move(parts.back());
  parts.pop_back();
  return join(parts, ", ") + " and " + last;
}

std::string place_of(const Edit& edit) { return fmt::format("{}:{}", edit.file, edit.line); }

std::string url_of(const Edit& edit, const std::string& start) {
  std::string url = start + "/";
  for (const char c : edit.file) {
    const auto byte = static_cast<unsigned char>(c);
    const bool is_plain = byte < 128 && (std::isalnum(byte) != 0 || contains("/-._", {&c, 1}));
    url += is_plain ? std::string(1, c) : fmt::format("%{:02X}", byte);
  }
  return fmt::format("{}#L{}", url, edit.line);
}

std::vector<std::string> quoted_lines(const Edit& edit, std::size_t most) {
  std::vector<std::pair<char, std::string>> lines;
  const auto add = [&](char sign, const std::string& text, std::size_t wanted) {
    std::vector<std::string_view> all = split_lines(text);
    const auto is_empty = [](std::string_view line) { return trim(line).empty(); };
    wanted -= static_cast<std::size_t>(
        std::ranges::count_if(std::span(all).first(std::min(wanted, all.size())), is_empty));
    std::erase_if(all, is_empty);
    const std::size_t count = std::min(all.size(), most);
    for (const std::string_view line :
         std::span(all).subspan(std::min(wanted, all.size() - count), count)) {
      lines.emplace_back(sign, replace_all(line, "\t", "    "));
    }
    if (count == 0 || count == all.size()) return;
    lines.back().second += fmt::format(
        "  (and {})", count_of(static_cast<std::int64_t>(all.size() - count), "more line"));
  };
  add('-', edit.old_text, 0);
  add('+', edit.new_text, edit.line - edit.first_line);
  std::size_t indent = SIZE_MAX;
  for (const auto& [sign, line] : lines) indent = std::min(indent, line.find_first_not_of(' '));
  std::vector<std::string> quoted;
  if (!edit.knows_old_text) quoted.emplace_back("- (a saved result does not hold the old text)");
  for (const auto& [sign, line] : lines) {
    quoted.push_back(fmt::format("{} {}", sign, abbreviate(line.substr(indent), 200)));
  }
  return quoted;
}

}  // namespace

CauseWriter::CauseWriter(const Comparison& comparison) : comparison_(comparison) {
  for (const BenchmarkDiff& diff : comparison.benchmarks) diffs_.emplace(diff.name, &diff);
}

bool CauseWriter::breaks_limit(const Cause::Price& price) const {
  const auto is_broken = [](const Finding& finding) {
    return !finding.allowed && finding.rise && finding.rise->event.empty();
  };
  return price.delta > 0 && std::ranges::any_of(diffs_.at(price.name)->findings, is_broken);
}

bool CauseWriter::breaks_limit(const Cause& cause) const {
  return std::ranges::any_of(cause.benchmarks,
                             [&](const Cause::Price& price) { return breaks_limit(price); });
}

std::string CauseWriter::listed(const std::vector<Cause::Price>& prices) const {
  std::vector<std::pair<double, std::string>> ranked;
  for (const auto& [name, delta] : prices) {
    const double relative = delta / std::max(diffs_.at(name)->events.at(0).denoised.before, 1.0);
    ranked.emplace_back(-std::abs(relative),
                        fmt::format("{} ({}) in {}", signed_amount(delta), signed_percent(relative),
                                    abbreviate(name, 60)));
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& one) { return one.first; });
  std::vector<std::string> parts;
  parts.reserve(ranked.size());
  for (auto& [rank, text] : ranked) parts.push_back(std::move(text));
  return listed_briefly(std::move(parts), "smaller shares in {} more");
}

std::string CauseWriter::price_of(const Cause& cause) const {
  std::vector<Cause::Price> broken = cause.benchmarks;
  const auto others = static_cast<std::int64_t>(
      std::erase_if(broken, [&](const Cause::Price& price) { return !breaks_limit(price); }));
  if (broken.empty()) return fmt::format("costs {}.", listed(cause.benchmarks));
  return fmt::format(
      "costs {}, which {}.{}", listed(broken), broken.size() == 1 ? "fails" : "fail",
      others == 0 ? "" : fmt::format(" It also moves {}.", count_of(others, "other")));
}

void CauseWriter::add_causes(Document& document, std::size_t most, std::size_t lines,
                             const std::string& source_url) const {
  std::vector<const Cause*> causes;
  causes.reserve(comparison_.causes.size());
  for (const Cause& cause : comparison_.causes) causes.push_back(&cause);
  std::ranges::stable_partition(causes, [&](const Cause* cause) { return breaks_limit(*cause); });
  causes.resize(std::min(causes.size(), most));
  const auto commit = comparison_.revisions ? comparison_.revisions->second.commit : std::nullopt;
  for (const Cause* const cause : causes) {
    std::vector<std::string> others;
    others.reserve(cause->together_with.size());
    for (const Edit& edit : cause->together_with) others.push_back(place_of(edit));
    document.blocks.emplace_back(Document::Quotation{
        cause->proven ? "Proven cause:" : "Likely cause:", place_of(cause->edit),
        commit && !source_url.empty() ? url_of(cause->edit, source_url + "/" + commit->id) : "",
        (others.empty() ? "" : "(with " + listed_briefly(std::move(others), "{} more") + ") ") +
            price_of(*cause),
        quoted_lines(cause->edit, lines)});
  }
}

std::string CauseWriter::unexplained() const {
  std::vector<Cause::Price> amounts;
  for (const BenchmarkDiff& diff : comparison_.benchmarks) {
    if (diff.unexplained != 0) amounts.push_back({diff.name, diff.unexplained});
  }
  if (amounts.empty()) return {};
  const std::string& unseen = comparison_.unseen_edits;
  return fmt::format(
      "No edit was found to explain {}.{}",
      comparison_.causes.empty() ? "the change" : listed(amounts),
      unseen.empty() ? "" : " " + unseen + " `tallygrind revs` reads the whole diff.");
}

}  // namespace tallygrind::detail
