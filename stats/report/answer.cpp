#include "stats/report/answer.hpp"

#include <algorithm>
#include <cmath>

#include "stats/compare/blame_text.hpp"
#include "stats/compare/cycle_reasons.hpp"
#include "stats/gate/rules.hpp"
#include "stats/report/accepting_lines.hpp"
#include "stats/report/causes_section.hpp"
#include "stats/report/verdict_line.hpp"
#include "stats/report/wording.hpp"
#include "stats/result/conditions.hpp"
#include "stats/text/printable.hpp"
#include "stats/text/words.hpp"

namespace tallygrind::detail {
namespace {

bool is_notable(const BenchmarkDiff& diff) {
  const auto moved = [](const EventChange& event) {
    return event.all.delta != 0 || event.denoised.delta != 0;
  };
  return diff.verdict != Verdict::unchanged || !diff.rows.empty() || !diff.findings.empty() ||
         !diff.notes.empty() || !diff.row_notes.empty() ||
         std::ranges::any_of(diff.events, moved) ||
         (diff.time && diff.time->verdict != Verdict::unchanged);
}

std::vector<std::string> revision_lines(const Comparison& comparison) {
  const auto line = [](std::string_view side, const Comparison::Revision& revision) {
    const auto& commit = revision.commit;
    if (!commit) return fmt::format("{}: {}", side, revision.name);
    return fmt::format("{}: {}{} {}", side,
                       commit->id.starts_with(revision.name) ? "" : revision.name + ", at ",
                       commit->id.substr(0, 10), abbreviate(commit->subject, 72));
  };
  const auto& revisions = comparison.revisions;
  if (!revisions) return {};
  return {line("Old", revisions->first), line("New", revisions->second)};
}

std::vector<std::string> condition_lines(const Comparison& comparison) {
  // Cases can each differ in their own way, and must not crowd out another kind of difference.
  constexpr std::size_t most_of_a_kind = 3;
  std::map<std::string_view, std::size_t> seen;
  std::vector<std::string> lines;
  for (const Comparison::Condition& condition : comparison.conditions) {
    if (++seen[condition.key] <= most_of_a_kind) {
      lines.push_back(fmt::format("The sides differ in {}: \"{}\" against \"{}\".",
                                  label_of(condition), condition.before, condition.after));
    }
  }
  if (!lines.empty()) lines.back() += " So a change may not come from the code.";
  return lines;
}

/// Sentences about benchmarks. One that holds for several is said once.
class Remarks {
 public:
  struct Remark {
    std::string lead;
    std::string text;
    std::string first_name;
    std::int64_t others = 0;

    std::string line() const {
      if (first_name.empty()) return lead + text;
      return fmt::format("{}{}{}: {}", lead, abbreviate(first_name, 120),
                         others == 0 ? "" : fmt::format(" and {} more", grouped(others)), text);
    }
  };

  void add(const std::string& lead, const std::string& name, const std::string& text) {
    const auto [place, is_new] = places_.emplace(lead + text, all.size());
    if (is_new) {
      all.push_back({lead, text, name});
    } else {
      ++all[place->second].others;
    }
  }

  std::vector<Remark> all;

 private:
  std::map<std::string, std::size_t> places_;
};

class Answerer {
 public:
  Answerer(const Comparison& comparison, const Room& room)
      : comparison_(comparison),
        room_(room),
        diffs_(notable_first(comparison)),
        causes_(comparison) {}

  Answer run(const std::string& source_url) && {
    Document& document = answer_.document;
    document.blocks.emplace_back(verdict_of(comparison_));
    causes_.add_causes(document, room_.causes, room_.quoted_lines, source_url);
    if (room_.causes != 0) leave_out(comparison_.causes.size(), room_.causes, "cause");
    if (!comparison_.gated && room_.rows != 0) add_rows();
    add_findings();
    add_notes();
    const bool is_quiet = comparison_.gated && comparison_.passed() && comparison_.causes.empty();
    if (std::string rest = causes_.unexplained(); !rest.empty() && !is_quiet) {
      lines_.push_back(std::move(rest));
    }
    append(lines_, revision_lines(comparison_));
    if (!left_out_.empty()) {
      answer_.is_whole = false;
      lines_.push_back(fmt::format("That leaves out {}. --details has all, with the tables.",
                                   join(left_out_, ", ")));
    }
    add_remedies();
    return std::move(answer_);
  }

