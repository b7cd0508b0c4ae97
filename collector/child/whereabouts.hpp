#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

namespace tallygrind::detail {

/// By the kernel's id of each thread: its innermost frames.
using Stacks = std::map<std::string, std::vector<std::string>>;

/// What an engine can add about the processes that it runs.
struct Insight {
  std::function<Stacks(const std::string& process)> stacks{};
  /// By system call: lines for a thread that waits in it.
  std::map<std::int64_t, std::string> remarks{};
};

/// A line for each thread of `process` and its descendants, with what it is doing.
std::string whereabouts(int process, const Insight& insight = {});

}  // namespace tallygrind::detail
