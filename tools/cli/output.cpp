#include "tools/cli/output.hpp"

#include <algorithm>
#include <variant>

#include "stats/io/files.hpp"
#include "stats/report/annotations.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

namespace fs = std::filesystem;

constexpr const char* format_details =
    "This chooses what goes to standard output. In every format, names and source stay text: "
    "control characters, and those that reverse the direction of text, are spelt out. A backslash "
    "disarms what a CI log would take for a command, such as `::error::` at the start of a line.\n"
    "`text` is the default. Its tables fit the terminal's width, or `COLUMNS`. Long names are "
    "shortened, or wrapped where they would look alike, and a table that is still too wide goes on "
    "below. On a pipe, tables fit 120 columns and sentences are not wrapped. There is colour only "
    "on a terminal, and never with "
    "`NO_COLOR`.\n"
    "`json` is for scripts, and is what `-o` saves. `html` is one page that works offline.\n"
    "`markdown` suits a job's summary or a pull request's comment. A comparison's tables are "
    "folded, and "
    "the end is cut to fit GitHub's limit.\n"
    "`code-quality` has a comparison's causes, as GitLab shows them in a merge request.\n"
    "`junit` is shown by CI services as a test report. A regression is a failure, and anything "
    "else that fails the gate is an error.\n"
    "`csv` has the parameters in its last columns. In a comparison, the column `row` says whether "
    "a row is a `total`, a `part` of it or `blame`. A cell that would be a formula gets a leading "
    "`'`.\n"
    "`folded` is read by `flamegraph.pl`, inferno and speedscope. Its counts are for all "
    "iterations. A comparison has an old and a new column, both scaled to the new `-n`. A `;` in a "
    "name becomes `:`.\n"
    "`bencher` is read by `bencher run --adapter json`. It has a measure for each event, and "
    "`latency`. A name over 1,024 bytes is cut, and ends in a hash of the whole.\n"
    "`github-benchmark` is read by github-action-benchmark, with `tool: customSmallerIsBetter`. Of "
    "a comparison, this and `bencher` hold the new side's figures.";

/// From case to case, the texts of these differ only in figures and names.
bool is_of_one_kind(WarningCode code) {
  return code == WarningCode::missing_symbols || code == WarningCode::unstable ||
         code == WarningCode::noisy_time || code == WarningCode::optimised_away ||
         code == WarningCode::child_processes;
}

void print_warnings(const Result& result) {
  for (const std::string& warning : result.warnings) print_message("warning", warning);
  struct Shared {
    std::string text;
    std::vector<const Benchmark*> owners{};
  };
  std::vector<Shared> warnings;
  std::map<std::variant<WarningCode, std::string>, std::size_t> places;
  for (const Benchmark& benchmark : result.benchmarks) {
    for (const std::string& text : benchmark.info.warnings) {
      const auto coded = benchmark.info.warning_codes.find(text);
      const bool folds = result.benchmarks.size() > 1 &&
                         coded != benchmark.info.warning_codes.end() &&
                         is_of_one_kind(coded->second);
      const auto [place, is_new] = folds ? places.emplace(coded->second, warnings.size())
                                         : places.emplace(text, warnings.size());
      if (is_new) warnings.push_back({text});
      std::vector<const Benchmark*>& owners = warnings[place->second].owners;
      if (owners.empty() || owners.back() != &benchmark) owners.push_back(&benchmark);
    }
  }
  for (const auto& [text, owners] : warnings) {
    const std::string& first = owners[0]->info.name;
    const std::string subject =
        owners.size() == 1 ? first : fmt::format("{} cases, such as {}", owners.size(), first);
    print_message("warning",
                  result.benchmarks.size() == 1 ? text : fmt::format("{}: {}", subject, text));
  }
}

/// For where standard output is on its way to a file, and the log would not say why the job failed.
void print_failures(const Comparison& comparison) {
  constexpr std::int64_t most = 10;
  std::int64_t count = 0;
  const auto print_findings = [&](const std::vector<Finding>& findings, const std::string& name) {
    for (const Finding& finding : findings) {
      if (!finding.allowed && ++count <= most) print_message("gate failed", name + finding.message);
    }
  };
  print_findings(comparison.findings, "");
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    print_findings(diff.findings, diff.name + ": ");
  }
  if (count > most) {
    print_message("gate failed", fmt::format("The report has {} more.", count - most));
  }
}

}  // namespace

