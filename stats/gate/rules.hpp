#pragma once

#include <tallygrind/gate.hpp>

namespace tallygrind::detail {

/// As the configuration and JSON spell it.
std::string_view kind_name(Finding::Kind kind);
/// Any kind but a regression, which only a limit can allow. Throws `UsageError`.
Finding::Kind parse_allowance(std::string_view name);

/// Adds `part`, a percentage or an amount, to `limit`. Throws `UsageError` if it has one already.
void add_to_limit(Limit& limit, const Limit& part);
std::string limit_text(const Limit& limit);
bool exceeds(const Change& change, const Limit& limit);

/// All the rules that match its name, as one. A limit on its main event that comes after the last
/// `limit` stays in `events`.
Rule rule_for(const GateConfig& config, const Benchmark& benchmark);
/// The rules that match every name, as one.
Rule general_rule(const GateConfig& config);

}  // namespace tallygrind::detail
