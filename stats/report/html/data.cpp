#include "stats/report/html/data.hpp"

#include <algorithm>
#include <array>

#include "stats/compare/suspects.hpp"
#include "stats/io/json_text.hpp"
#include "stats/profile/name_table.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/report/causes_json.hpp"
#include "stats/report/flame.hpp"
#include "stats/report/html/element.hpp"
#include "stats/report/listing.hpp"
#include "stats/report/time_section.hpp"
#include "stats/report/wording.hpp"
#include "stats/text/printable.hpp"
#include "stats/time/quantile.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::size_t most_samples = 400;

/// Long lists are flat, to keep the page small.
template <typename... Values>
void append(Json& list, const Values&... values) {
  (list.push_back(values), ...);
}

/// Many samples are thinned to as many quantiles, which keeps their shape.
Json distribution_json(const std::string& label, const Measurement& time, bool is_compared) {
  std::vector<double> samples = time.samples_ns();
  std::ranges::sort(samples);
  std::vector<double> kept(std::min(samples.size(), most_samples));
  for (std::size_t i = 0; i < kept.size(); ++i) {
    kept[i] = samples[i * (samples.size() - 1) / std::max<std::size_t>(kept.size() - 1, 1)];
  }
  return {{"label", label},
          {"count", samples.size()},
          {"medians", time.process_medians_ns()},
          // A comparison goes by the processes, however many samples each has.
          {"median", is_compared ? median(time.process_medians_ns()) : time.median_ns()},
          {"samples", kept}};
}

Json distributions_json(const Subject& subject) {
  const bool is_compared = subject.diff != nullptr;
  Json times = Json::array();
  const auto add_side = [&](const Benchmark* side, const std::string& label) {
    if (side == nullptr || !side->time) return;
    if (side->time->is_gpu_time()) {
      times.push_back(distribution_json(label + "GPU events", *side->time, is_compared));
    }
    times.push_back(distribution_json(label + "wall clock", side->time->wall(), is_compared));
  };
  if (is_compared) add_side(subject.pair.before, "old ");
  add_side(subject.pair.after, is_compared ? "new " : "");
  return times;
}

Document text_of(const Subject& subject, ReportOptions options) {
  Document document;
  std::vector<std::string> caveats;
  if (const auto& counts = subject.latest().counts) add_caveat(caveats, counts->scope);
  if (subject.diff != nullptr && subject.pair.is_measured()) {
    std::set<std::string> said;
    for (const Finding& finding : subject.diff->findings) {
      said.insert(subject.diff->name + finding.blame);
    }
    add_benchmark_details(document, *subject.diff, subject.view_of_rows, options, said);
    const DiffOptions& rows = subject.view_of_rows;
    // The page has its own heading, and a fuller table of functions.
    const bool repeats_functions =
        (rows.by == Grouping::function || rows.by == Grouping::inlined) &&
        !subject.diff->rows.empty();
    if (repeats_functions) document.blocks.erase(document.blocks.begin() + 2);
    document.blocks.erase(document.blocks.begin());
    document.add_lines(std::move(caveats));
    return document;
  }
  if (subject.diff != nullptr) {
    document.add_lines({fmt::format("Not compared: {}", subject.diff->reason)});
  }
  options.top = 0;
  add_benchmark(document, subject.latest(), options);
  document.add_lines(std::move(caveats));
  document.add_lines(subject.latest().info.warnings);
  return document;
}