OptionGroup Output::options(Of what) {
  Choices<Format> formats{{"text", Format::text},
                          {"json", Format::json},
                          {"markdown", Format::markdown},
                          {"csv", Format::csv},
                          {"junit", Format::junit},
                          {"html", Format::html},
                          {"folded", Format::folded},
                          {"bencher", Format::bencher},
                          {"github-benchmark", Format::github_benchmark}};
  if (what == Of::result) formats.emplace_back("baseline", Format::baseline);
  if (what == Of::comparison) formats.emplace_back("code-quality", Format::code_quality);
  if (what == Of::table || what == Of::history) {
    std::erase_if(formats, [&](const auto& format) {
      return format.second == Format::csv
                 ? what == Of::history
                 : !detail::contains("text json markdown html", format.first);
    });
  }
  const auto take_file = [this](const std::string& text) {
    into(files_.emplace_back(Format::json, "").second)(text);
  };
  const auto take_export = [this, formats, take_file](const std::string& text) {
    const std::size_t equals = text.find('=');
    if (equals == std::string::npos) {
      throw UsageError(fmt::format("expected FORMAT=FILE, not \"{}\".", text));
    }
    take_file(text.substr(equals + 1));
    one_of(files_.back().first, formats)(text.substr(0, equals));
  };
  const auto take_output = [take_file](const std::string& text) {
    const std::map<std::string, std::string> others{
        {".html", "html"}, {".md", "markdown"}, {".xml", "junit"}, {".csv", "csv"}};
    const auto meant = others.find(std::filesystem::path(text).extension().string());
    if (meant != others.end()) {
      throw UsageError(
          fmt::format("this saves JSON. For that file use --export {}={}.", meant->second, text));
    }
    take_file(text);
  };
  const auto take_top = [this, what](const std::string& text) {
    into(report_.top)(text);
    report_.details = report_.details || what == Of::comparison;
  };
  std::vector<std::string> exports = names_of(formats);
  for (std::string& name : exports) name += '=';
  OptionGroup group{"Output",
                    {{"-o,--output", "FILE", "Save as JSON", take_output, false,
                      "Like every file that tallygrind saves, it is replaced whole or not at all, "
                      "and never if it is one of the command's inputs or other outputs."},
                     {"--format", "FORMAT", detail::join(names_of(formats), ", "),
                      one_of(report_.format, formats), false, format_details},
                     {"--export", "FORMAT=FILE", "Also save in this format",
                      Offering{exports, take_export}, true},
                     {"--top", "N", "How many rows to list (default 10)", take_top}}};
  if (what == Of::result || what == Of::comparison) {
    const auto take_pivot = [this](const std::string& text) {
      const std::vector<std::string_view> names = detail::split(text, ",");
      if (names.size() != 2 || names[0] == names[1]) {
        throw UsageError(fmt::format("expected two parameters, as in M,device, not \"{}\".", text));
      }
      report_.rows = detail::trim(names[0]);
      report_.columns = detail::trim(names[1]);
    };
    group.options.push_back(
        {"--pivot", "ROWS,COLUMNS", "Tabulate on two parameters", take_pivot, false,
         "`name` stands for the benchmark's own name. In a result, the best and the worst of each "
         "row are marked. In a comparison, each cell has the old and the new figure."});
  }
  if (what == Of::result || what == Of::table) {
    group.options.push_back(
        {"--min", "", "Tabulate minimum times, not medians", setting(report_.minimum)});
    group.options.push_back(
        {"--event", "NAME", "Show this event, such as D1mr", into(report_.event)});
  }
  if (what == Of::result || what == Of::comparison) {
    group.options.push_back(
        {"--details", "", "Show each benchmark in full", setting(report_.details), false,
         "Without it, a comparison's text is 30 lines at most. An option that chooses the rows of "
         "its tables implies this one, as `--top`, `--by` and `--event` do."});
  }
  if (what == Of::result) {
    group.options.push_back(
        {"--inclusive", "", "Order functions by inclusive cost", setting(report_.inclusive)});
  }
  return group;
}

void Output::check_destinations(const std::vector<std::string>& inputs,
                                const fs::path& kept_profile) const {
  std::vector<fs::path> outputs;
  outputs.reserve(files_.size() + 1);
  for (const auto& [format, path] : files_) outputs.push_back(path);
  if (!kept_profile.empty()) outputs.push_back(kept_profile);
  for (auto output = outputs.begin(); output != outputs.end(); ++output) {
    detail::require_writable(*output);
    const auto is_it = [&](const fs::path& other) { return detail::is_same_file(*output, other); };
    if (std::any_of(outputs.begin(), output, is_it)) {
      throw UsageError(fmt::format("two outputs would both be written to {}. Name another file.",
                                   output->string()));
    }
    std::error_code absent;
    const auto reads_it = [&](const std::string& input) {
      return is_it(input) || is_it(input.substr(input.find_first_of("=@") + 1));
    };
    if (fs::exists(*output, absent) && std::ranges::any_of(inputs, reads_it)) {
      throw UsageError(fmt::format("{} is an input, and would be written over. Name another file.",
                                   output->string()));
    }
  }
}

void Output::write_everywhere(const std::function<std::string(const ReportOptions&)>& write) const {
  // A failure to save should not lose the figures, nor one to print lose the files.
  std::exception_ptr failure;
  ReportOptions options = report_;
  options.source_url = source_url_in_ci();
  for (const auto& [format, path] : files_) {
    try {
      options.format = format;
      detail::replace_file(path, write(options));
    } catch (const Error&) {
      failure = std::current_exception();
    }
  }
  options.format = report_.format;
  if (options.format == Format::text) options.width = output_width();
  options.colour = output_takes_colour();
  print(write(options));
  if (failure) std::rethrow_exception(failure);
}

void Output::deliver(const Result& result) const {
  write_everywhere([&](const ReportOptions& options) { return report(result, options); });
  print_warnings(result);
}

void Output::deliver(const Comparison& comparison, const Result& before,
                     const Result& after) const {
  write_everywhere(
      [&](const ReportOptions& options) { return report(comparison, before, after, options); });
  for (const std::string& warning : comparison.warnings) print_message("warning", warning);
  if (is_on_github()) print_aside(detail::github_annotations(comparison));
  if (report_.format != Format::text) print_failures(comparison);
}

}  // namespace tallygrind::cli
