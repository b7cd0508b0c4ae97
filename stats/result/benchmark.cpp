#include <tallygrind/result.hpp>
#include <utility>

#include "stats/text/strings.hpp"

namespace tallygrind {
namespace {

void absorb(Info& into, Info from) {
  if (into.name.empty()) {
    into.name = from.name;
    into.named = from.named;
  }
  if (into.stmt.empty()) into.stmt = from.stmt;
  if (into.setup.empty()) into.setup = from.setup;
  into.threads = std::max(into.threads, from.threads);
  if (into.parameters.empty()) into.parameters = from.parameters;
  if (into.tags.empty()) into.tags = from.tags;
  if (into.bytes == 0) into.bytes = from.bytes;
  if (into.items == 0) into.items = from.items;
  into.context.merge(from.context);
  for (const std::string& warning : from.warnings) detail::add_once(into.warnings, warning);
}

}  // namespace

Benchmark& Benchmark::add(CallgrindStats stats) {
  absorb(info, std::exchange(stats.info, {}));
  counts = std::move(stats);
  return *this;
}

Benchmark& Benchmark::add(Measurement measurement) {
  absorb(info, std::exchange(measurement.info, {}));
  if (!time) time.emplace();
  time->processes.insert(time->processes.end(), measurement.processes.begin(),
                         measurement.processes.end());
  return *this;
}

}  // namespace tallygrind
