#pragma once

#include <set>
#include <tallygrind/gate.hpp>

namespace tallygrind::detail {

/// As the configuration and JSON spell it.
std::string_view kind_name(Finding::Kind kind);
/// Of any kind but a regression, which only a limit can allow.
std::vector<std::string> allowable_names();
/// Throws `UsageError`.
Finding::Kind parse_allowance(std::string_view name);

/// Adds `part`, a percentage or an amount, to `limit`. Throws `UsageError` if it has one already.
void add_to_limit(Limit& limit, const Limit& part);
std::string limit_text(const Limit& limit);
/// The largest delta that `limit` lets `change` have.
double tolerance(const Limit& limit, const Change& change);
bool exceeds(const Change& change, const Limit& limit);

bool allows(const Rule& rule, Finding::Kind kind);

/// The rules of a configuration, as they apply to some benchmarks.
class Rules {
 public:
  Rules(const GateConfig& config, const std::vector<std::string>& names);

  bool applies(const Rule& rule, std::string_view name) const;
  /// All that apply to it, as one. A limit on its main event that comes after the last `limit`
  /// stays in `events`.
  Rule of(const Benchmark& benchmark) const;
  /// Those that match every name, as one.
  Rule general() const;

 private:
  std::vector<Rule> rules_;
  /// The patterns that do not reach the cases of what they match.
  std::set<std::string> exact_;
};

/// For a comparison that was made without the gate: warns if `config` has a limit, since a CI job
/// would pass whatever the figures.
void warn_of_unused_limits(Comparison& comparison, const GateConfig& config);

}  // namespace tallygrind::detail
