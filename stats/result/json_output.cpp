#include <algorithm>

#include "stats/counts/noise.hpp"
#include "stats/counts/scopes.hpp"
#include "stats/io/files.hpp"
#include "stats/io/json_text.hpp"
#include "stats/profile/rewrite.hpp"
#include "stats/result/json.hpp"
#include "stats/result/json_routines.hpp"
#include "stats/result/json_sites.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

void append_costs(Json& list, const Costs& costs, std::size_t from, std::size_t to) {
  for (std::size_t event = from; event < to; ++event) list.push_back(costs[event]);
}

Json function_json(const Profile& profile, const Profile::Function& function, JsonForm form,
                   const ImpliedSites& implied) {
  const std::size_t events = profile.events.size();
  Json json{{"name", function.name},
            {"object", profile.objects[function.object]},
            {"self", function.self[0]},
            {"inclusive", function.inclusive[0]},
            {"calls", function.calls}};
  if (function.self != Costs{function.self[0]}) {
    append_costs(json["self_more"], function.self, 1, events);
  }
  if (function.inclusive != Costs{function.inclusive[0]}) {
    append_costs(json["inclusive_more"], function.inclusive, 1, events);
  }
  if (form == JsonForm::compact) {
    std::vector<std::string> callees;
    for (const Profile::Call& call : function.callees) {
      add_once(callees, profile.functions[call.callee].name);
    }
    if (!callees.empty()) json["callee_names"] = callees;
    add_cost_by_text_json(json, profile, function);
    return json;
  }
  if (function.file != 0) json["file"] = function.file;
  const auto append = [&](Json& list, Cost first, Cost second, const Costs& costs) {
    list.push_back(first);
    list.push_back(second);
    append_costs(list, costs, 0, events);
  };
  for (const Profile::Call& call : function.callees) {
    append(json["callees"], call.callee, call.count, call.inclusive);
  }
  for (const Profile::Line& line : function.lines) {
    append(json["lines"], line.file, line.number, line.self);
  }
  add_sites_json(json, profile, function, implied);
  return json;
}

void add_profile(Json& json, Profile profile, JsonForm form) {
  json["events"] = profile.events;
  json["has_calls"] = profile.has_calls;
  if (form == JsonForm::compact) {
    sort_functions(profile, [](const Profile::Function& a, const Profile::Function& b) {
      return std::tie(a.name, a.object) < std::tie(b.name, b.object);
    });
  } else if (profile.files.size() > 1) {
    json["files"] = profile.files;
    add_frames_json(json, profile);
  }
  if (!profile.system_objects.empty()) json["system_objects"] = profile.system_objects;
  const ImpliedSites implied(profile);
  Json& functions = json["functions"] = Json::array();
  for (const Profile::Function& function : profile.functions) {
    functions.push_back(function_json(profile, function, form, implied));
  }
}

Json figures_json(const CallgrindStats& stats, std::string_view event) {
  return {{"total", stats.total(event)},
          {"baseline", stats.baseline(event)},
          {"denoised", stats.denoised(event)},
          {"per_iteration", stats.per_iteration(event)}};
}

void add_derived_figures(Json& json, const CallgrindStats& stats) {
  json["repeats"] = stats.repeats;
  for (const std::string& event : stats.profile.events) {
    json["by_event"][event] = figures_json(stats, event);
  }
  if (const auto allocator = stats.allocator()) {
    json["allocations_per_iteration"] = allocator->allocations_per_iteration;
    json["allocator_share"] = allocator->share;
  }
  for (const CallgrindStats::Part& part : stats.parts) {
    json["parts"].push_back({{"process", part.process},
                             {"thread", part.thread},
                             {"command", part.command},
                             {"total", part.total}});
  }
  Json& noisy = json["noisy_symbols"] = Json::array();
  for (const Profile::Function& function : stats.profile.functions) {
    const std::string& object = stats.profile.objects[function.object];
    if (!is_noise(function.name, object, stats.noise)) continue;
    noisy.push_back({{"name", function.name}, {"object", object}, {"self", function.self[0]}});
  }
}

Json event_json(const Event& event) {
  Json json{{"name", event.name},
            {"label", event.label},
            {"unit", event.unit},
            {"better", event.is_better_higher ? "higher" : "lower"}};
  if (const auto& percent = event.default_limit.percent) json["limit_percent"] = *percent;
  if (const auto& absolute = event.default_limit.absolute) json["limit_absolute"] = *absolute;
  return json;
}

