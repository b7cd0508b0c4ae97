#include "stats/report/sweeps.hpp"

#include <fmt/format.h>

#include <map>

#include "stats/report/family.hpp"
#include "stats/text/numbers.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

class SweepFinder {
 public:
  void add(const Parameters& parameters, double before, double after) {
    for (const auto& [name, value] : parameters) {
      const double size = parse_number(value).value_or(0);
      if (size < 1 || size > 1e18 || before <= 0 || after <= 0) continue;
      Parameters rest = parameters;
      take_parameter(rest, name);
      families_[{family_title(rest), name}][size] = {before, after};
    }
  }

  std::vector<Sweep> finish(bool is_compared) const {
    std::vector<Sweep> sweeps;
    for (const auto& [key, points] : families_) {
      if (points.size() < 4 || points.rbegin()->first < 8 * points.begin()->first) continue;
      Sweep& sweep = sweeps.emplace_back(Sweep{key.first, key.second});
      std::vector<double> old_costs;
      for (const auto& [size, costs] : points) {
        sweep.sizes.push_back(size);
        old_costs.push_back(costs.first);
        sweep.after.costs.push_back(costs.second);
      }
      sweep.after.fit = Growth::fit(sweep.sizes, sweep.after.costs);
      if (is_compared) sweep.before = {old_costs, Growth::fit(sweep.sizes, old_costs)};
    }
    return sweeps;
  }

 private:
  /// By title and parameter, and then by size.
  std::map<std::pair<std::string, std::string>, std::map<double, std::pair<double, double>>>
      families_;
};

}  // namespace

bool Sweep::has_changed() const {
  return before && (after.fit.best > before->fit.best ? after.fit.rules_out(before->fit)
                                                      : before->fit.rules_out(after.fit));
}

std::vector<Sweep> sweeps_of(const Result& result) {
  SweepFinder finder;
  for (const Benchmark& benchmark : result.benchmarks) {
    const auto& counts = benchmark.counts;
    if (!counts || !counts->complete || benchmark.info.parameters.empty()) continue;
    const double cost = counts->per_iteration();
    finder.add(parameters_of(benchmark), cost, cost);
  }
  return finder.finish(false);
}

std::vector<Sweep> sweeps_of(const Comparison& comparison) {
  SweepFinder finder;
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    if (diff.events.empty() || diff.verdict == Verdict::inconclusive) continue;
    const Change& change = diff.events[0].denoised;
    finder.add(parameters_of(diff), change.before, change.after);
  }
  return finder.finish(true);
}

Table growth_table(const std::vector<Sweep>& sweeps) {
  Table table{{{"Grows as", Table::Align::left},
               {"Fits within"},
               {"With", Table::Align::name},
               {"Benchmark", Table::Align::name}}};
  for (const Sweep& sweep : sweeps) {
    const Growth& fit = sweep.after.fit;
    table.rows.push_back({std::string(fit.name()), fit.is_clear() ? share(fit.error()) : "",
                          sweep.parameter, sweep.name});
  }
  return table;
}

std::vector<std::string> changes_of_growth(const std::vector<Sweep>& sweeps) {
  std::vector<std::string> lines;
  for (const Sweep& sweep : sweeps) {
    if (!sweep.before || !sweep.has_changed()) continue;
    lines.push_back(fmt::format("The complexity of {} in {} changed from {} to {}.", sweep.name,
                                sweep.parameter, sweep.before->fit.name(), sweep.after.fit.name()));
  }
  return lines;
}

}  // namespace tallygrind::detail
