#pragma once

#include <string>
#include <string_view>
#include <tallygrind/error.hpp>
#include <vector>

namespace tallygrind::detail {

/// A JSON text cut into pieces that are parsed one by one. simdjson needs several times the size of
/// what it parses in memory, and does not say where it found a fault.
struct JsonOutline {
  /// The top level has depth 0, so these are such as the benchmarks of a result.
  static constexpr int entry_depth = 2;

  /// The objects at that depth.
  std::vector<std::string_view> entries;
  /// The rest, with {} in the place of each.
  std::string frame;
};

/// It looks only at brackets and quotes. Throws if the text nests too deep or is cut short.
JsonOutline outline_of(std::string_view text);
/// From 1.
std::size_t line_at(std::string_view text, const char* place);

inline constexpr std::size_t most_json_values = 16'000'000;
inline Error too_many_json_values() {
  return Error("one entry has over 16,000,000 values, which is the limit");
}

}  // namespace tallygrind::detail