Json counts_json(const CallgrindStats& stats, JsonForm form) {
  Json json = figures_json(stats, "");
  json["stable"] = stats.stable();
  json["complete"] = stats.complete;
  json["scope"] = words_for(stats.scope).key;
  if (form == JsonForm::full) add_derived_figures(json, stats);
  json["noise"] = stats.noise;
  json["varying"] = Json::array();
  for (const CallgrindStats::Variation& function : stats.varying) {
    json["varying"].push_back({{"name", function.name},
                               {"object", function.object},
                               {"lowest", function.lowest},
                               {"highest", function.highest}});
  }
  for (const std::string& event : stats.profile.events) {
    json["event_descriptions"].push_back(event_json(stats.describe(event)));
  }
  if (stats.chance.reads_clock) json["reads_clock"] = true;
  if (stats.chance.draws_randomness) json["draws_randomness"] = true;
  if (stats.routines) json["routines"] = routines_json(*stats.routines);
  add_profile(json, stats.profile, form);
  if (!stats.baseline_profile.functions.empty()) {
    add_profile(json["baseline_profile"], stats.baseline_profile, form);
  }
  if (const auto& frames = stats.python_frames.counts) {
    json["python_frames"] = counts_json(*frames, form);
  }
  return json;
}

Json time_json(const Measurement& time) {
  Json json{{"median_ns", time.median_ns()}, {"iqr_ns", time.iqr_ns()},
            {"q1_ns", time.q1_ns()},         {"q3_ns", time.q3_ns()},
            {"min_ns", time.min_ns()},       {"significant_figures", time.significant_figures()}};
  const std::vector<double> medians = time.process_medians_ns();
  for (std::size_t i = 0; i < medians.size(); ++i) {
    json["processes"].push_back({{"samples", time.processes[i].samples_ns.size()},
                                 {"number_per_run", time.processes[i].number_per_run},
                                 {"median_ns", medians[i]}});
  }
  json["samples_ns"] = time.samples_ns();
  if (time.is_gpu_time()) {
    const Measurement wall = time.wall();
    json["launch_overhead_ns"] = time.launch_overhead_ns();
    json["wall"] = {{"median_ns", wall.median_ns()},
                    {"iqr_ns", wall.iqr_ns()},
                    {"min_ns", wall.min_ns()},
                    {"samples_ns", wall.samples_ns()}};
  }
  return json;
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

void add_warnings(Json& json, const std::vector<std::string>& warnings, WarningCodes codes) {
  json["warnings"] = warnings;
  for (const std::string& warning : warnings) {
    json["warning_codes"].push_back(
        warning_code_names.at(static_cast<std::size_t>(codes[warning])));
  }
}

Json benchmark_json(const Benchmark& benchmark, const Context& shared, JsonForm form) {
  const Info& info = benchmark.info;
  const bool has_figures = benchmark.status == Status::ok;
  Json json{{"name", info.name}, {"status", status_name(benchmark.status)}};
  if (!has_figures) {
    json["reason"] = benchmark.reason;
  } else if (benchmark.counts) {
    json["number"] = benchmark.counts->number;
  } else if (benchmark.time) {
    json["number"] = benchmark.time->number_per_run();
  }
  if (!info.named) json["named"] = false;
  if (!info.stmt.empty()) json["stmt"] = info.stmt;
  if (!info.setup.empty()) json["setup"] = info.setup;
  json["threads"] = info.threads;
  add_warnings(json, info.warnings, info.warning_codes);
  for (const auto& [name, value] : info.parameters) json["parameters"][name] = value;
  if (!info.tags.empty()) json["tags"] = info.tags;
  if (info.bytes != 0) json["bytes"] = info.bytes;
  if (info.items != 0) json["items"] = info.items;
  for (const auto& [key, value] : info.context) {
    if (!shared.contains(key)) json["context"][key] = value;
  }
  for (const CodeFile& file : info.code_files) {
    Json& listed = json["code_files"].emplace_back(Json{{"name", file.name}});
    if (!file.path.empty()) listed["path"] = file.path;
    if (!file.build_id.empty()) listed["build_id"] = file.build_id;
    if (!file.compiler.empty()) listed["compiler"] = file.compiler;
  }
  if (has_figures && benchmark.counts) json["counts"] = counts_json(*benchmark.counts, form);
  if (has_figures && benchmark.time) json["time"] = time_json(*benchmark.time);
  return json;
}

}  // namespace

std::string_view status_name(Status status) {
  if (status == Status::ok) return "ok";
  return status == Status::failed ? "failed" : "skipped";
}

std::string to_json(const Result& result, JsonForm form) {
  const Context shared = shared_context(result);
  Context context = shared;
  for (const char* key : {"valgrind", "compiler", "libc", "cpu"}) context.try_emplace(key);
  Json top{{"format", "tallygrind"}, {"version", result_version}, {"context", context}};
  if (const auto& shard = result.shard) {
    top["shard"] = {
        {"index", shard->index}, {"count", shard->count}, {"selection", shard->selection}};
  }
  if (!result.warnings.empty()) add_warnings(top, result.warnings, result.warning_codes);
  return json_text(std::move(top), result.benchmarks.size(), [&](std::size_t i) {
    return benchmark_json(result.benchmarks[i], shared, form);
  });
}

}  // namespace tallygrind::detail

namespace tallygrind {

void save(const Result& result, const std::filesystem::path& path) {
  detail::replace_file(path, detail::to_json(result));
}

}  // namespace tallygrind
