#pragma once

#include <tallygrind/comparison.hpp>
#include <unordered_map>

#include "stats/report/document.hpp"

namespace tallygrind::detail {

/// Puts the causes of a comparison into words.
class CauseWriter {
 public:
  explicit CauseWriter(const Comparison& comparison);

  /// Whether it has raised a benchmark that is over its limit on instructions.
  bool breaks_limit(const Cause& cause) const;
  /// Such as "costs +200 (+49.38%) in fill, which fails."
  std::string price_of(const Cause& cause) const;

  /// Those that break a limit first. Each is quoted with so many `lines` of a side at most.
  void add_causes(Document& document, std::size_t most, std::size_t lines,
                  const std::string& source_url = {}) const;
  /// What no edit explains; empty if there is nothing.
  std::string unexplained() const;

  /// Such as "+200 (+49.38%) in fill", the largest shares first.
  std::string listed(const std::vector<Cause::Price>& prices) const;

 private:
  bool breaks_limit(const Cause::Price& price) const;

  const Comparison& comparison_;
  std::unordered_map<std::string_view, const BenchmarkDiff*> diffs_;
};

}  // namespace tallygrind::detail
