#include <algorithm>
#include <set>

#include "stats/counts/events.hpp"
#include "stats/counts/scopes.hpp"
#include "stats/profile/checked_sum.hpp"
#include "stats/profile/symbols.hpp"
#include "stats/result/json.hpp"
#include "stats/result/json_profile.hpp"
#include "stats/result/json_routines.hpp"
#include "stats/result/upgrade.hpp"
#include "stats/text/printable.hpp"

namespace tallygrind::detail {
namespace {

constexpr std::size_t max_bytes = std::size_t{1} << 30U;

/// Not damage, so it is reported in its own words.
struct WrongKind : Error {
  using Error::Error;
};

void check_kind(const JsonValue& top, bool complete) {
  const JsonValue* const format = top.is_object() ? top.find("format") : nullptr;
  if (format != nullptr && format->text() == "tallygrind-comparison") {
    throw WrongKind("is a comparison, not a result. Results come from count, time, run and exec.");
  }
  if (format == nullptr ? complete : format->text() != "tallygrind") {
    throw WrongKind("is JSON but not a tallygrind result: it lacks \"format\": \"tallygrind\".");
  }
  if (format == nullptr || (!complete && top.find("version") == nullptr)) return;
  if (const auto version = top.at("version").integer(1, max_cost); version > result_version) {
    throw WrongKind(
        fmt::format("has format version {}, from a newer tallygrind; this one reads up to version "
                    "{}. Upgrade tallygrind.",
                    version, result_version));
  }
}

int read_ordinal(const JsonValue& json) { return static_cast<int>(json.integer(1, INT32_MAX)); }

Context read_context(const JsonValue& owner) {
  Context context;
  if (const JsonValue* json = owner.find("context")) {
    for (const JsonValue& entry : json->members()) {
      if (!entry.text().empty()) context[entry.key()] = entry.text();
    }
  }
  return context;
}

/// A file may give only the sum of its baseline, which is then all the loop's.
Profile baseline_of(Cost cost, const Profile& profile) {
  const auto loop = std::ranges::find(profile.functions, loop_function, &Profile::Function::name);
  Profile baseline{.events = profile.events, .objects = {""}, .files = {""}};
  if (loop != profile.functions.end() && loop->object != 0) {
    baseline.objects.push_back(profile.objects[loop->object]);
  }
  baseline.functions.push_back({.name = std::string(loop_function),
                                .object = static_cast<std::uint32_t>(baseline.objects.size() - 1),
                                .self = {cost},
                                .inclusive = {cost}});
  return baseline;
}

void require_equal(const JsonValue& json, std::string_view key, Cost actual) {
  const JsonValue* const stated = json.find(key);
  if (stated == nullptr || read_cost(*stated) == actual) return;
  throw Error(
      fmt::format("\"{}\" is {}, but the functions add up to {}", key, read_cost(*stated), actual));
}

std::string text_or_empty(const JsonValue& json, std::string_view key) {
  const JsonValue* const value = json.find(key);
  return value == nullptr ? "" : value->text();
}

template <typename Owner>
void read_warnings(const JsonValue& json, Owner& owner) {
  if (const JsonValue* warnings = json.find("warnings")) owner.warnings = warnings->texts();
  const JsonValue* const codes = json.find("warning_codes");
  for (std::size_t i = 0; i < owner.warnings.size(); ++i) {
    WarningCode code = code_of_uncoded(owner.warnings[i]);
    if (codes != nullptr && i < codes->items().size()) {
      // One from a later release wraps round to the first, which is "other".
      const auto* const name = std::ranges::find(warning_code_names, codes->items()[i].text());
      code = static_cast<WarningCode>((name - warning_code_names.begin()) %
                                      std::ssize(warning_code_names));
    }
    if (code != WarningCode::other) owner.warning_codes[owner.warnings[i]] = code;
  }
}

Event read_event(const JsonValue& json) {
  Event event{json.at("name").text(), json.at("label").text(), text_or_empty(json, "unit"),
              json.at("better").text() == "higher"};
  if (const JsonValue* limit = json.find("limit_percent")) {
    event.default_limit.percent = limit->number();
  }
  if (const JsonValue* limit = json.find("limit_absolute")) {
    event.default_limit.absolute = limit->number();
  }
  return event;
}

void read_nature(const JsonValue& json, CallgrindStats& stats) {
  const auto* const scope = std::ranges::find(scopes, json.at("scope").text(), &ScopeWords::key);
  if (scope == scopes.end()) throw Error("\"scope\" is not one that this release knows");
  stats.scope = static_cast<Scope>(scope - scopes.begin());
  stats.complete = json.at("complete").boolean();
  for (const JsonValue& item : json.at("event_descriptions").items()) {
    Event event = read_event(item);
    if (event != usual_description(event.name, stats)) stats.own_events.push_back(std::move(event));
  }
}

CallgrindStats read_counts(const JsonValue& json, std::int64_t number) {
  CallgrindStats stats{.number = number, .profile = read_json_profile(json)};
  if (const JsonValue* baseline = json.find("baseline_profile")) {
    stats.baseline_profile = read_json_profile(*baseline);
    if (stats.baseline_profile.events != stats.profile.events) {
      throw Error("the baseline has other \"events\"");
    }
  } else if (const JsonValue* sum = json.find("baseline"); sum != nullptr && read_cost(*sum) != 0) {
    stats.baseline_profile = baseline_of(read_cost(*sum), stats.profile);
  }
  require_equal(json, "total", stats.profile.total()[0]);
  require_equal(json, "baseline", stats.baseline_profile.total()[0]);
  if (json.find("scope") != nullptr) read_nature(json, stats);
  if (const JsonValue* noise = json.find("noise")) stats.noise = noise->texts();
  if (const JsonValue* repeats = json.find("repeats")) stats.repeats = repeats->integers();
  if (const JsonValue* varying = json.find("varying")) {
    for (const JsonValue& function : varying->items()) {
      stats.varying.push_back({function.at("name").text(), function.at("object").text(),
                               read_cost(function.at("lowest")),
                               read_cost(function.at("highest"))});
    }
  }
  if (const JsonValue* parts = json.find("parts")) {
    for (const JsonValue& part : parts->items()) {
      stats.parts.push_back({read_ordinal(part.at("process")), read_ordinal(part.at("thread")),
                             part.at("command").text(), read_cost(part.at("total"))});
    }
  }
  if (const JsonValue* routines = json.find("routines")) stats.routines = read_routines(*routines);
  if (const JsonValue* reads = json.find("reads_clock")) {
    stats.chance.reads_clock = reads->boolean();
  }
  if (const JsonValue* draws = json.find("draws_randomness")) {
    stats.chance.draws_randomness = draws->boolean();
  }
  if (const JsonValue* frames = json.find("python_frames")) {
    stats.python_frames = {std::make_shared<CallgrindStats>(read_counts(*frames, number))};
  }
  if (const JsonValue* stable = json.find("stable");
      stable != nullptr && !stable->boolean() && stats.stable()) {
    stats.varying.push_back({.name = "(not recorded)", .highest = max_cost});
  }
  return stats;
}

std::vector<double> read_samples(const JsonValue& json) {
  std::vector<double> samples = json.at("samples_ns").numbers();
  if (samples.empty()) samples = {json.at("median_ns").number()};
  if (std::ranges::min(samples) < 0 || std::ranges::max(samples) > 1e18) {
    throw Error("\"samples_ns\" must be from 0 to 1e18");
  }
  return samples;
}

Measurement read_time(const JsonValue& json, std::int64_t number) {
  const std::vector<double> samples = read_samples(json);
  std::vector<double> wall;
  if (const JsonValue* paired = json.find("wall")) wall = read_samples(*paired);
  if (!wall.empty() && wall.size() != samples.size()) {
    throw Error("\"wall\" must have a sample for each of \"samples_ns\"");
  }
  const JsonValue* const processes = json.find("processes");
  if (processes == nullptr) return {.processes = {{number, samples, wall}}};
  Measurement time;
  std::ptrdiff_t next = 0;
  for (const JsonValue& process : processes->items()) {
    const auto size = process.at("samples").integer(1, std::ssize(samples) - next);
    const auto share_of = [&](const std::vector<double>& all) {
      return all.empty() ? all : std::vector(all.begin() + next, all.begin() + next + size);
    };
    time.processes.push_back(
        {process.at("number_per_run").integer(1, max_cost), share_of(samples), share_of(wall)});
    next += size;
  }
  if (next != std::ssize(samples)) {
    throw Error("\"processes\" must account for all of \"samples_ns\"");
  }
  return time;
}

Status read_status(const JsonValue& json) {
  for (const Status status : {Status::ok, Status::failed, Status::skipped}) {
    if (json.text() == status_name(status)) return status;
  }
  throw Error("\"status\" must be ok, failed or skipped");
}

void read_benchmark(const JsonValue& json, Benchmark& benchmark) {
  Info& info = benchmark.info;
  info.name = json.at("name").text();
  info.context = read_context(json);
  if (const JsonValue* named = json.find("named")) info.named = named->boolean();
  info.stmt = text_or_empty(json, "stmt");
  info.setup = text_or_empty(json, "setup");
  if (const JsonValue* threads = json.find("threads")) {
    info.threads = read_ordinal(*threads);
  }
  read_warnings(json, info);
  if (const JsonValue* files = json.find("code_files")) {
    for (const JsonValue& file : files->items()) {
      info.code_files.push_back({file.at("name").text(), text_or_empty(file, "path"),
                                 text_or_empty(file, "build_id"), text_or_empty(file, "compiler")});
    }
  }
  if (const JsonValue* parameters = json.find("parameters")) {
    for (const JsonValue& parameter : parameters->members()) {
      info.parameters.emplace_back(parameter.key(), parameter.text());
    }
  }
  if (const JsonValue* tags = json.find("tags")) info.tags = tags->texts();
  if (const JsonValue* bytes = json.find("bytes")) info.bytes = read_cost(*bytes);
  if (const JsonValue* items = json.find("items")) info.items = read_cost(*items);
  benchmark.status = read_status(json.at("status"));
  if (benchmark.status != Status::ok) {
    benchmark.reason = text_or_empty(json, "reason");
    return;
  }
  const std::int64_t number = json.at("number").integer(1, max_cost);
  if (const JsonValue* counts = json.find("counts")) {
    benchmark.counts = read_counts(*counts, number);
  }
  if (const JsonValue* time = json.find("time")) benchmark.time = read_time(*time, number);
  if (!benchmark.counts && !benchmark.time) {
    throw Error("its status is ok, but it has neither \"counts\" nor \"time\"");
  }
}

Result parse_result(std::string_view text) {
  Result result;
  // Sorted keys put "version" last, and a newer version explains any other fault.
  std::string first_fault;
  std::vector<std::size_t> without_scope;
  const JsonValue top =
      parse_json(text, "benchmarks", [&](const JsonValue& item, const JsonValue& so_far) {
        check_kind(so_far, false);
        if (!first_fault.empty()) return;
        Benchmark& benchmark = result.benchmarks.emplace_back();
        try {
          read_benchmark(item, benchmark);
          if (benchmark.counts && item.at("counts").find("scope") == nullptr) {
            without_scope.push_back(result.benchmarks.size() - 1);
          }
        } catch (const Error& error) {
          first_fault = fmt::format("in benchmark {} (\"{}\"), {}", result.benchmarks.size(),
                                    abbreviate(printable(benchmark.info.name), 60), error.what());
        }
      });
  check_kind(top, true);
  if (!first_fault.empty()) throw Error(first_fault);
  if (!top.at("benchmarks").items().empty()) throw Error("\"benchmarks\" must hold only objects");
  if (const JsonValue* shard = top.find("shard")) {
    const int count = read_ordinal(shard->at("count"));
    result.shard = {static_cast<int>(shard->at("index").integer(1, count)), count,
                    shard->at("selection").text()};
  }
  read_warnings(top, result);
  const Context shared = read_context(top);
  std::set<std::string_view> names;
  for (Benchmark& benchmark : result.benchmarks) {
    benchmark.info.context.insert(shared.begin(), shared.end());
    if (!names.insert(benchmark.info.name).second) {
      throw Error(fmt::format("two benchmarks are named \"{}\"", benchmark.info.name));
    }
  }
  for (const std::size_t index : without_scope) upgrade_counts(result.benchmarks[index]);
  return result;
}

}  // namespace

Result read_json(Input& input) {
  const std::string text = input.rest(max_bytes);
  try {
    return parse_result(text);
  } catch (const WrongKind& error) {
    throw Error(fmt::format("{} {}", input.name(), error.what()));
  } catch (const Error& error) {
    throw Error(fmt::format("{} is damaged or truncated: {}. Restore it, or measure again.",
                            input.name(), error.what()));
  }
}

}  // namespace tallygrind::detail
