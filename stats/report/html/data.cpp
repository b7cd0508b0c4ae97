#include "stats/report/html/data.hpp"

#include <algorithm>
#include <array>

#include "stats/profile/rewrite.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/report/flame.hpp"
#include "stats/report/time_section.hpp"
#include "stats/report/wording.hpp"
#include "stats/result/json.hpp"
#include "stats/sass/events.hpp"
#include "stats/time/quantile.hpp"

namespace tallygrind::detail {
namespace {

constexpr auto one_line = JsonWriter::Layout::one_line;
constexpr std::size_t most_samples = 400;
constexpr std::uint32_t lines_of_context = 2;

const char* tone_name(Tone tone) {
  return std::array{"", "", "good", "bad"}.at(static_cast<std::size_t>(tone));
}

void write_block(JsonWriter& json, const Document::Title& title) {
  json.field("title", title.text).field("tone", tone_name(title.tone));
}
void write_block(JsonWriter& json, const Document::Heading& heading) {
  json.field("heading", heading.name);
}
void write_block(JsonWriter& json, const Document::Verbatim& block) {
  json.field("code", block.lines);
}
void write_block(JsonWriter& json, const Document::Lines& block) {
  json.field("lines", block.lines);
}
void write_block(JsonWriter& json, const Table& table) {
  json.key("columns").begin_array(one_line);
  for (const Table::Column& column : table.columns) {
    json.value(std::vector<std::string>{
        column.heading,
        std::array{"", "number", "name"}.at(static_cast<std::size_t>(column.align))});
  }
  json.end().field("rows", table.rows);
}

void write_pair(JsonWriter& json, const Change& change) {
  json.value(change.before).value(change.after);
}

/// Many samples are thinned to as many quantiles, which keeps their shape.
void write_distribution(JsonWriter& json, const std::string& label, const Measurement& time,
                        bool is_compared) {
  std::vector<double> samples = time.samples_ns();
  std::ranges::sort(samples);
  json.begin_object(one_line).field("label", label).field("count", samples.size());
  json.field("medians", time.process_medians_ns());
  // A comparison goes by the processes, however many samples each has.
  json.field("median", is_compared ? median(time.process_medians_ns()) : time.median_ns());
  json.key("samples").begin_array(one_line);
  const std::size_t kept = std::min(samples.size(), most_samples);
  for (std::size_t i = 0; i < kept; ++i) {
    json.value(samples[i * (samples.size() - 1) / std::max<std::size_t>(kept - 1, 1)]);
  }
  json.end().end();
}

void write_distributions(JsonWriter& json, const Subject& subject) {
  json.key("times").begin_array(one_line);
  const auto write_side = [&](const Benchmark* side, const std::string& label) {
    if (side == nullptr || !side->time) return;
    write_distribution(json, label + (side->time->is_gpu_time() ? "GPU events" : "wall clock"),
                       *side->time, subject.diff != nullptr);
    if (side->time->is_gpu_time()) {
      write_distribution(json, label + "wall clock", side->time->wall(), subject.diff != nullptr);
    }
  };
  if (subject.diff != nullptr) write_side(subject.pair.before, "old ");
  write_side(subject.pair.after, subject.diff != nullptr ? "new " : "");
  json.end();
}

Document text_of(const Subject& subject, ReportOptions options) {
  Document document;
  if (subject.diff != nullptr && subject.pair.is_measured()) {
    add_benchmark_details(document, *subject.diff, subject.view_of_rows, options);
    const DiffOptions& rows = subject.view_of_rows;
    // The page has its own heading, and a fuller table of functions.
    const bool repeats_functions = rows.by == Grouping::function && !subject.diff->rows.empty();
    if (repeats_functions) document.blocks.erase(document.blocks.begin() + 2);
    document.blocks.erase(document.blocks.begin());
    if (sass::is_kernel(*subject.diff)) document.add_lines({sass::caveat});
    return document;
  }
  if (subject.diff != nullptr) {
    document.add_lines({fmt::format("Not compared: {}", subject.diff->reason)});
  }
  options.top = 0;
  add_benchmark(document, subject.latest(), options);
  if (sass::is_kernel(subject.latest().counts)) document.add_lines({sass::caveat});
  document.add_lines(subject.latest().info.warnings);
  return document;
}

/// Of each entry. A side without calls has only its self cost.
std::vector<BothSides<Cost>> inclusive_costs(const Subject& subject, const Tally& functions) {
  std::vector<BothSides<Cost>> costs;
  costs.reserve(functions.entries.size());
  for (const Tally::Entry& entry : functions.entries) costs.push_back(entry.cost);
  if (!functions.counts_calls) return costs;
  DiffOptions view = subject.view;
  view.inclusive = true;
  std::map<std::pair<std::string, std::string>, BothSides<Cost>> by_name;
  for (const Tally::Entry& entry : tally(functions.sides, view).entries) {
    by_name[{entry.name, standard_object(entry.object)}] = entry.cost;
  }
  for (std::size_t i = 0; i < costs.size(); ++i) {
    const Tally::Entry& entry = functions.entries[i];
    const auto found = by_name.find({entry.name, standard_object(entry.object)});
    if (found != by_name.end()) costs[i] = found->second;
  }
  return costs;
}

}  // namespace

void write_blocks(JsonWriter& json, const Document& document) {
  json.key("blocks").begin_array(one_line);
  for (const Document::Block& block : document.blocks) {
    json.begin_object(one_line);
    std::visit([&](const auto& content) { write_block(json, content); }, block);
    json.end();
  }
  json.end();
}

PageData::PageData(ReportOptions options) : options_(std::move(options)) {}

void PageData::write_summary(JsonWriter& json, const Subject& subject) const {
  const Benchmark& latest = subject.latest();
  json.begin_object(one_line)
      .field("name", latest.info.name)
      .key("parameters")
      .begin_array(one_line);
  for (const auto& [name, value] : latest.info.parameters) json.value(std::vector{name, value});
  json.end();
  const BenchmarkDiff* const diff = subject.diff;
  if (diff == nullptr) {
    const bool is_unstable = latest.counts && !latest.counts->stable();
    json.field("verdict", is_unstable ? "unstable" : status_name(latest.status));
    json.field("tone", tone_name(latest.status == Status::failed ? Tone::bad : Tone::plain));
    if (const auto& counts = latest.counts) {
      json.field("count", counts->per_iteration(options_.event));
      json.field("unit", event_label(options_.event.empty() ? counts->profile.events.at(0)
                                                            : options_.event));
    }
    if (latest.time) {
      json.field("time", latest.time->median_ns()).field("minTime", latest.time->min_ns());
    }
    json.field("throughput", throughput(latest, options_)).end();
    return;
  }
  json.field("verdict", to_string(diff->verdict)).field("tone", tone_name(tone_of(diff->verdict)));
  json.field("fails", !diff->passed());
  if (!diff->events.empty()) {
    const Change& change = diff->events[0].denoised;
    json.field("oldCount", change.before).field("count", change.after).field("delta", change.delta);
    if (change.before > 0) json.field("change", change.delta / change.before);
    json.field("unit", event_label(diff->events[0].event));
  } else if (latest.counts && subject.view.event.empty()) {
    json.field(subject.pair.after != nullptr ? "count" : "oldCount",
               latest.counts->per_iteration());
    json.field("unit", event_label(latest.counts->profile.events.at(0)));
  }
  if (const auto& time = diff->time) {
    json.field("time", time->median_ns.after).field("timeVerdict", time_verdict(*time));
    if (time->obstacle.empty()) json.field("timeChange", time->estimate);
  }
  json.end();
}

void PageData::write_functions(JsonWriter& json, const Subject& subject, const Tally& functions) {
  const Sides& sides = functions.sides;
  const std::string& event = subject.view.event;
  json.field("unit", event_label(event.empty() ? sides[1]->profile.events.at(0) : event));
  json.field("hasCalls", functions.counts_calls)
      .field("isKernel", sass::is_kernel(subject.latest().counts));
  json.field("isComparison", subject.is_compared());
  json.field("hasOldCallCosts", has_call_costs(sides[0]->profile));
  const std::vector<BothSides<Cost>> inclusive = inclusive_costs(subject, functions);
  json.key("functions").begin_array(one_line);
  for (std::size_t i = 0; i < functions.entries.size(); ++i) {
    const Tally::Entry& entry = functions.entries[i];
    const auto [known, is_new] = names_.try_emplace(frame_label(entry));
    if (is_new) {
      known->second = {texts_.intern(short_name(known->first, SIZE_MAX)),
                       texts_.intern(short_name(known->first, 80))};
    }
    json.value(known->second[0]).value(known->second[1]).value(texts_.intern(entry.object));
    for (const BothSides<Cost>& figure : {entry.cost, inclusive[i], entry.calls}) {
      write_pair(json, per_iteration(figure, sides));
    }
  }
  json.end().key("calls").begin_array(one_line);
  for (const Tally::Edge& edge : functions.edges) {
    // Within recursion, each level counts the levels below it again.
    BothSides<Cost> cost = edge.cost;
    for (const std::size_t side : {0U, 1U}) {
      cost[side] = std::min(cost[side], inclusive[edge.callee][side]);
    }
    write_pair(json.value(edge.caller).value(edge.callee), per_iteration(cost, sides));
  }
  json.end().key("frames").begin_array(one_line);
  for (const Frame& frame : flame_frames(functions, 2e-4)) {
    json.value(frame.entry == no_index ? -1 : std::int64_t{frame.entry}).value(frame.depth);
    for (const std::size_t side : {0U, 1U}) {
      json.value(frame.self[side] / static_cast<double>(sides[side]->number));
    }
  }
  json.end();
}

void PageData::write_listings(JsonWriter& json, const Subject& subject, const Tally& functions) {
  const Info& info = subject.latest().info;
  json.field("hasOldLines", functions.sides[0]->profile.files.size() > 1)
      .key("listings")
      .begin_array(one_line);
  for (const Listing& listing : listings_of(functions, subject.view.event)) {
    if (sources_.find(listing.path, 1, info) == nullptr) continue;
    json.begin_array(one_line).value(listing.entry).value(texts_.intern(listing.name));
    std::uint32_t next = 1;
    for (const auto& [costly, ignored] : listing.lines) {
      if (sources_.find(listing.path, costly, info) == nullptr) continue;
      for (next = std::max(next, costly - std::min(costly, lines_of_context));
           next <= costly + lines_of_context; ++next) {
        const std::string* const text = sources_.find(listing.path, next, info);
        if (text == nullptr) break;
        const auto costs = listing.lines.find(next);
        json.value(next).value(texts_.intern(*text));
        write_pair(json, costs == listing.lines.end()
                             ? Change()
                             : per_iteration(costs->second, functions.sides));
      }
    }
    json.end();
  }
  json.end();
}

std::string PageData::details(const Subject& subject) {
  JsonWriter json;
  write_blocks(json.begin_object(one_line), text_of(subject, options_));
  json.key("context").begin_array(one_line);
  for (const auto& [key, value] : subject.latest().info.context) {
    json.value(std::vector{key, value});
  }
  json.end();
  write_distributions(json, subject);
  if (const std::optional<Tally> functions = subject.functions()) {
    write_functions(json, subject, *functions);
    write_listings(json, subject, *functions);
  }
  return std::move(json.end()).finish();
}

std::string PageData::texts() const {
  JsonWriter json;
  json.begin_array(one_line);
  for (std::uint32_t i = 0; i < texts_.size(); ++i) json.value(texts_[i]);
  return std::move(json.end()).finish();
}

}  // namespace tallygrind::detail
