#include "collector/system/log_text.hpp"

#include <fmt/format.h>

#include "collector/system/scratch.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

std::string_view rest_of_line(std::string_view text, std::string_view marker) {
  const std::size_t at = text.rfind(marker);
  if (at == std::string_view::npos) return {};
  text.remove_prefix(at + marker.size());
  return trim(text.substr(0, text.find('\n')));
}

std::string last_lines(std::string_view heading, std::string_view text, std::size_t most) {
  const std::vector<std::string_view> lines = split_lines(trim(text));
  std::string shown;
  for (std::size_t i = lines.size() - std::min(most, lines.size()); i < lines.size(); ++i) {
    shown += "\n  " + abbreviate(printable(without_padding(std::string(lines[i]))), 200);
  }
  return shown.empty() ? "" : fmt::format("\n{}{}", heading, shown);
}

}  // namespace tallygrind::detail
