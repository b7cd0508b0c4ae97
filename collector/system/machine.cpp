#include "collector/system/machine.hpp"

#include <sched.h>

#include <fstream>

#include "stats/text/strings.hpp"

namespace tallygrind::detail {

std::string cpu_info(std::string_view field) {
  std::ifstream file("/proc/cpuinfo");
  for (std::string text; std::getline(file, text);) {
    const std::string_view line = text;
    const std::size_t colon = line.find(':');
    if (trim(line.substr(0, colon)) == field) return std::string(trim(line.substr(colon + 1)));
  }
  return "unknown";
}

int usable_cpus() {
  cpu_set_t cpus;
  return ::sched_getaffinity(0, sizeof cpus, &cpus) == 0 ? CPU_COUNT(&cpus) : 1;
}

}  // namespace tallygrind::detail
