#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace tallygrind::detail {

/// "1,234,567", whatever the locale.
std::string grouped(std::int64_t value);
/// Grouped, with two decimals at most, or as many as keep a small value from reading as zero.
std::string amount(double value);
/// As `amount`, with a plus sign on positive values.
std::string signed_amount(double value);
/// 0.125 gives "12.5%".
std::string share(double fraction);
/// 0.0038 gives "+0.38%". A change too small for two decimals keeps its first digit.
std::string signed_percent(double fraction);
/// "1 run", "2 runs". `plural` defaults to the singular and an s.
std::string count_of(std::int64_t count, std::string_view singular, std::string_view plural = {});
/// `nanoseconds` to `digits` significant figures, in the unit that suits `scale`.
std::string duration(double nanoseconds, int digits, double scale);
inline std::string duration(double nanoseconds, int digits = 4) {
  return duration(nanoseconds, digits, nanoseconds);
}

}  // namespace tallygrind::detail
