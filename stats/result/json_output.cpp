#include <algorithm>

#include "stats/counts/noise.hpp"
#include "stats/io/files.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/result/json.hpp"
#include "stats/text/json_writer.hpp"

namespace tallygrind::detail {
namespace {

constexpr auto one_line = JsonWriter::Layout::one_line;

void write_costs(JsonWriter& json, const Costs& costs, std::size_t from, std::size_t to) {
  for (std::size_t event = from; event < to; ++event) json.value(costs[event]);
}

void write_further_events(JsonWriter& json, std::string_view key, const Costs& costs,
                          std::size_t events) {
  bool any = false;
  for (std::size_t event = 1; event < events; ++event) any = any || costs[event] != 0;
  if (!any) return;
  json.key(key).begin_array(one_line);
  write_costs(json, costs, 1, events);
  json.end();
}

void begin_function(JsonWriter& json, const Profile& profile, const Profile::Function& function) {
  const std::size_t events = profile.events.size();
  json.begin_object(one_line)
      .field("name", function.name)
      .field("object", profile.objects[function.object]);
  json.field("self", function.self[0])
      .field("inclusive", function.inclusive[0])
      .field("calls", function.calls);
  write_further_events(json, "self_more", function.self, events);
  write_further_events(json, "inclusive_more", function.inclusive, events);
}

void write_function(JsonWriter& json, const Profile& profile, const Profile::Function& function) {
  const std::size_t events = profile.events.size();
  begin_function(json, profile, function);
  if (function.file != 0) json.field("file", function.file);
  if (!function.callees.empty()) {
    json.key("callees").begin_array(one_line);
    for (const Profile::Call& call : function.callees) {
      write_costs(json.value(call.callee).value(call.count), call.inclusive, 0, events);
    }
    json.end();
  }
  if (!function.lines.empty()) {
    json.key("lines").begin_array(one_line);
    for (const Profile::Line& line : function.lines) {
      write_costs(json.value(line.file).value(line.number), line.self, 0, events);
    }
    json.end();
  }
  json.end();
}

void write_compact_functions(JsonWriter& json, Profile profile) {
  sort_functions(profile, [](const Profile::Function& a, const Profile::Function& b) {
    return std::tie(a.name, a.object) < std::tie(b.name, b.object);
  });
  json.key("functions").begin_array();
  for (const Profile::Function& function : profile.functions) {
    begin_function(json, profile, function);
    std::vector<std::string> callees;
    callees.reserve(function.callees.size());
    for (const Profile::Call& call : function.callees) {
      callees.push_back(profile.functions[call.callee].name);
    }
    callees.erase(std::ranges::unique(callees).begin(), callees.end());
    if (!callees.empty()) json.field("callee_names", callees);
    json.end();
  }
  json.end();
}

void write_profile(JsonWriter& json, const Profile& profile, JsonForm form) {
  json.field("events", profile.events).field("has_calls", profile.has_calls);
  if (form == JsonForm::compact) {
    write_compact_functions(json, profile);
    return;
  }
  if (profile.files.size() > 1) json.field("files", profile.files);
  json.key("functions").begin_array();
  for (const Profile::Function& function : profile.functions) {
    write_function(json, profile, function);
  }
  json.end();
}

void write_derived_figures(JsonWriter& json, const CallgrindStats& stats) {
  json.key("by_event").begin_object();
  for (const std::string& event : stats.profile.events) {
    json.key(event)
        .begin_object(one_line)
        .field("total", stats.total(event))
        .field("baseline", stats.baseline(event));
    json.field("denoised", stats.denoised(event))
        .field("per_iteration", stats.per_iteration(event))
        .end();
  }
  json.end();
  if (const auto allocator = stats.allocator()) {
    json.field("allocations_per_iteration", allocator->allocations_per_iteration)
        .field("allocator_share", allocator->share);
  }
  if (!stats.parts.empty()) {
    json.key("parts").begin_array();
    for (const CallgrindStats::Part& part : stats.parts) {
      json.begin_object(one_line).field("process", part.process).field("thread", part.thread);
      json.field("command", part.command).field("total", part.total).end();
    }
    json.end();
  }
  json.key("noisy_symbols").begin_array();
  for (const Profile::Function& function : stats.profile.functions) {
    const std::string& object = stats.profile.objects[function.object];
    if (!is_noise(function.name, object, stats.noise)) continue;
    json.begin_object(one_line)
        .field("name", function.name)
        .field("object", object)
        .field("self", function.self[0])
        .end();
  }
  json.end();
}

void write_counts(JsonWriter& json, const CallgrindStats& stats, JsonForm form) {
  json.key("counts").begin_object();
  json.field("total", stats.total())
      .field("baseline", stats.baseline())
      .field("denoised", stats.denoised());
  json.field("per_iteration", stats.per_iteration()).field("stable", stats.stable());
  if (form == JsonForm::full) write_derived_figures(json.field("repeats", stats.repeats), stats);
  json.field("noise", stats.noise).key("varying").begin_array();
  for (const CallgrindStats::Variation& function : stats.varying) {
    json.begin_object(one_line).field("name", function.name).field("object", function.object);
    json.field("lowest", function.lowest).field("highest", function.highest).end();
  }
  json.end();
  write_profile(json, stats.profile, form);
  if (!stats.baseline_profile.functions.empty()) {
    write_profile(json.key("baseline_profile").begin_object(), stats.baseline_profile, form);
    json.end();
  }
  json.end();
}

void write_time(JsonWriter& json, const Measurement& time) {
  json.key("time")
      .begin_object()
      .field("median_ns", time.median_ns())
      .field("iqr_ns", time.iqr_ns());
  json.field("q1_ns", time.q1_ns()).field("q3_ns", time.q3_ns()).field("min_ns", time.min_ns());
  json.field("significant_figures", time.significant_figures()).key("processes").begin_array();
  const std::vector<double> medians = time.process_medians_ns();
  for (std::size_t i = 0; i < medians.size(); ++i) {
    json.begin_object(one_line).field("samples", time.processes[i].samples_ns.size());
    json.field("number_per_run", time.processes[i].number_per_run)
        .field("median_ns", medians[i])
        .end();
  }
  json.end().field("samples_ns", time.samples_ns());
  if (time.is_gpu_time()) {
    const Measurement wall = time.wall();
    json.field("launch_overhead_ns", time.launch_overhead_ns()).key("wall").begin_object();
    json.field("median_ns", wall.median_ns()).field("iqr_ns", wall.iqr_ns());
    json.field("min_ns", wall.min_ns()).field("samples_ns", wall.samples_ns()).end();
  }
  json.end();
}

void write_context(JsonWriter& json, const Context& context) {
  json.key("context").begin_object();
  for (const auto& [key, value] : context) json.field(key, value);
  json.end();
}

/// What all benchmarks have in common is written once, at the top.
Context shared_context(const Result& result) {
  Context shared = result.benchmarks.empty() ? Context() : result.benchmarks.front().info.context;
  for (const Benchmark& benchmark : result.benchmarks) {
    std::erase_if(shared, [&](const auto& entry) {
      return std::ranges::count(benchmark.info.context, entry) == 0;
    });
  }
  return shared;
}

void write_benchmark(JsonWriter& json, const Benchmark& benchmark, const Context& shared,
                     JsonForm form) {
  const Info& info = benchmark.info;
  const bool has_figures = benchmark.status == Status::ok;
  json.begin_object().field("name", info.name).field("status", status_name(benchmark.status));
  if (!has_figures) {
    json.field("reason", benchmark.reason);
  } else if (benchmark.counts) {
    json.field("number", benchmark.counts->number);
  } else if (benchmark.time) {
    json.field("number", benchmark.time->number_per_run());
  }
  if (!info.named) json.field("named", false);
  if (!info.stmt.empty()) json.field("stmt", info.stmt);
  if (!info.setup.empty()) json.field("setup", info.setup);
  json.field("threads", info.threads).field("warnings", info.warnings);
  if (!info.parameters.empty()) {
    json.key("parameters").begin_object(one_line);
    for (const auto& [name, value] : info.parameters) json.field(name, value);
    json.end();
  }
  if (!info.tags.empty()) json.field("tags", info.tags);
  if (info.bytes != 0) json.field("bytes", info.bytes);
  if (info.items != 0) json.field("items", info.items);
  Context own = info.context;
  for (const auto& entry : shared) own.erase(entry.first);
  if (!own.empty()) write_context(json, own);
  if (has_figures && benchmark.counts) write_counts(json, *benchmark.counts, form);
  if (has_figures && benchmark.time) write_time(json, *benchmark.time);
  json.end();
}

}  // namespace

std::string_view status_name(Status status) {
  if (status == Status::ok) return "ok";
  return status == Status::failed ? "failed" : "skipped";
}

std::string to_json(const Result& result, JsonForm form) {
  Context shared = shared_context(result);
  JsonWriter json;
  json.begin_object().field("format", "tallygrind").field("version", result_version);
  Context top = shared;
  for (const char* key : {"valgrind", "compiler", "libc", "cpu"}) top.try_emplace(key);
  write_context(json, top);
  if (const auto& shard = result.shard) {
    json.key("shard")
        .begin_object(one_line)
        .field("index", shard->index)
        .field("count", shard->count);
    json.field("selection", shard->selection).end();
  }
  if (!result.warnings.empty()) json.field("warnings", result.warnings);
  json.key("benchmarks").begin_array();
  for (const Benchmark& benchmark : result.benchmarks) {
    write_benchmark(json, benchmark, shared, form);
  }
  return std::move(json.end().end()).finish();
}

}  // namespace tallygrind::detail

namespace tallygrind {

void save(const Result& result, const std::filesystem::path& path) {
  detail::replace_file(path, detail::to_json(result));
}

}  // namespace tallygrind
