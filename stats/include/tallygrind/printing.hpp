#pragma once

#include <fmt/format.h>

#include <ostream>
#include <type_traits>

namespace tallygrind::detail {

/// Set for each type whose `to_string` should also serve `fmt::print` and `operator<<`.
template <typename T>
inline constexpr bool is_printable = false;

}  // namespace tallygrind::detail

namespace tallygrind {

template <typename T>
  requires detail::is_printable<T>
std::ostream& operator<<(std::ostream& stream, const T& value) {
  return stream << to_string(value);
}

}  // namespace tallygrind

template <typename T>
struct fmt::formatter<T, char, std::enable_if_t<tallygrind::detail::is_printable<T>>>
    : fmt::formatter<fmt::string_view> {
  auto format(const T& value, fmt::format_context& context) const {
    return fmt::formatter<fmt::string_view>::format(to_string(value), context);
  }
};
