#include "collector/valgrind/vgdb.hpp"

#include "collector/child/whereabouts.hpp"
#include "collector/system/process.hpp"
#include "collector/tool/records.hpp"
#include "collector/valgrind/stack_lines.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_frames = 5;

/// The same on every processor, and newer than some systems' headers.
constexpr std::int64_t io_uring_enter = 426;
constexpr const char* io_uring_remark =
    "  Valgrind runs one thread at a time, and older versions let no other run during this call.\n"
    "  So a wait for another thread never ends. Use a newer Valgrind, such as 3.27, or turn "
    "io_uring off in the program.";

Stacks stacks_of(const std::string& process, const fs::path& vgdb, const fs::path& folder) {
  Stacks stacks;
  if (vgdb.empty()) return stacks;
  const Outcome outcome = run({.arguments = {vgdb, vgdb_prefix_argument(folder), "--pid=" + process,
                                             "-c", "v.info scheduler", "-c", tally::loaded_word},
                               .environment = {},
                               .timeout_s = 3,
                               .capture_output = true});
  std::string thread;
  const std::string answer = with_source_lines(outcome.output);
  for (const std::string_view line : split_lines(answer)) {
    if (const std::size_t at = line.find("(lwpid "); at != std::string_view::npos) {
      thread = line.substr(at + 7, line.size() - at - 8);
    } else if (contains(line, " 0x") && line.starts_with("==") &&
               stacks[thread].size() < most_frames) {
      const std::string_view frame = line.substr(line.find(": ") + 2);
      if (frame.starts_with("tallygrind::runtime::")) thread.clear();
      stacks[thread].push_back(replace_all(frame, "tallygrind_statement ", ""));
    }
  }
  return stacks;
}

}  // namespace

std::string vgdb_prefix_argument(const fs::path& folder) {
  return "--vgdb-prefix=" + (folder / "vgdb").string();
}

std::string whereabouts_under(const Valgrind& valgrind, const fs::path& folder, int process) {
  const auto stacks = [&](const std::string& id) {
    return stacks_of(id, valgrind.tool("vgdb"), folder);
  };
  return whereabouts(process, {stacks, {{io_uring_enter, io_uring_remark}}});
}

}  // namespace tallygrind::detail
