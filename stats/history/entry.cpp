#include "stats/history/entry.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "stats/compare/pairs.hpp"
#include "stats/counts/requests.hpp"
#include "stats/io/input.hpp"
#include "stats/io/json_text.hpp"
#include "stats/io/json_value.hpp"
#include "stats/result/baseline.hpp"
#include "stats/result/conditions.hpp"
#include "stats/result/json.hpp"
#include "stats/text/hash.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

constexpr const char* entry_format = "tallygrind-history";

HistoryEntry::Figure read_figure(const JsonValue& json, std::size_t toolchains) {
  const JsonValue* const spread = json.find("spread");
  const std::int64_t last = static_cast<std::int64_t>(toolchains) - 1;
  HistoryEntry::Figure figure{json.at("name").text(), json.at("per_iteration").number(),
                              spread != nullptr ? spread->number() : 0,
                              static_cast<std::size_t>(json.at("toolchain").integer(0, last)),
                              json.at("profile").text()};
  if (figure.profile.size() != 16 ||
      figure.profile.find_first_not_of("0123456789abcdef") != std::string::npos) {
    throw Error("\"profile\" is not a hash");
  }
  if (const JsonValue* const routines = json.find("routines")) {
    figure.routines = {static_cast<std::uint64_t>(routines->at("requests").integer(0, INT64_MAX)),
                       routines->at("work").number(), routines->at("cost").number()};
  }
  return figure;
}

std::optional<HistoryEntry::Routines> routines_of(const CallgrindStats& counts) {
  const std::vector<const Routine*> routines = whole_routines(counts, counts.noise);
  if (routines.empty()) return std::nullopt;
  std::string requests = std::to_string(counts.number);
  double work = 0;
  double cost = 0;
  for (const Routine* const routine : routines) {
    requests += routine->name + routine->build;
    for (const Requests& group : routine->groups) {
      requests +=
          fmt::format(" {} {} {} {}", group.weight, group.size_class, group.calls, group.bytes);
      work += work_of(group);
      cost += static_cast<double>(group.cost);
    }
  }
  const auto number = static_cast<double>(counts.number);
  // As many digits as any reader of JSON keeps.
  return HistoryEntry::Routines{std::stoull(short_hash(requests).substr(0, 13), nullptr, 16),
                                work / number, cost / number};
}

}  // namespace

bool HistoryEntry::supersedes(const HistoryEntry& earlier) const {
  std::set<std::string_view> names;
  for (const Figure& figure : figures) names.insert(figure.name);
  return std::ranges::all_of(earlier.figures,
                             [&](const Figure& figure) { return names.contains(figure.name); });
}

HistoryEntry entry_of(const Result& result, const std::string& commit, HistoryFiles& files) {
  HistoryEntry entry{commit};
  for (const Benchmark& benchmark : result.benchmarks) {
    const auto& counts = benchmark.counts;
    if (!counts || !counts->complete) continue;
    if (const Context& context = benchmark.info.context; context.contains(carried_key)) {
      entry.carried = context.at(carried_key);
    }
    std::string profile = to_baseline({{benchmark}});
    const std::string hash = short_hash(profile);
    files[profile_path(hash)] = std::move(profile);
    const Context toolchain = toolchain_of(benchmark);
    const auto index = static_cast<std::size_t>(std::ranges::find(entry.toolchains, toolchain) -
                                                entry.toolchains.begin());
    if (index == entry.toolchains.size()) entry.toolchains.push_back(toolchain);
    entry.figures.push_back({benchmark.info.name, counts->per_iteration(counts->main_event()),
                             spread_of({&*counts, &*counts}, counts->noise) / 2, index, hash,
                             routines_of(*counts)});
  }
  return entry;
}

