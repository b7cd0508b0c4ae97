#include "collector/callgrind/engine.hpp"

#include <fmt/format.h>

#include "collector/callgrind/annotate.hpp"
#include "collector/callgrind/dumps.hpp"
#include "collector/callgrind/processes.hpp"
#include "collector/callgrind/readable_copies.hpp"
#include "collector/callgrind/reading.hpp"
#include "collector/processors/processor.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> recording_arguments(const Recording& recording) {
  std::vector<std::string> arguments = recording.following
                                           ? following_arguments(*recording.following)
                                           : std::vector<std::string>{"--instr-atstart=no"};
  // Left alone, the simulated caches would copy the host's.
  if (recording.caches) {
    append(arguments,
           {"--cache-sim=yes", "--I1=32768,8,64", "--D1=32768,8,64", "--LL=8388608,16,64"});
  }
  if (recording.branches) arguments.emplace_back("--branch-sim=yes");
  if (recording.reader == Reader::native) arguments.emplace_back("--dump-instr=yes");
  for (const std::string& glob : recording.by_callers) {
    arguments.push_back("--separate-callers6=" + glob);
  }
  return arguments;
}

class CallgrindProfiles final : public Profiles {
 public:
  explicit CallgrindProfiles(Remains remains) : remains_(std::move(remains)) {}

  Recorded region(std::string_view label) const override {
    const std::vector<fs::path> dumps = dumps_of_region(remains_.folder, remains_.process, label);
    return {read_dumps(remains_, dumps), raw_profile(remains_.job, dumps)};
  }
  std::vector<Repeat> processes(const Ended& ended) const override {
    return read_processes(ended, remains_);
  }

 private:
  Remains remains_;
};

class Callgrind final : public ValgrindEngine {
 public:
  CallgrindOptions settle(const Conditions& conditions, CallgrindOptions options) const override {
    if (options.reader == Reader::annotate && (options.cycles || options.memory)) {
      throw UsageError("cycles and memory need each instruction, which only the native reader has.",
                       {"reader"});
    }
    const Valgrind valgrind = program(conditions);
    if (options.reader == Reader::annotate) annotate_script(valgrind);
    return options;
  }

  bool knows_callers(const CallgrindOptions& options) const override {
    return options.reader == Reader::native && !Processor::native().takes_branches_for_calls;
  }

  void adapt(Job& job, const Conditions& conditions) override {
    copies_.substitute(job, conditions);
  }

  Valgrind program(const Conditions& conditions) const override {
    return Valgrind(conditions.valgrind);
  }

  std::unique_ptr<Profiles> profiles(const Remains& remains) const override {
    return callgrind_profiles(remains);
  }

 private:
  void add_tool(Command& command, const Job& job, const Scratch& scratch) const override {
    // Each process writes out.PID.N for each dump.
    append(command.arguments, {"--tool=callgrind", "--collect-systime=yes",
                               "--callgrind-out-file=" + scratch.padded_path() + "/out.%p"});
    append(command.arguments, recording_arguments(job.recording));
    if (job.recording.following) add_launcher(command, scratch);
  }

  ReadableCopies copies_;
};

}  // namespace

std::unique_ptr<Engine> callgrind_engine() { return std::make_unique<Callgrind>(); }

std::unique_ptr<Profiles> callgrind_profiles(const Remains& remains) {
  return std::make_unique<CallgrindProfiles>(remains);
}

}  // namespace tallygrind::detail