/// A row of the table of benchmarks.
Json summary_json(const Subject& subject, const ReportOptions& options) {
  const Benchmark& latest = subject.latest();
  Json json{{"name", latest.info.name}, {"parameters", latest.info.parameters}};
  const BenchmarkDiff* const diff = subject.diff;
  if (diff == nullptr) {
    json["verdict"] = shown_status(latest);
    json["tone"] = tone_name(latest.status == Status::failed ? Tone::bad : Tone::plain);
    if (const auto& counts = latest.counts) {
      json["count"] = counts->per_iteration(options.event);
      json["unit"] = counts->describe(options.event).label;
    }
    if (latest.time) {
      json["time"] = latest.time->median_ns();
      json["minTime"] = latest.time->min_ns();
    }
    json["throughput"] = throughput(latest, options);
    if (const auto work =
            static_cast<double>(latest.info.bytes != 0 ? latest.info.bytes : latest.info.items);
        work != 0 && (latest.time || latest.counts)) {
      json["rate"] =
          latest.time ? work / latest.time->median_ns() : latest.counts->per_iteration() / work;
    }
    return json;
  }
  json["verdict"] = shown_verdict(*diff, subject.is_gated);
  json["tone"] = tone_name(tone_of(diff->verdict));
  json["fails"] = !diff->passed();
  if (!diff->events.empty()) {
    const Change& change = diff->events[0].denoised;
    json.update({{"oldCount", change.before}, {"count", change.after}, {"delta", change.delta}});
    if (change.before > 0) json["change"] = change.delta / change.before;
    json["unit"] = diff->events[0].description.label;
  } else if (latest.counts && subject.view.event.empty()) {
    json[subject.pair.after != nullptr ? "count" : "oldCount"] = latest.counts->per_iteration();
    json["unit"] = latest.counts->describe().label;
  }
  if (const auto& time = diff->time) {
    json["time"] = time->median_ns.after;
    json["timeVerdict"] = time_verdict(*time);
    if (time->obstacle.empty()) json["timeChange"] = time->estimate;
  }
  return json;
}

Json sweeps_json(const std::vector<Sweep>& sweeps) {
  Json list = Json::array();
  for (const Sweep& sweep : sweeps) {
    Json curves = Json::array();
    const auto add = [&](const char* label, const Sweep::Curve& curve) {
      curves.push_back({{"label", label}, {"costs", curve.costs}, {"fit", curve.fit.name()}});
    };
    if (sweep.before) add("old", *sweep.before);
    add(sweep.before ? "new" : "best fit", sweep.after);
    list.push_back({{"name", sweep.name},
                    {"parameter", sweep.parameter},
                    {"sizes", sweep.sizes},
                    {"changed", sweep.has_changed()},
                    {"curves", curves}});
  }
  return list;
}

Json blame_json(const Subject& subject) {
  Json list = Json::array();
  if (subject.diff == nullptr) return list;
  for (const Blame& blame : subject.diff->blame) {
    list.push_back({{"name", short_name(blame.name, SIZE_MAX)},
                    {"object", blame.object},
                    {"path", blame.file},
                    {"line", blame.line},
                    {"delta", blame.delta}});
  }
  return list;
}

/// All else of each benchmark, which the page parses only when that is opened.
class Details {
 public:
  Json of(const Subject& subject, const ReportOptions& options) {
    const Context& context = subject.latest().info.context;
    Json json{{"blocks", blocks_json(text_of(subject, options))},
              {"context",
               std::vector<std::pair<std::string, std::string>>(context.begin(), context.end())},
              {"times", distributions_json(subject)}};
    if (subject.diff != nullptr) {
      for (const Finding& finding : subject.diff->findings) {
        json["findings"].push_back((finding.allowed ? "Allowed: " : "FAIL ") + finding.message);
      }
    }
    if (const std::optional<Tally> functions = subject.functions()) {
      add_functions(json, subject, *functions);
      json["hasOldLines"] = functions->sides[0]->profile.files.size() > 1;
      json["listings"] = listings_json(subject, *functions);
      json["blame"] = blame_json(subject);
    }
    return json;
  }

  /// Names and source lines, to which the details refer by index.
  Json texts() && { return std::move(texts_).release(); }

