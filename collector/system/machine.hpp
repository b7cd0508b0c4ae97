#pragma once

#include <optional>
#include <set>
#include <string>

namespace tallygrind::detail {

/// A field of /proc/cpuinfo, such as "model name"; "unknown" if there is none.
std::string cpu_info(std::string_view field);
/// How many processors this process may run on.
int usable_cpus();
/// In bytes; nothing if there is none.
std::optional<std::size_t> stack_limit();
/// Whether new processes get random addresses.
bool randomises_addresses();
/// The files from which a live process can run code.
std::set<std::string> mapped_code(int process);

}  // namespace tallygrind::detail
