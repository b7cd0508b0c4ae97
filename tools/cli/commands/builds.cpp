#include <algorithm>

#include "collector/system/interrupt.hpp"
#include "tools/cli/comparing.hpp"
#include "tools/cli/revisions.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

namespace fs = std::filesystem;

fs::path existing_folder(const std::string& name) {
  if (!fs::is_directory(name)) throw Error(fmt::format("there is no folder {}.", name));
  return fs::canonical(name);
}

bool lies_in(const fs::path& path, const fs::path& folder) {
  return path.string().starts_with((folder / "").string());
}

/// A checkout or a build folder, which the command runs in; or an environment, which it runs with.
class BuiltFolder final : public Site {
 public:
  BuiltFolder(const std::string& name, const std::string& rival)
      : Site(name), folder_(existing_folder(name)), rival_(existing_folder(rival)) {}

  detail::Command command(const std::string& program,
                          const std::vector<std::string>& arguments) const override {
    detail::Command command{.arguments = arguments, .stop_gently = true};
    command.arguments.insert(command.arguments.begin(), program);
    if (is_environment()) {
      command.environment["PATH"].insert(0, (folder_ / "bin").string() + ":");
    } else {
      command.environment["PWD"] = command.folder = folder_;
    }
    return command;
  }

  std::vector<std::string> review(const Result& result) const override {
    for (const Benchmark& benchmark : result.benchmarks) {
      for (const CodeFile& file : benchmark.info.code_files) {
        // One of the two may lie within the other.
        if (!lies_in(file.path, rival_) || (owns(file) && lies_in(folder_, rival_))) continue;
        throw Error(
            fmt::format("{} was measured for {}, but belongs to the other side. Find the "
                        "files by relative paths.",
                        file.path, label()));
      }
    }
    return {};
  }

  bool has_loaded_own(const Result& result) const {
    return std::ranges::any_of(result.benchmarks, [&](const Benchmark& benchmark) {
      return std::ranges::any_of(benchmark.info.code_files,
                                 [&](const CodeFile& file) { return owns(file); });
    });
  }

  bool is_environment() const {
    return fs::exists(folder_ / "pyvenv.cfg") || fs::exists(folder_ / "conda-meta");
  }

 private:
  bool owns(const CodeFile& file) const { return lies_in(file.path, folder_); }

  fs::path folder_;
  fs::path rival_;
};

class Builds : public Subcommand {
 public:
  Help help() const override {
    return {"builds", "OLD NEW [-- COMMAND...]",
            "Measure and compare two folders that are already built.\nCOMMAND is a tallygrind "
            "command, run in each folder. A Python environment is put first on PATH instead.",
            "tallygrind builds build-gcc build-clang -- run ./bench --mode both"};
  }

  std::vector<OptionGroup> options() override {
    return {{"Builds", {recipe_.rounds_option()}},
            comparer_.optional_gate_options(),
            comparer_.view_options(),
            comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    recipe_.take_command(*this, operands, 2, comparer_.config_file());
    comparer_.prepare(comparer_.wants_gate(recipe_.is_from_config()), recipe_.command());
    const BuiltFolder old_side(operands[0], operands[1]);
    const BuiltFolder new_side(operands[1], operands[0]);
    if (fs::equivalent(operands[0], operands[1])) throw UsageError("both sides are one folder.");
    detail::catch_interrupts();
    std::optional<Progress> progress(std::in_place);
    Result before = recipe_.measure(old_side, *progress);
    Result after = recipe_.measure(new_side, *progress);
    const bool may_be_one = !old_side.has_loaded_own(before) && !new_side.has_loaded_own(after);
    recipe_.add_timing_rounds(old_side, before, new_side, after, *progress);
    progress.reset();
    const TwoResults results{std::move(before), std::move(after), {{{operands[0]}, {operands[1]}}}};
    Comparison comparison = comparer_.compare(results);
    if (may_be_one &&
        std::ranges::count(comparison.benchmarks, Verdict::unchanged, &BenchmarkDiff::verdict) ==
            std::ssize(comparison.benchmarks)) {
      const std::string doubt = "no program, library or module was loaded from either folder";
      if (recipe_.command()[0] == "run") throw Error(doubt + ". Name them by relative paths.");
      comparison.warnings.push_back("Both sides may have measured the same code: " + doubt + ".");
    }
    return comparer_.deliver(comparison, results);
  }

 private:
  Recipe recipe_;
  Comparer comparer_;
};

}  // namespace

std::unique_ptr<Subcommand> builds_command() { return std::make_unique<Builds>(); }

}  // namespace tallygrind::cli