 private:
  void leave_out(std::size_t count, std::size_t shown, std::string_view what) {
    if (count > shown) {
      left_out_.push_back(count_of(static_cast<std::int64_t>(count - shown), what));
    }
  }

  void add_rows() {
    std::vector<const BenchmarkDiff*> listed = diffs_;
    leave_out(listed.size(), room_.rows, "benchmark");
    listed.resize(std::min(listed.size(), room_.rows));
    answer_.document.add_table(summary_table(listed, false));
  }

  /// Whether the causes tell of it, so that the blame would only distract.
  bool is_explained(const BenchmarkDiff& diff, const Finding& finding) const {
    return !comparison_.causes.empty() && diff.unexplained == 0 && finding.rise &&
           finding.rise->event.empty() && !diff.events.empty() && diff.events[0].judged().delta > 0;
  }

  void add_findings() {
    Remarks failures;
    Remarks explained;
    Remarks allowed;
    const auto add = [&](const Finding& finding, const std::string& name, bool has_cause) {
      std::string text = finding.message;
      if (has_cause && text.ends_with(finding.blame)) {
        text.resize(text.size() - finding.blame.size());
      }
      if (finding.allowed) {
        allowed.add("Allowed: ", name, text);
        return;
      }
      if (finding.kind != Finding::Kind::regression) {
        text += fmt::format(" (--allow {} lets this pass.)", kind_name(finding.kind));
      }
      (has_cause ? explained : failures).add("FAIL ", name, text);
    };
    for (const Finding& finding : comparison_.findings) add(finding, "", false);
    for (const BenchmarkDiff* diff : diffs_) {
      for (const Finding& finding : diff->findings) {
        const bool has_cause = is_explained(*diff, finding);
        add(finding, diff->name, has_cause);
        if (!has_cause) answer_.said.insert(diff->name + finding.blame);
      }
    }
    const std::size_t count = failures.all.size() + explained.all.size() + allowed.all.size();
    explained.all.resize(std::min(explained.all.size(), room_.explained));
    std::size_t shown = 0;
    for (const Remarks* remarks : {&failures, &explained, &allowed}) {
      for (const Remarks::Remark& remark : remarks->all) {
        if (shown == room_.findings) break;
        lines_.push_back(remark.line());
        ++shown;
      }
    }
    leave_out(count, shown, "finding");
  }

  std::vector<std::string> layout_lines() const {
    std::vector<Cause::Price> amounts;
    for (const BenchmarkDiff* diff : diffs_) {
      const double layout = diff->events.empty() ? 0 : diff->events[0].layout_delta;
      if (layout != 0) amounts.push_back({diff->name, layout});
    }
    if (amounts.empty() || room_.has_tables) return {};
    return {fmt::format("What comes only from where things lie in memory is not judged: {}.",
                        causes_.listed(amounts))};
  }

  void add_notes() {
    std::vector<std::string> notes = condition_lines(comparison_);
    append(notes, comparison_.notes);
    const bool is_alone = comparison_.benchmarks.size() == 1;
    Remarks remarks;
    for (const BenchmarkDiff* diff : diffs_) {
      // The verdict has it then.
      if (is_alone && cycles_disagree(*diff)) answer_.said.insert(note_on_cycles(*diff));
      for (const std::string& note : diff->notes) {
        if (!answer_.said.contains(note)) remarks.add("", is_alone ? "" : diff->name, note);
      }
    }
    for (const Remarks::Remark& remark : remarks.all) {
      if (room_.has_tables && remark.others == 0) continue;
      notes.push_back(remark.line());
      answer_.said.insert(remark.text);
    }
    append(notes, changes_of_growth(sweeps_of(comparison_)));
    append(notes, layout_lines());
    for (const BenchmarkDiff* diff : diffs_) add_caveat(notes, diff->latest.scope);
    leave_out(notes.size(), room_.notes, "note");
    notes.resize(std::min(notes.size(), room_.notes));
    append(lines_, notes);
  }

