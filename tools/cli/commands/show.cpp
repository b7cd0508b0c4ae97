#include <algorithm>

#include "stats/counts/advice.hpp"
#include "stats/result/load.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/output.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Show : public Subcommand {
 public:
  Help help() const override {
    return {
        "show", "FILE...",
        "Print a result or a profile.\nCallgrind, Cachegrind and callgrind_annotate files all "
        "work. Several profiles, such as the parts or threads of one run, are summed.",
        "tallygrind show callgrind.out.1234 --inclusive --top 20",
        "Files are told apart by their contents, and may be compressed with gzip. Text may "
        "have a UTF-8 byte order mark and CRLF line ends; UTF-16 and CR alone are refused. In "
        "a name, a byte that is not UTF-8 is written as text, such as `\\xe9`.\n"
        "A profile is one benchmark of one iteration, counted in its first event; a comparison "
        "goes by its instructions if it has them. A function is a name within an object, and "
        "suffixes such as `'2` stay until you standardise. Inclusive cost is exact, except in "
        "mutual recursion: the profile cannot tell how that divides, so each member is given the "
        "cost of the whole cycle at most.\n"
        "Totals are summed from the cost lines and checked against `totals:`. Callgrind's "
        "`summary:` is often wrong and is ignored, and a call's cost that it let wrap below zero "
        "counts as 0. A Valgrind profile without its closing total is refused as truncated.\n"
        "Profiles from Xdebug, ruby-prof, pprof and others in the same format work too. Runs that "
        "Xdebug appended to one file are summed, and one without its `summary:` is refused as "
        "truncated. Other writers have no closing line, so a last line without a line break gets a "
        "warning. A function that is called but never defined, as yappi writes them, is shown as "
        "`(not listed: ...)`.\n"
        "Save the text of `callgrind_annotate` with `--threshold=100`, and with `--tree=calling` "
        "if you want calls and inclusive costs. It has no line costs, and merges functions that "
        "share file and name across objects; `diff` merges those on the other side too. If its "
        "rows add up to less than the total, as with a lower threshold, a row `(not listed)` and a "
        "warning are added. If they add up to more, it is refused. That happens with "
        "`--inclusive=yes`, with several parts, and with calls that span a dump; use the profile "
        "itself then."};
  }

  std::vector<OptionGroup> options() override {
    return {{"Reading",
             {{"--noise", "GLOB", "Also treat these functions as noise", into(noise_), true}}},
            output_.options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 1);
    output_.check_destinations(operands);
    Result& result = result_ = read(operands);
    for (Benchmark& benchmark : result.benchmarks) {
      if (!benchmark.counts) continue;
      for (const std::string& pattern : noise_) detail::add_once(benchmark.counts->noise, pattern);
    }
    output_.deliver(result);
    for (const std::string& pattern : noise_) {
      const auto matches = [&](const Benchmark& benchmark) {
        return benchmark.counts && detail::matches_any(pattern, benchmark.counts->profile);
      };
      if (std::ranges::none_of(result.benchmarks, matches)) {
        print_message("warning", detail::unused_noise_warning(pattern));
      }
    }
    return Exit::fine;
  }

 private:
  static Result read(const std::vector<std::string>& files) {
    Progress progress;
    progress.show("reading");
    return detail::load_together({files.begin(), files.end()});
  }

  std::vector<std::string> noise_;
  Output output_;
  Result result_;
};

}  // namespace

std::unique_ptr<Subcommand> show_command() { return std::make_unique<Show>(); }

}  // namespace tallygrind::cli
