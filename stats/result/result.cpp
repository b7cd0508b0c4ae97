#include <algorithm>
#include <tallygrind/result.hpp>
#include <utility>

#include "stats/text/strings.hpp"

namespace tallygrind {

void Info::warn(WarningCode code, const std::string& text) {
  detail::add_once(warnings, text);
  warning_codes[text] = code;
}

void Result::warn(WarningCode code, const std::string& text) {
  detail::add_once(warnings, text);
  warning_codes[text] = code;
}

void Info::absorb(Info other) {
  if (name.empty()) {
    name = other.name;
    named = other.named;
  }
  if (stmt.empty()) stmt = other.stmt;
  if (setup.empty()) setup = other.setup;
  threads = std::max(threads, other.threads);
  if (parameters.empty()) parameters = other.parameters;
  if (tags.empty()) tags = other.tags;
  if (bytes == 0) bytes = other.bytes;
  if (items == 0) items = other.items;
  context.merge(other.context);
  for (const std::string& warning : other.warnings) detail::add_once(warnings, warning);
  warning_codes.merge(other.warning_codes);
  for (CodeFile& file : other.code_files) {
    if (std::ranges::count(code_files, file.name, &CodeFile::name) == 0) {
      code_files.push_back(std::move(file));
    }
  }
}

Benchmark& Benchmark::add(CallgrindStats stats) {
  info.absorb(std::exchange(stats.info, {}));
  counts = std::move(stats);
  return *this;
}

Benchmark& Benchmark::add(Measurement measurement) {
  info.absorb(std::exchange(measurement.info, {}));
  if (!time) time.emplace();
  time->processes.insert(time->processes.end(), measurement.processes.begin(),
                         measurement.processes.end());
  return *this;
}

}  // namespace tallygrind