void add_entry_file(const HistoryEntry& entry, HistoryFiles& files) {
  Json top{{"format", entry_format},
           {"version", history_version},
           {"commit", entry.commit},
           {"recorded_ms", entry.recorded_ms},
           {"toolchains", entry.toolchains}};
  if (entry.carried) top["carried"] = *entry.carried;
  if (const auto& skip = entry.skip) {
    top["skipped"] = {{"recipe", skip->recipe}, {"reason", skip->reason}};
  }
  std::string text = json_text(std::move(top), entry.figures.size(), [&](std::size_t i) {
    const HistoryEntry::Figure& figure = entry.figures[i];
    Json json{{"name", figure.name},
              {"per_iteration", figure.per_iteration},
              {"toolchain", figure.toolchain},
              {"profile", figure.profile}};
    if (figure.spread != 0) json["spread"] = figure.spread;
    if (const auto& routines = figure.routines) {
      json["routines"] = {
          {"requests", routines->requests}, {"work", routines->work}, {"cost", routines->cost}};
    }
    return json;
  });
  // Named by its contents, so that two jobs never write one path.
  const std::string path = fmt::format("{}/{}/{}-{}.json", entries_folder,
                                       entry.commit.substr(0, 2), entry.commit, short_hash(text));
  files[path] = std::move(text);
}

std::string commit_of_entry(std::string_view path) {
  const std::string_view name = file_name(path);
  return std::string(name.substr(0, name.find('-')));
}

HistoryEntry parse_entry(std::string_view path, std::string_view text) {
  const JsonValue top = parse_json(text, "(none)", [](const JsonValue&, const JsonValue&) {});
  if (top.at("format").text() != entry_format) throw Error("it is of another format");
  if (top.at("version").integer(1, INT32_MAX) > history_version) {
    throw NewerEntry("a later release of tallygrind wrote it");
  }
  HistoryEntry entry{top.at("commit").text(), top.at("recorded_ms").integer(0, INT64_MAX)};
  if (entry.commit != commit_of_entry(path) || !path.ends_with(short_hash(text) + ".json")) {
    throw Error("its contents do not match its name");
  }
  for (const JsonValue& toolchain : top.at("toolchains").items()) {
    Context& context = entry.toolchains.emplace_back();
    for (const JsonValue& member : toolchain.members()) context[member.key()] = member.text();
  }
  for (const JsonValue& figure : top.at("benchmarks").items()) {
    entry.figures.push_back(read_figure(figure, entry.toolchains.size()));
  }
  if (const JsonValue* const carried = top.find("carried")) entry.carried = carried->text();
  if (const JsonValue* const skip = top.find("skipped")) {
    entry.skip = {skip->at("recipe").text(), skip->at("reason").text()};
  }
  return entry;
}

bool is_history_path(std::string_view path) {
  return glob_match(fmt::format("{}/?\?/*-{}.json", entries_folder, std::string(16, '?')), path) ||
         glob_match(profile_path(std::string(16, '?')), path);
}

std::string profile_path(const std::string& hash) {
  return fmt::format("profiles/{}/{}/{}.json", hash.substr(0, 2), hash.substr(2, 1), hash);
}

Benchmark parse_profile(const std::string& hash, std::string_view text) {
  if (short_hash(text) != hash) throw Error(profile_path(hash) + " is missing or damaged");
  Input input(profile_path(hash), std::string(text));
  return std::move(read_json(input).benchmarks.at(0));
}

Context toolchain_of(const Benchmark& benchmark) {
  Context toolchain;
  for (const char* key : {"architecture", "compiler", "libc", "valgrind", "python",
                          "benchmark_library", "cpu_features", method_key}) {
    const auto found = benchmark.info.context.find(key);
    if (found != benchmark.info.context.end() && !found->second.empty()) toolchain.insert(*found);
  }
  return toolchain;
}

std::string toolchain_change(const Context& before, const Context& after) {
  std::vector<std::string> changes;
  for (const auto& [key, value] : before) {
    const auto now = after.find(key);
    if (now == after.end() || now->second == value) continue;
    const Comparison::Condition condition{key, value, now->second};
    changes.push_back(
        fmt::format("{} changed from \"{}\" to \"{}\"", label_of(condition), value, now->second));
  }
  return join(changes, "; ");
}

}  // namespace tallygrind::detail
