#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "collector/tool/records.hpp"

namespace tallygrind::detail {

/// What our tool has left of one program in one process. Its views last as long as it does.
class RecordFile {
 public:
  struct Function {
    std::string_view name;
    /// Empty if it is not known.
    std::string_view object;
    std::uint64_t address;
    int thread;
  };
  struct Run {
    tally::Run run;
    std::string_view lengths;
  };
  struct Requests {
    tally::Requests group;
    std::string_view routine;
    std::string_view object;
  };
  /// What was counted up to one dump.
  struct Stretch {
    tally::Dump dump{};
    std::string_view label{};
    std::vector<Run> runs{};
    std::vector<tally::Call> calls{};
    std::vector<tally::Simulated> simulated{};
    std::vector<Requests> requests{};
    std::optional<std::string_view> unfollowed_allocator{};
  };

  /// A file that is missing has no stretches, and one that is cut short lacks its last. Throws if
  /// it is from another release's tool.
  explicit RecordFile(const std::filesystem::path& path);
  RecordFile(const RecordFile&) = delete;
  RecordFile& operator=(const RecordFile&) = delete;

  const Function& function(std::uint64_t id) const { return functions_.at(id); }

  std::string_view valgrind_release;
  std::string_view command;
  std::uint64_t fork_order = 0;
  std::optional<std::string_view> inherited_label;
  std::vector<Stretch> stretches;

 private:
  /// False at the end.
  bool read_record(std::string_view& rest, Stretch& open);

  std::string bytes_;
  /// Both by id.
  std::vector<std::string_view> objects_{""};
  std::vector<Function> functions_;
};

}  // namespace tallygrind::detail
