#include "collector/system/system_calls.hpp"

#include <fmt/format.h>
#include <sys/syscall.h>

#include <map>

namespace tallygrind::detail {

std::string describe_system_call(std::int64_t number) {
  static const std::map<std::int64_t, const char*> names{
#include <system_call_names.inc>
  };
  return names.contains(number) ? fmt::format("{} ({})", number, names.at(number))
                                : std::to_string(number);
}

}  // namespace tallygrind::detail
