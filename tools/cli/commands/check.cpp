#include <algorithm>

#include "stats/compare/pairs.hpp"
#include "stats/gate/rules.hpp"
#include "stats/io/files.hpp"
#include "stats/result/baseline.hpp"
#include "stats/text/numbers.hpp"
#include "tools/cli/comparing.hpp"
#include "tools/cli/console.hpp"
#include "tools/cli/values.hpp"

namespace tallygrind::cli {
namespace {

class Check : public Subcommand {
 public:
  Help help() const override {
    return {"check", "OLD NEW",
            "Compare, and exit with 3 if a limit is broken.\nExits with 1 if anything kept the "
            "gate from judging.",
            "tallygrind check baseline.json new.json --limit 0.5%\ntallygrind check baseline.json "
            "new.json --accept"};
  }

  std::vector<OptionGroup> options() override {
    OptionGroup gate = comparer_.gate_options();
    gate.options.push_back(
        {"--accept", "", "Write NEW's figures to OLD, as a baseline", setting(accept_)});
    return {gate, comparer_.view_options(), comparer_.output_options()};
  }

  Exit run(const std::vector<std::string>& operands) override {
    require_operands(*this, operands, 2, 2);
    comparer_.prepare(true, operands);
    const TwoResults& results = results_ = load_both(operands[0], operands[1], true);
    if (!accept_) return comparer_.deliver(comparer_.compare(results), results);
    require_acceptable(results.after);
    if (results.before) {
      require_replaceable(operands[0], operands[1]);
      require_nothing_lost(*results.before, results.after);
      comparer_.deliver(diff(*results.before, results.after), results);
    }
    detail::replace_file(operands[0],
                         detail::to_baseline(results.after, [&](const Benchmark& benchmark) {
                           return rule_for(benchmark).time->is_set();
                         }));
    print_message("accepted",
                  fmt::format("{} now holds {}.", operands[0],
                              detail::count_of(std::ssize(results.after.benchmarks), "benchmark")));
    return Exit::fine;
  }

 private:
  Rule rule_for(const Benchmark& benchmark) const {
    return detail::rule_for(comparer_.config(), benchmark);
  }

  /// A baseline without figures would make later gates fail, or worse, pass.
  void require_acceptable(const Result& result) const {
    if (result.shard && result.shard->count > 1) {
      throw Error(
          "the new result is one shard. Merge them all first, or the baseline would lose the "
          "rest.");
    }
    if (std::ranges::count(result.benchmarks, Status::ok, &Benchmark::status) == 0) {
      throw Error("the new result has no figures to accept.");
    }
    for (const Finding::Kind kind :
         {Finding::Kind::failed, Finding::Kind::unstable, Finding::Kind::incomplete}) {
      for (const BenchmarkDiff& benchmark : check(result, result, comparer_.config()).benchmarks) {
        const auto finding = std::ranges::find(benchmark.findings, kind, &Finding::kind);
        if (finding == benchmark.findings.end() || finding->allowed) continue;
        throw Error(fmt::format("{} cannot be accepted. {} (--allow {} lets this pass.)",
                                benchmark.name, finding->message, detail::kind_name(kind)));
      }
    }
  }

  /// As when the new result was only timed by mistake.
  void require_nothing_lost(const Result& before, const Result& after) const {
    for (const detail::Pair& pair : detail::pair_up(before, after)) {
      const Rule rule = rule_for(pair.latest());
      if (!pair.is_measured() ||
          std::ranges::count(rule.allow, Finding::Kind::nothing_to_compare) != 0) {
        continue;
      }
      std::string lost = pair.before->time && !pair.after->time ? "times" : "";
      if (pair.before->counts && !rule.time->is_set()) lost.clear();
      for (const auto& [event, limit] : rule.events) {
        if (pair.is_counted() && pair.before->counts->profile.find_event(event) &&
            !pair.after->counts->profile.find_event(event)) {
          lost = "counts of " + event;
        }
      }
      if (pair.before->counts && !pair.after->counts) lost = "counts";
      if (lost.empty()) continue;
      throw Error(fmt::format(
          "{} cannot be accepted: the baseline would lose its {}, which the new result lacks. "
          "(--allow nothing_to_compare lets this pass.)",
          pair.name(), lost));
    }
  }

  static void require_replaceable(const std::string& old_file, const std::string& new_file) {
    if (std::filesystem::equivalent(old_file, new_file)) {
      throw UsageError("--accept would replace NEW itself. Name the baseline file as OLD.");
    }
    if (!detail::contains(detail::read_if_present(old_file), "\"tallygrind\"")) {
      throw Error(fmt::format(
          "{} is a profile, not a baseline, so --accept will not replace it. Name another file.",
          old_file));
    }
  }

  Comparer comparer_;
  TwoResults results_;
  bool accept_ = false;
};

}  // namespace

std::unique_ptr<Subcommand> check_command() { return std::make_unique<Check>(); }

}  // namespace tallygrind::cli
