#include <algorithm>

#include "collector/child/environment.hpp"
#include "collector/child/failure.hpp"
#include "harness/google_benchmark/clock.hpp"
#include "harness/workloads/embedded.hpp"
#include "harness/workloads/kinds.hpp"
#include "stats/profile/builder.hpp"
#include "stats/text/strings.hpp"

namespace tallygrind::detail {
namespace {

using namespace google_benchmark;

/// Its cases are often slow, and 100 of them under Valgrind would be too slow.
constexpr std::int64_t default_number = 10;

std::string filter_for(const Case& chosen) {
  std::string filter = "--benchmark_filter=^";
  for (const char c : chosen.info.name) {
    filter.append(contains("\\^$.|?*+()[{", std::string_view(&c, 1)) ? "\\" : "").append(1, c);
  }
  return filter + "$";
}

std::string parameter(const Case& chosen, std::string_view name) {
  const auto found =
      std::ranges::find(chosen.info.parameters, name,
                        [](const auto& entry) -> const std::string& { return entry.first; });
  return found == chosen.info.parameters.end() ? "" : found->second;
}

/// "BM_x/8/rows:4/threads:2" has the parameters arg0, rows and threads.
Case case_named(std::string_view name, int threads) {
  Case listed{.info = {.name = std::string(name), .threads = threads}, .number = default_number};
  const std::vector<std::string_view> parts = split(name, "/");
  int unnamed = 0;
  for (std::size_t i = 1; i < parts.size(); ++i) {
    const std::size_t colon = parts[i].find(':');
    const bool is_named = colon != std::string_view::npos && !contains(parts[i], "::");
    listed.info.parameters.emplace_back(
        is_named ? std::string(parts[i].substr(0, colon)) : fmt::format("arg{}", unnamed++),
        is_named ? parts[i].substr(colon + 1) : parts[i]);
  }
  if (parameter(listed, "repeats") == "1") {
    listed.info.warn(
        WarningCode::no_warm_up,
        "With Repetitions(1) there is no run to warm up with, so one-off costs are in the count.");
  }
  return listed;
}

/// Google Benchmark's loop has no baseline that would cancel our wrappers, so they are taken out.
Profile without_wrappers(const Profile& profile) {
  ProfileBuilder builder;
  for (const std::string& event : profile.events) builder.event(event);
  const std::vector<std::uint32_t> files = builder.files_of(profile);
  const auto is_ours = [&](const Profile::Function& function) {
    return profile.objects[function.object] == preload_name;
  };
  const auto index = [&](const Profile::Function& function) {
    return builder.function(builder.name(function.name),
                            builder.object(profile.objects[function.object]));
  };
  for (const Profile::Function& function : profile.functions) {
    if (is_ours(function) || function.self[0] == 0) continue;
    builder.add_self(index(function), function, files);
    for (const Profile::Call& call : function.callees) {
      const Profile::Function& callee = profile.functions[call.callee];
      if (!is_ours(callee) && callee.self[0] != 0) {
        builder.add_call(index(function), {index(callee), call.count, call.inclusive});
      }
    }
  }
  Profile result = std::move(builder).finish();
  result.has_calls = true;
  return result;
}

class GoogleBenchmark final : public Workload {
 public:
  explicit GoogleBenchmark(std::filesystem::path program) : program_(std::move(program)) {}

  std::vector<Case> list(const Conditions& conditions) override {
    const Job job{.program = program_, .threads = conditions.threads};
    // What it prints even when no case matches is its own chatter.
    const std::string chatter =
        run_natively(job, conditions, {"--benchmark_list_tests=true", "--benchmark_filter=^$"});
    const std::string listing =
        run_natively(job, conditions, {"--benchmark_list_tests=true", "--benchmark_filter=."});
    Context context;
    for (const std::string& path : loaded_files(job, conditions)) {
      if (std::string_view name = file_name(path); consume(name, "libbenchmark.so.")) {
        context["benchmark_library"] = fmt::format("Google Benchmark {}", name);
      }
    }
    const std::vector<std::string_view> ignored = split_lines(chatter);
    std::vector<Case> cases;
    for (const std::string_view name : split_lines(listing)) {
      if (name.empty() || std::ranges::count(ignored, name) != 0) continue;
      cases.push_back(case_named(name, conditions.threads));
      cases.back().workload = this;
      cases.back().info.context = context;
    }
    return cases;
  }

  void prepare(const Case& chosen, Job& job) const override {
    job.program = program_;
    job.preload = embedded::preload_library();
    if (!parameter(chosen, "iterations").empty()) job.plan.number = 0;
    if (parameter(chosen, "repeats") == "1") job.plan.warm_up = 0;
    job.plan.threads = static_cast<std::uint32_t>(
        std::clamp<std::int64_t>(parse_integer(parameter(chosen, "threads")).value_or(1), 1, 4096));
    job.main_arguments = {"benchmark", filter_for(chosen), "--benchmark_min_time=0",
                          "--benchmark_repetitions=2"};
  }

  Repeat interpret(const Ended& ended) const override {
    if (ended.outcome.succeeded() && !ended.status.done() && !ended.log.empty()) {
      throw Error(
          "the program ended without running the case's timed loop to its end. If Google Benchmark "
          "is linked in, do not strip the program, link it with -static, or inline the library "
          "with "
          "-flto.");
    }
    Repeat repeat = read_statement(ended);
    repeat.stats.number = std::max<std::int64_t>(
        parse_integer(ended.status.last(protocol::number_key)).value_or(1), 1);
    repeat.stats.profile = without_wrappers(repeat.stats.profile);
    return repeat;
  }

  bool can_serve() const override { return true; }

  std::unique_ptr<Clock> clock(const Case& chosen, Job job, const Conditions& conditions,
                               const Sampling& sampling) const override {
    return own_clock(std::move(job), filter_for(chosen), conditions, sampling);
  }

 private:
  std::filesystem::path program_;
};

}  // namespace

std::unique_ptr<Workload> open_google_benchmark(const std::filesystem::path& program,
                                                const ElfFile& elf) {
  // A stripped program with the library in it is opened too, to be told what it lacks.
  if (!elf.has_symbol({"_ZN9benchmark"}) && !elf.has_constant("benchmark_list_tests"))
    return nullptr;
  return std::make_unique<GoogleBenchmark>(program);
}

}  // namespace tallygrind::detail
