#pragma once

#include <filesystem>
#include <tallygrind/info.hpp>

#include "collector/protocol.hpp"

namespace tallygrind::detail {

/// What the runtime in a child has reported.
class ChildStatus {
 public:
  using Record = std::pair<std::string, std::string>;

  /// Adds what the job in `folder` has reported.
  ChildStatus& read(const std::filesystem::path& folder);

  const std::vector<Record>& records() const { return records_; }
  /// Each distinct value of `key`, in order.
  std::vector<std::string> all(std::string_view key) const;
  std::string last(std::string_view key) const;
  bool done() const { return last(protocol::stage_key) == protocol::stage_done; }
  /// Its context and warnings, and what the case said it processes.
  Info info() const;

 private:
  std::vector<Record> records_;
};

}  // namespace tallygrind::detail
