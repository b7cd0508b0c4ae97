#include <gnu/libc-version.h>

#include <tallygrind/programs.hpp>

#include "collector/engines/engines.hpp"
#include "collector/runner/runner.hpp"
#include "collector/system/elf.hpp"
#include "harness/workloads/kinds.hpp"
#include "stats/result/conditions.hpp"
#include "stats/text/strings.hpp"
#include "stats/text/words.hpp"

namespace tallygrind {
namespace {

using namespace detail;

/// The name that <tallygrind/markers.h> puts into a program, and reads from its environment.
constexpr const char* regions_variable = "TALLYGRIND_COUNT_REGIONS";

class WholeCommand final : public Workload {
 public:
  explicit WholeCommand(const CommandOptions& options)
      : options_(options), program_(find_program(options.command[0])) {
    if (program_.empty()) {
      throw Error(fmt::format(
          "{} was not found, or cannot be run. For a program in this folder, write ./NAME.",
          options.command[0]));
    }
    const ElfFile elf(program_);
    how_.regions =
        options.regions.value_or(elf.has_constant(regions_variable) && !elf.is_tallygrind());
    // With threads kept apart, a marker could dump only its own.
    how_.parts_threads = !how_.regions && !options.merge_threads;
    // As it was given, so that the program does not see where the current folder is.
    if (contains(options.command[0], "/")) program_ = options.command[0];
  }

  std::vector<Case> list(const Conditions& conditions) override {
    std::vector<std::string> shown = options_.command;
    shown[0] = std::string(file_name(shown[0]));
    return {
        {this,
         {.name = options_.name.empty() ? quote_words(shown) : options_.name,
          .named = !options_.name.empty(),
          .stmt = quote_words(shown),
          .threads = conditions.threads,
          .context = {
              {"libc", fmt::format("glibc {}", gnu_get_libc_version())},
              // Revision 2 keeps the current folder out of the count, as far as that can be done.
              {method_key, "2"},
              {"folder_length", std::to_string(std::filesystem::current_path().string().size())},
              {"counted", how_.regions ? "marked regions" : "the whole command"}}}}};
  }

  void prepare(const Case& /*chosen*/, Job& job) const override {
    job.program = program_;
    job.arguments.assign(options_.command.begin() + 1, options_.command.end());
    job.input = options_.input;
    job.variables = {
        {"PYTHONHASHSEED", "0"}, {"PYTHONDONTWRITEBYTECODE", "1"}, {"PERL_HASH_SEED", "0"}};
    if (how_.regions) job.variables[regions_variable] = "1";
    job.recording.following = how_;
    job.recording.steady.emplace_back(python_locking);
  }

  std::vector<Repeat> interpret_all(const Ended& ended) const override {
    const Outcome& outcome = ended.outcome;
    // Also in a child whose failure the command overlooked.
    if (ended.diagnosis.limit) throw Error(*ended.diagnosis.limit);
    if (outcome.timed_out || outcome.signal != 0) {
      throw explain_failure("the command", outcome, ended.diagnosis);
    }
    if (outcome.exit_status != options_.expect_exit) {
      throw Error(
          fmt::format("the command exited with status {}, not {}. If that is right, expect that "
                      "status. It sees only the variables that are passed to it.{}",
                      outcome.exit_status, options_.expect_exit,
                      last_lines("Also:", ended.diagnosis.refused_calls) +
                          last_lines("Its last output:", outcome.log)),
          {fmt::format("expect_exit {}", outcome.exit_status), "env"});
    }
    std::vector<Repeat> repeats = ended.profiles.processes(ended);
    for (Repeat& repeat : repeats) {
      repeat.stats.scope = how_.regions ? Scope::regions : Scope::whole_command;
      if (repeat.stats.parts.size() > 1) repeat.stats.info.context["unpinned"] += ", scheduling";
      if (repeat.name && !options_.name.empty()) repeat.name->insert(0, options_.name + "/");
    }
    return repeats;
  }

 private:
  const CommandOptions& options_;
  std::filesystem::path program_;
  Following how_;
};

}  // namespace

Result count_command(const CommandOptions& command, const CallgrindOptions& counting,
                     const Conditions& conditions) {
  if (command.command.empty()) throw UsageError("the command is empty.");
  CallgrindOptions options = counting;
  // Valgrind has a Callgrind for 32-bit programs too.
  const unsigned machine = ElfFile(find_program(command.command[0])).machine();
  if (!options.engine && machine != 0 && machine != ElfFile("/proc/self/exe").machine()) {
    options.engine = CountingEngine::callgrind;
  }
  std::unique_ptr<Engine> engine = both_engines();
  options = engine->settle(conditions, options);
  // A command has effects, so it is run again only to see whether its count is right.
  options.may_run_again =
      options.may_run_again && options.engine == CountingEngine::tally &&
      (command.input == "/dev/null" || std::filesystem::is_regular_file(command.input));
  const bool has_pass = !engine->passes(options).empty();
  if ((counting.repeats > 1 || has_pass) && std::filesystem::is_fifo(command.input)) {
    const char* const for_pass = options.memory ? "memory" : "cycles";
    throw UsageError(
        "a pipe can be read only once. To run the command again, as repeats do, or memory or "
        "cycles beside Callgrind, the input must be a file.",
        {has_pass ? for_pass : "repeats", "input"});
  }
  WholeCommand workload(command);
  return Runner(std::move(engine), conditions)
      .measure_case(workload.list(conditions).at(0), {options});
}

}  // namespace tallygrind