 private:
  void add_functions(Json& json, const Subject& subject, const Tally& functions) {
    const Sides& sides = functions.sides;
    json["unit"] = sides[1]->describe(subject.view.event).label;
    json["hasCalls"] = functions.counts_calls;
    json["isKernel"] = sides[1]->scope == Scope::device_code;
    json["isComparison"] = subject.is_compared();
    json["hasOldCallCosts"] = has_call_costs(sides[0]->profile);
    const std::vector<BothSides<Cost>> inclusive = inclusive_costs(functions, subject.view.event);
    Suspects suspects(functions, subject.view.event);
    Json& own = json["own"] = Json::array();
    Json& rows = json["functions"] = Json::array();
    for (std::uint32_t i = 0; i < functions.entries.size(); ++i) {
      const Tally::Entry& entry = functions.entries[i];
      if (suspects.is_own(i)) own.push_back(i);
      const auto [known, is_new] = names_.try_emplace(frame_label(entry));
      if (is_new) {
        known->second = {texts_.intern(short_name(known->first, SIZE_MAX)),
                         texts_.intern(short_name(known->first, 80))};
      }
      append(rows, known->second[0], known->second[1], texts_.intern(entry.object));
      for (const BothSides<Cost>& figure : {entry.cost, inclusive[i], entry.calls}) {
        const Change change = per_iteration(figure, sides);
        append(rows, change.before, change.after);
      }
    }
    Json& calls = json["calls"] = Json::array();
    for (const Tally::Edge& edge : functions.edges) {
      // Within recursion, each level counts the levels below it again.
      const BothSides<Cost>& most = inclusive[edge.callee];
      const Change change =
          per_iteration({std::min(edge.cost[0], most[0]), std::min(edge.cost[1], most[1])}, sides);
      append(calls, edge.caller, edge.callee, change.before, change.after);
    }
    Json& frames = json["frames"] = Json::array();
    for (const Frame& frame : flame_frames(functions, 2e-4)) {
      append(frames, frame.entry == no_index ? -1 : std::int64_t{frame.entry}, frame.depth,
             frame.self[0] / static_cast<double>(sides[0]->number),
             frame.self[1] / static_cast<double>(sides[1]->number));
    }
  }

  Json listings_json(const Subject& subject, const Tally& functions) {
    Lister lister(functions, subject.view.event, subject.latest().info.stmt, sources_);
    Json listings = Json::array();
    for (std::uint32_t entry = 0; entry < functions.entries.size(); ++entry) {
      for (const Listing& listing : lister.list(entry)) {
        Json& json = listings.emplace_back(Json::array({entry, texts_.intern(listing.name)}));
        for (const auto& [number, text, self, with_calls, is_edited] : listing.lines) {
          append(json, number, texts_.intern(text), self.before, self.after, with_calls.before,
                 with_calls.after, is_edited ? 1 : 0);
        }
      }
    }
    return listings;
  }

  NameTable texts_;
  /// For each function, its whole name and its short one among the texts.
  std::map<std::string, std::array<std::uint32_t, 2>> names_;
  SourceFiles sources_;
};

}  // namespace

std::string data_elements(const Document& top, const Comparison& comparison,
                          const std::vector<Subject>& subjects, const std::vector<Sweep>& sweeps,
                          const ReportOptions& options) {
  Json rows = Json::array();
  for (const Subject& subject : subjects) rows.push_back(summary_json(subject, options));
  Json others = Json::array();
  for (const Edit& edit : comparison.other_edits) {
    others.push_back(edit_json(edit, Surroundings::included));
  }
  std::string elements =
      data_element("summary", {{"blocks", blocks_json(top)},
                               {"isComparison", !subjects.empty() && subjects[0].diff != nullptr},
                               {"pivot", Json::array({options.rows, options.columns})},
                               {"causes", causes_json(comparison.causes, Surroundings::included)},
                               {"otherEdits", others},
                               {"sweeps", sweeps_json(sweeps)},
                               {"benchmarks", rows}});
  Details details;
  for (std::size_t i = 0; i < subjects.size(); ++i) {
    elements += data_element(fmt::format("details-{}", i), details.of(subjects[i], options));
  }
  return elements + data_element("texts", std::move(details).texts());
}

}  // namespace tallygrind::detail
