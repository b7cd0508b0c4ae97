#include <algorithm>
#include <cmath>
#include <tallygrind/error.hpp>
#include <tallygrind/function_counts.hpp>
#include <tuple>

#include "stats/profile/symbols.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/table.hpp"

namespace tallygrind {

FunctionCounts::FunctionCounts(std::vector<FunctionCount> rows, bool inclusive)
    : inclusive_(inclusive) {
  const auto identity = [](const FunctionCount& row) { return std::tie(row.name, row.object); };
  std::ranges::stable_sort(rows, {}, identity);
  for (FunctionCount& row : rows) {
    if (!std::isfinite(row.count) || !std::isfinite(row.calls)) {
      throw UsageError("counts must be finite numbers");
    }
    if (!rows_.empty() && identity(rows_.back()) == identity(row)) {
      rows_.back().count += row.count;
      rows_.back().calls += row.calls;
    } else {
      rows_.push_back(std::move(row));
    }
  }
  std::erase_if(rows_, [](const FunctionCount& row) { return row.count == 0 && row.calls == 0; });
  std::ranges::stable_sort(rows_, std::greater(), &FunctionCount::count);
}

double FunctionCounts::sum() const {
  double total = 0;
  for (const FunctionCount& row : rows_) total += row.count;
  return total;
}

FunctionCounts FunctionCounts::edited(const std::function<void(FunctionCount&)>& edit) const {
  std::vector<FunctionCount> rows = rows_;
  std::ranges::for_each(rows, edit);
  return FunctionCounts(std::move(rows), inclusive_);
}

FunctionCounts FunctionCounts::filter(const std::function<bool(const FunctionCount&)>& keep) const {
  FunctionCounts kept = *this;
  std::erase_if(kept.rows_, std::not_fn(keep));
  return kept;
}

FunctionCounts FunctionCounts::transform(
    const std::function<std::string(const std::string&)>& rename) const {
  return edited([&](FunctionCount& row) { row.name = rename(row.name); });
}

FunctionCounts FunctionCounts::operator+(const FunctionCounts& other) const {
  if (inclusive_ != other.inclusive_ && !empty() && !other.empty()) {
    throw UsageError("self and inclusive counts cannot be added or subtracted");
  }
  std::vector<FunctionCount> rows = rows_;
  rows.insert(rows.end(), other.begin(), other.end());
  return FunctionCounts(std::move(rows), empty() ? other.inclusive_ : inclusive_);
}

FunctionCounts FunctionCounts::operator*(double factor) const {
  return edited([&](FunctionCount& row) {
    row.count *= factor;
    row.calls *= factor;
  });
}

FunctionCounts FunctionCounts::operator/(double divisor) const {
  return edited([&](FunctionCount& row) {
    row.count /= divisor;
    row.calls /= divisor;
  });
}

std::string to_string(const FunctionCounts& counts) {
  using detail::Table;
  // Both ends, since a difference has its largest savings last.
  constexpr std::size_t at_each_end = 9;
  Table table{{{counts.inclusive() ? "Inclusive" : "Self"},
               {"Calls"},
               {"Function", Table::Align::name},
               {"Object", Table::Align::name}}};
  for (std::size_t i = 0; i < counts.size(); ++i) {
    const FunctionCount& row = counts[i];
    if (i < at_each_end || i + at_each_end >= counts.size()) {
      table.rows.push_back({detail::amount(row.count), detail::amount(row.calls),
                            detail::short_name(row.name, 90), row.object});
    } else if (i == at_each_end) {
      table.rows.push_back({"..."});
    }
  }
  if (!counts.inclusive()) table.rows.push_back({detail::amount(counts.sum()), "", "(total)"});
  std::string text = table.to_text();
  text.pop_back();
  return text;
}

}  // namespace tallygrind
