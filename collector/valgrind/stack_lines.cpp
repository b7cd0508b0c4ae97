#include "collector/valgrind/stack_lines.hpp"

#include <fmt/format.h>

#include <charconv>

#include "collector/binaries/binaries.hpp"
#include "collector/tool/records.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

std::uint64_t leading_hex(std::string_view text) {
  std::uint64_t number = 0;
  std::from_chars(text.begin(), text.end(), number, 16);
  return number;
}

}  // namespace

std::string with_source_lines(std::string_view text) {
  const std::vector<std::string_view> lines = split_lines(text);
  std::map<std::string_view, std::uint64_t> biases;
  for (std::string_view line : lines) {
    const std::size_t at = line.find(tally::loaded_word);
    if (at == std::string_view::npos) continue;
    line = trim(line.substr(at + std::string_view(tally::loaded_word).size()));
    biases[line.substr(line.find(' ') + 1)] = leading_hex(line);
  }
  Binaries binaries;
  std::string named;
  for (const std::string_view line : lines) {
    const std::size_t address = line.find(" 0x");
    const std::size_t object = line.rfind(" (in ");
    Lines::Line source;
    if (address < object && object != std::string_view::npos && line.ends_with(')')) {
      const std::string_view path = line.substr(object + 5, line.size() - object - 6);
      if (biases.contains(path)) {
        source = binaries.at(std::string(path))
                     .lines.at(leading_hex(line.substr(address + 3)) - biases[path]);
      }
    }
    named += source.file == nullptr ? fmt::format("{}\n", line)
                                    : fmt::format("{} ({}:{})\n", line.substr(0, object),
                                                  file_name(*source.file), source.number);
  }
  return named;
}

}  // namespace tallygrind::detail
