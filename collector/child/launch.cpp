#include "collector/child/launch.hpp"

#include <fmt/format.h>

#include <tallygrind/error.hpp>

#include "stats/text/numbers.hpp"

namespace tallygrind::detail {

void Launch::report_progress(std::string_view step, int repeat, int repeats) const {
  if (!on_progress) return;
  on_progress(repeats == 1 ? std::string(step)
                           : fmt::format("{}, {} of {}", step, repeat + 1, repeats));
}

void Launch::validate() const {
  require_range("the number of threads", threads, 1, 4096);
  require_range("the timeout", timeout_s, 0, 1e9);
  for (const auto& [name, value] : variables) {
    if (name.empty() || name.find('=') != std::string::npos ||
        (name + value).find('\0') != std::string::npos) {
      throw UsageError(fmt::format("\"{}={}\" is not a valid environment variable.", name, value));
    }
  }
}

void require_range(std::string_view name, double value, double lowest, double highest) {
  if (value >= lowest && value <= highest) return;
  throw UsageError(fmt::format("{} must be from {} to {}, not {}.", name, amount(lowest),
                               amount(highest), value));
}

}  // namespace tallygrind::detail
