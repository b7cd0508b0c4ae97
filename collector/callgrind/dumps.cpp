#include "collector/callgrind/dumps.hpp"

#include <fmt/format.h>

#include <fstream>
#include <tallygrind/error.hpp>

#include "collector/protocol.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {

namespace fs = std::filesystem;

Dump Dump::at(const fs::path& path) {
  Dump dump{path};
  std::ifstream file(path);
  for (std::string text; dump.trigger.empty() && std::getline(file, text);) {
    std::string_view line = text;
    if (consume(line, "desc: Trigger: ")) dump.trigger = line;
    if (!consume(line, "desc: Timerange: Basic block ") || split(line).size() != 3) continue;
    dump.from = parse_integer(split(line)[0]).value_or(0);
    dump.to = parse_integer(split(line)[2]).value_or(0);
  }
  return dump;
}

std::vector<fs::path> dumps_of_region(const fs::path& folder, int process, std::string_view label) {
  std::vector<fs::path> region;
  for (int number = 1;; ++number) {
    const Dump dump = Dump::at(folder / fmt::format("out.{}.{}", process, number));
    if (!fs::exists(dump.path)) break;
    region.push_back(dump.path);
    if (dump.trigger.ends_with(label)) return region;
    if (dump.trigger.ends_with(protocol::warm_up_label)) region.clear();
  }
  throw Error(
      "Callgrind wrote no profile. Check that the temporary folder has room, and that Valgrind is "
      "a real one.",
      {"valgrind"});
}

}  // namespace tallygrind::detail
