#include "collector/tally/engine.hpp"

#include <tallygrind/error.hpp>

#include "collector/tally/installation.hpp"
#include "collector/tally/profiles.hpp"
#include "collector/tally/routines.hpp"
#include "collector/tool/records.hpp"
#include "collector/valgrind/ledger.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

/// A whole command sees this path in a variable. It is the one that it would see under Callgrind.
fs::path usual_launcher() {
  return find_program("valgrind").empty() ? "/usr/bin/valgrind.bin"
                                          : fs::canonical(Valgrind("").path());
}

class TallyEngine final : public ValgrindEngine {
 public:
  CallgrindOptions settle(const Conditions& conditions, CallgrindOptions options) const override {
    program(conditions);
    return options;
  }
  bool knows_callers(const CallgrindOptions& /*options*/) const override { return true; }

  void adapt(Job& job, const Conditions& conditions) override {
    job.reading.tuning = tuning_among(conditions.env);
  }

  Valgrind program(const Conditions& /*conditions*/) const override {
    if (const std::optional<fs::path> tool = find_tool()) return Valgrind::as_tool(*tool);
    throw Error(
        "the engine tally, which alone watches memory and estimates cycles, is missing. It is "
        "built where Valgrind's "
        "static libraries and tool headers are, and installed as libexec/tallygrind/tally.",
        {"engine"});
  }

  std::unique_ptr<Profiles> profiles(const Remains& remains) const override {
    return tally_profiles(remains);
  }

 private:
  void add_tool(Command& command, const Job& job, const Scratch& scratch) const override {
    std::vector<std::string>& words = command.arguments;
    point_at_preload(words[0], command.environment, scratch);
    append(words,
           {"--tool=tally", "--sanity-level=0", tally::folder_option + scratch.padded_path()});
    const Recording& recording = job.recording;
    if (recording.memory) words.emplace_back(tally::memory_option);
    if (recording.cycles) words.emplace_back(tally::cycles_option);
    for (const std::string& glob : recording.by_callers) words.push_back(tally::glue_option + glob);
    for (const std::string& glob : recording.steady) words.push_back(tally::steady_option + glob);
    if (!recording.following) {
      // The core insists on one, though it starts none.
      command.environment["VALGRIND_LAUNCHER"] = words[0];
      return;
    }
    words.emplace_back(tally::follow_option);
    if (!recording.following->regions) {
      words.emplace_back(tally::from_start_option);
      for (const std::string& glob : left_out_of_commands()) {
        words.push_back(tally::leave_out_option + glob);
      }
    }
    add_launcher(command, scratch);
    fs::create_symlink(usual_launcher(), scratch.path() / "skipped");
  }
};

}  // namespace

std::unique_ptr<Engine> tally_engine() { return std::make_unique<TallyEngine>(); }

}  // namespace tallygrind::detail
