#pragma once

#include <set>
#include <tallygrind/gate.hpp>

#include "stats/compare/pairs.hpp"

namespace tallygrind::detail {

/// It is allowed if `rule` says so.
void add_finding(std::vector<Finding>& findings, const Rule& rule, Finding::Kind kind,
                 std::string message);

/// Applies one benchmark's rule, and adds the findings to `diff`. Notes in `matched` each function
/// pattern that found a function. True if any limit was applied.
bool judge(const Pair& pair, const Rule& rule, const DiffOptions& view, BenchmarkDiff& diff,
           std::set<std::string>& matched);

}  // namespace tallygrind::detail
