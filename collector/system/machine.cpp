#include "collector/system/machine.hpp"

#include <sched.h>
#include <sys/personality.h>
#include <sys/resource.h>

#include <cstdlib>
#include <fstream>

#include "stats/io/files.hpp"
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

std::optional<std::size_t> stack_limit() {
  rlimit limit{};
  ::getrlimit(RLIMIT_STACK, &limit);
  return limit.rlim_cur == RLIM_INFINITY ? std::nullopt : std::optional(limit.rlim_cur);
}

bool randomises_addresses() {
  // A container may refuse even the call of personality() that only asks.
  const std::string flags = read_if_present("/proc/thread-self/personality");
  return (std::strtoul(flags.c_str(), nullptr, 16) & ADDR_NO_RANDOMIZE) == 0 &&
         trim(read_if_present("/proc/sys/kernel/randomize_va_space")) != "0";
}

std::set<std::string> mapped_code(int process) {
  std::set<std::string> paths;
  std::ifstream maps("/proc/" + std::to_string(process) + "/maps");
  for (std::string line; std::getline(maps, line);) {
    const std::size_t path = line.find('/');
    if (path != std::string::npos && contains(split(line).at(1), "x")) {
      paths.insert(line.substr(path));
    }
  }
  return paths;
}

}  // namespace tallygrind::detail
