#pragma once

#include <string>

namespace tallygrind::detail {

/// A field of /proc/cpuinfo, such as "model name"; "unknown" if there is none.
std::string cpu_info(std::string_view field);
/// How many processors this process may run on.
int usable_cpus();

}  // namespace tallygrind::detail
