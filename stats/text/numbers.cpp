#include "stats/text/numbers.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace tallygrind::detail {
namespace {

std::string with_commas(std::string number) {
  const std::size_t first_digit = number.starts_with('-') ? 1 : 0;
  for (std::size_t at = std::min(number.find('.'), number.size()); at > first_digit + 3;) {
    at -= 3;
    number.insert(at, 1, ',');
  }
  return number;
}

int magnitude(double value) {
  if (value == 0 || !std::isfinite(value)) return 0;
  return static_cast<int>(std::floor(std::log10(std::abs(value))));
}

}  // namespace

std::string grouped(std::int64_t value) { return with_commas(fmt::to_string(value)); }

std::string amount(double value) {
  if (value == 0) return "0";
  std::string text = fmt::format("{:.{}f}", value, std::clamp(1 - magnitude(value), 2, 12));
  text.erase(text.find_last_not_of('0') + 1);
  if (text.ends_with('.')) text.pop_back();
  return with_commas(text);
}

std::string signed_amount(double value) { return (value > 0 ? "+" : "") + amount(value); }

std::string share(double fraction) { return fmt::format("{:.1f}%", fraction * 100); }

std::string signed_percent(double fraction) {
  if (fraction == 0) return "0%";
  const double percent = fraction * 100;
  return fmt::format("{:+.{}f}%", percent, std::clamp(-magnitude(percent), 2, 12));
}

std::string count_of(std::int64_t count, std::string_view singular, std::string_view plural) {
  if (count == 1) return fmt::format("1 {}", singular);
  if (plural.empty()) return fmt::format("{} {}s", grouped(count), singular);
  return fmt::format("{} {}", grouped(count), plural);
}

std::string duration(double nanoseconds, int digits, double scale) {
  static constexpr std::array units{"ns", "us", "ms", "s"};
  const int unit = std::clamp(magnitude(scale) / 3, 0, 3);
  const double value = nanoseconds / std::pow(1000.0, unit);
  const int decimals = digits - 1 - magnitude(value);
  const double step = std::pow(10.0, -decimals);
  return fmt::format("{:.{}f} {}", std::round(value / step) * step, std::clamp(decimals, 0, 12),
                     units.at(static_cast<std::size_t>(unit)));
}

}  // namespace tallygrind::detail
