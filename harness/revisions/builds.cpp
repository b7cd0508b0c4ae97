#include <algorithm>

#include "harness/revisions/workshop.hpp"
#include "stats/causes/recorded.hpp"

namespace tallygrind {
namespace {

using namespace detail;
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

  Command command(const std::string& program,
                  const std::vector<std::string>& arguments) const override {
    Command command{.arguments = arguments, .stop_gently = true};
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

}  // namespace

Compared compare_builds(const std::string& old_folder, const std::string& new_folder,
                        const RevisionOptions& options) {
  const Workshop workshop(options);
  BuiltFolder old_side(old_folder, new_folder);
  BuiltFolder new_side(new_folder, old_folder);
  if (fs::equivalent(old_folder, new_folder)) throw UsageError("both sides are one folder.");
  Compared compared{.before = workshop.measure(old_side), .after = workshop.measure(new_side)};
  const bool may_be_one =
      !old_side.has_loaded_own(compared.before) && !new_side.has_loaded_own(compared.after);
  workshop.add_timing_rounds({{&old_side, &compared.before}, {&new_side, &compared.after}});
  judge_sides(compared, {old_folder}, {new_folder}, options);
  Comparison& comparison = compared.comparison;
  if (may_be_one &&
      std::ranges::count(comparison.benchmarks, Verdict::unchanged, &BenchmarkDiff::verdict) ==
          std::ssize(comparison.benchmarks)) {
    const std::string doubt = "no program, library or module was loaded from either folder";
    if (options.recipe.measure[0] == "run") throw Error(doubt + ". Name them by relative paths.");
    comparison.warnings.push_back("Both sides may have measured the same code: " + doubt + ".");
  }
  find_causes(comparison, compared.before, compared.after, Seen::whole_folders);
  return compared;
}

}  // namespace tallygrind