  void add_remedies() {
    const auto fails_as = [&](Finding::Kind kind) {
      return std::ranges::any_of(diffs_, [&](const BenchmarkDiff* diff) {
        return std::ranges::any_of(diff->findings, [&](const Finding& finding) {
          return finding.kind == kind && !finding.allowed;
        });
      });
    };
    const bool has_added = fails_as(Finding::Kind::added);
    const bool has_missing = fails_as(Finding::Kind::missing);
    if (has_added && has_missing) {
      lines_.emplace_back("If a benchmark was renamed, pair the two with --rename OLD=NEW.");
    }
    if (!comparison_.revisions && (has_added || has_missing)) {
      lines_.emplace_back("If that is meant, update the baseline file with --accept.");
    }
    auto [accepting, is_loose] = accepting_lines(comparison_, room_.accepting_lines);
    if (accepting.size() > room_.accepting_lines) {
      lines_.emplace_back("If that is meant, --details has the lines that would accept it.");
      accepting.clear();
      answer_.is_whole = false;
    } else if (!accepting.empty()) {
      lines_.push_back(fmt::format(
          "If that is meant, say so in the message of a new commit, which may be empty{}:",
          is_loose ? " (--details has tighter bounds)" : ""));
      answer_.is_whole = answer_.is_whole && !is_loose;
    }
    answer_.document.add_lines(std::move(lines_));
    if (!accepting.empty()) {
      answer_.document.blocks.emplace_back(Document::Verbatim{std::move(accepting)});
    }
  }

  const Comparison& comparison_;
  const Room& room_;
  std::vector<const BenchmarkDiff*> diffs_;
  CauseWriter causes_;
  Answer answer_;
  std::vector<std::string> lines_;
  std::vector<std::string> left_out_;
};

}  // namespace

std::vector<const BenchmarkDiff*> notable_first(const Comparison& comparison) {
  std::vector<const BenchmarkDiff*> notable;
  for (const BenchmarkDiff& diff : comparison.benchmarks) {
    if (is_notable(diff) || comparison.benchmarks.size() == 1) notable.push_back(&diff);
  }
  std::ranges::stable_sort(notable, {}, [](const BenchmarkDiff* diff) {
    double size = diff->time ? diff->time->estimate : 0;
    if (!diff->events.empty()) {
      size =
          diff->events[0].judged().delta / std::max(std::abs(diff->events[0].denoised.before), 1.0);
    }
    return std::tuple(diff->passed(), diff->verdict != Verdict::failed, -std::abs(size));
  });
  return notable;
}

Table summary_table(const std::vector<const BenchmarkDiff*>& diffs, bool is_gated) {
  Table table{{{"Verdict", Table::Align::left},
               {"Old"},
               {"New"},
               {"Change"},
               {""},
               {"Of it layout"},
               {"Time"},
               {"Benchmark", Table::Align::name},
               {"Mostly through", Table::Align::name}}};
  for (const BenchmarkDiff* diff : diffs) {
    std::vector<std::string>& cells = table.rows.emplace_back(table.columns.size());
    cells[0] = shown_verdict(*diff, is_gated);
    cells[7] = diff->name;
    if (!diff->blame.empty()) cells[8] = blamed_place(diff->blame[0]);
    table.tones.push_back(tone_of(diff->verdict));
    if (!diff->events.empty()) {
      const Change& change = diff->events[0].denoised;
      std::ranges::copy(std::vector{amount(change.before), amount(change.after),
                                    signed_amount(change.delta), relative_change(change)},
                        cells.begin() + 1);
      const double layout = diff->events[0].layout_delta;
      if (layout != 0) cells[5] = signed_amount(layout);
    }
    if (const auto& time = diff->time) {
      const bool is_clear =
          time->verdict == Verdict::regressed || time->verdict == Verdict::improved;
      cells[6] = is_clear ? signed_percent(time->estimate) : time_verdict(*time);
    }
  }
  table.drop_empty_columns();
  return table;
}

Answer answer_of(const Comparison& comparison, const Room& room, const std::string& source_url) {
  return Answerer(comparison, room).run(source_url);
}

Document answer_without_causes(const Comparison& comparison) {
  return answer_of(comparison, {.causes = 0, .has_tables = true}, "").document;
}

}  // namespace tallygrind::detail
