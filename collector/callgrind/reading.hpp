#pragma once

#include <filesystem>
#include <tallygrind/error.hpp>
#include <vector>

#include "collector/valgrind/engine.hpp"

namespace tallygrind::detail {

class UnreadableDump : public Error {
 public:
  explicit UnreadableDump(const Error& cause) : Error(cause) {}
};

/// The sum of `dumps`, joined with the binaries and sources while those are at hand, and without
/// the events that differ from run to run.
ProfileFile read_dumps(const Remains& remains, const std::vector<std::filesystem::path>& dumps);

/// Empty unless the job keeps it.
std::string raw_profile(const Job& job, const std::vector<std::filesystem::path>& dumps);

}  // namespace tallygrind::detail
